package resolve

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/order"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Clustering is the outcome of deduplicating a file.
type Clustering struct {
	*People
	// Threshold is the one that was applied.
	Threshold float64
	// FalseLinks and MissedLinks are the numbers of pairs that the probabilities expect.
	FalseLinks, MissedLinks float64
	// Vague marks the records whose identical rows say too little to be one person. They join nothing.
	Vague []bool

	// Torn marks the records that fit two different people equally well. They join neither.
	Torn []bool

	// joined and spurned hold, for each record, the best odds that it took and that it turned down.
	joined, declined []float32
	rowCounts        []uint32
	prior            float64
}

// leastConsidered is the probability below which a pair is no reason to compare two clusters.
const leastConsidered = 0.01

// Cluster groups the records of one file into people.
//
// Linking every likely pair and taking connected components would chain: one
// sparse row is enough to join two people. So pairs are taken strongest first,
// and each joins two clusters only if the clusters as wholes are one person.
func Cluster(pool parallel.Pool, judge func(worker int) *model.Judge, set *rows.Set, edges []model.Edge, cutoff Cutoff) (*Clustering, error) {
	contest := model.NewContest(set.Space, edges, model.Sizes{X: set.Len(), Y: set.Len(), Within: true})
	contest.Finish()
	vague := memory.Make[bool](set.Space, set.Len())
	for d := range uint32(set.Len()) {
		vague[d] = set.Copied(d) && !informative(judge(0), set.Record(d), set.Len())
	}
	// Splitting by connected component lets the cores work apart, with the same result.
	components := NewPeople(set)
	ranked := memory.Make[uint64](set.Space, len(edges))[:0]
	for e, edge := range edges {
		if !vague[edge.X] && !vague[edge.Y] && float64(contest.Probabilities[e]) > leastConsidered {
			ranked = append(ranked, uint64(^math.Float32bits(edge.Net))<<32|uint64(e))
			if x, y := components.Of(edge.X), components.Of(edge.Y); x != y {
				components.join(x, y)
			}
		}
	}
	piles := make([][]model.Edge, 64)
	for _, entry := range order.ByHighHalf(set.Space, ranked) {
		edge := edges[uint32(entry)]
		pile := &piles[components.Of(edge.X)%uint32(len(piles))]
		*pile = append(*pile, edge)
	}
	c := &Clustering{Vague: vague, prior: contest.PriorOdds()}
	decisions, err := c.run(pool, judge, set, piles, cutoff.Threshold)
	if threshold := cutoff.threshold(decisions); err == nil && threshold != cutoff.Threshold {
		_, err = c.run(pool, judge, set, piles, threshold)
	}
	c.releaseTorn(piles)
	return c, err
}

// releaseTorn takes out of its cluster each record that is at least half as likely to belong to another.
func (c *Clustering) releaseTorn(piles [][]model.Edge) {
	inside := memory.Make[float32](c.Set.Space, c.Set.Len())
	c.Torn = memory.Make[bool](c.Set.Space, c.Set.Len())
	for _, edges := range piles {
		for _, edge := range edges {
			if c.Of(edge.X) == c.Of(edge.Y) {
				inside[edge.X], inside[edge.Y] = max(inside[edge.X], edge.Net), max(inside[edge.Y], edge.Net)
			}
		}
		for _, edge := range edges {
			if c.prior*float64(edge.Net) >= 1 && c.Of(edge.X) != c.Of(edge.Y) {
				for _, d := range [2]uint32{edge.X, edge.Y} {
					c.Torn[d] = c.Torn[d] || inside[d] > 0 && edge.Net >= inside[d]/2
				}
			}
		}
	}
	if !slices.Contains(c.Torn, true) {
		return
	}
	old := c.People
	c.People = NewPeople(c.Set)
	for person := range uint32(c.Set.Len()) {
		if old.parent[person] != person || old.size[person] == 1 {
			continue
		}
		first := true
		var kept uint32
		for d := range old.Records(person) {
			switch {
			case c.Torn[d]:
				c.declined[d] = 1
			case first:
				kept, first = d, false
			default:
				kept = c.join(kept, d)
			}
		}
	}
}

func (c *Clustering) run(pool parallel.Pool, judge func(worker int) *model.Judge, set *rows.Set, piles [][]model.Edge, threshold float64) (taken []decision, err error) {
	c.People, c.Threshold, c.FalseLinks, c.MissedLinks = NewPeople(set), threshold, 0, 0
	c.joined, c.declined, c.rowCounts = memory.Make[float32](c.Set.Space, set.Len()), memory.Make[float32](c.Set.Space, set.Len()), memory.Make[uint32](c.Set.Space, set.Len())
	for d := range uint32(set.Len()) {
		c.rowCounts[d] = uint32(len(set.Rows(d)))
	}
	decisions := make([][]decision, len(piles))
	err = pool.Each(len(piles), func(worker, p int) { decisions[p] = c.merge(judge(worker), piles[p]) })
	for _, pile := range decisions {
		for _, d := range pile {
			if p := float64(d.probability); p >= threshold {
				taken, c.FalseLinks = append(taken, d), c.FalseLinks+float64((1-p)*d.pairs)
			} else {
				c.MissedLinks += float64(p * d.pairs)
			}
		}
	}
	return taken, err
}

// merge works through edges, strongest first, and returns each decision that stands.
func (c *Clustering) merge(judge *model.Judge, edges []model.Edge) (decisions []decision) {
	type refusal struct {
		size uint32
		decision
	}
	refused := map[[2]uint32]refusal{}
	var xs, ys []model.Witness
	// A second pass retries the clusters that have grown since they were kept apart.
	for range 2 {
		for _, edge := range edges {
			x, y := c.Of(edge.X), c.Of(edge.Y)
			pair, size := [2]uint32{min(x, y), max(x, y)}, c.size[x]+c.size[y]
			if x == y || refused[pair].size == size {
				continue
			}
			odds := c.prior * float64(edge.Net)
			if size > 2 {
				xs, ys = c.witnesses(xs[:0], edge.X), c.witnesses(ys[:0], edge.Y)
				odds = c.prior * judge.Groups(xs, ys)
			}
			d, narrow := decision{float32(probability(odds)), float64(c.rowCounts[x]) * float64(c.rowCounts[y])}, model.Narrow(odds)
			if float64(d.probability) < c.Threshold {
				refused[pair] = refusal{size, d}
				c.declined[edge.X], c.declined[edge.Y] = max(c.declined[edge.X], narrow), max(c.declined[edge.Y], narrow)
				continue
			}
			c.joined[edge.X], c.joined[edge.Y] = max(c.joined[edge.X], narrow), max(c.joined[edge.Y], narrow)
			c.rowCounts[c.join(x, y)] = c.rowCounts[x] + c.rowCounts[y]
			decisions = append(decisions, d)
		}
	}
	for _, edge := range edges {
		x, y := c.Of(edge.X), c.Of(edge.Y)
		pair := [2]uint32{min(x, y), max(x, y)}
		if r, ok := refused[pair]; ok {
			decisions = append(decisions, r.decision)
			delete(refused, pair)
		}
	}
	return decisions
}

// Probability returns how likely a record is to be rightly placed: with the
// rest of its cluster, or alone if it is alone.
func (c *Clustering) Probability(record uint32) float64 {
	if c.grouped(record) {
		return probability(float64(c.joined[record]))
	}
	return 1 - probability(float64(c.declined[record]))
}
