package resolve

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/order"
	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/rows"
	"github.com/bloomlink/bloomlink/internal/tune"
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

	// joined and spurned hold, for each record, the best odds that it took and that it turned down.
	joined, spurned []float32
	rowCounts       []uint32
	prior           float64
}

// Cluster groups the records of one file into people.
//
// Linking every likely pair and taking connected components would chain: one
// sparse row is enough to join two people. So pairs are taken strongest first,
// and each joins two clusters only if the clusters as wholes are one person.
func Cluster(pool parallel.Pool, judge func(worker int) *model.Judge, set *rows.Set, edges []model.Edge, cutoff Cutoff) (*Clustering, error) {
	contest := model.NewContest(edges, model.Sizes{X: set.Len(), Y: set.Len(), Within: true})
	contest.Finish()
	vague := make([]bool, set.Len())
	for d := range uint32(set.Len()) {
		vague[d] = len(set.Rows(d)) > 1 && !informative(judge(0), set.Record(d), set.Len())
	}
	// Splitting by connected component lets the cores work apart, with the same result.
	components := NewPeople(set)
	ranked := make([]uint64, 0, len(edges))
	for e, edge := range edges {
		if !vague[edge.X] && !vague[edge.Y] && float64(contest.Probabilities[e]) > tune.F("consider", 0.01) {
			ranked = append(ranked, uint64(^math.Float32bits(edge.Net))<<32|uint64(e))
			if x, y := components.Of(edge.X), components.Of(edge.Y); x != y {
				components.join(x, y)
			}
		}
	}
	piles := make([][]model.Edge, 64)
	for _, entry := range order.ByHighHalf(ranked) {
		edge := edges[uint32(entry)]
		pile := &piles[components.Of(edge.X)%uint32(len(piles))]
		*pile = append(*pile, edge)
	}
	c := &Clustering{Vague: vague, prior: contest.PriorOdds()}
	decisions, err := c.run(pool, judge, set, piles, cutoff.Threshold)
	if threshold := cutoff.threshold(decisions); err == nil && threshold != cutoff.Threshold {
		_, err = c.run(pool, judge, set, piles, threshold)
	}
	return c, err
}

func (c *Clustering) run(pool parallel.Pool, judge func(worker int) *model.Judge, set *rows.Set, piles [][]model.Edge, threshold float64) (taken []decision, err error) {
	c.People, c.Threshold, c.FalseLinks, c.MissedLinks = NewPeople(set), threshold, 0, 0
	c.joined, c.spurned, c.rowCounts = make([]float32, set.Len()), make([]float32, set.Len()), make([]uint32, set.Len())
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

var sizePower = tune.F("size", 0.5)

// merge works through edges, strongest first, and returns each decision that stands.
func (c *Clustering) merge(judge *model.Judge, edges []model.Edge) (decisions []decision) {
	type refusal struct {
		size uint32
		decision
	}
	refused := map[[2]uint32]refusal{}
	var xs, ys []clean.Record
	// A second pass retries the clusters that have grown since they were kept apart.
	for range int(tune.F("passes", 2)) {
		for _, edge := range edges {
			x, y := c.Of(edge.X), c.Of(edge.Y)
			pair, size := [2]uint32{min(x, y), max(x, y)}, c.size[x]+c.size[y]
			if x == y || refused[pair].size == size {
				continue
			}
			odds := c.prior * float64(edge.Net)
			if size > 2 {
				xs, ys = c.witnesses(xs[:0], edge.X), c.witnesses(ys[:0], edge.Y)
				odds = c.prior * judge.Groups(xs, ys) * math.Pow(float64(max(c.size[x], c.size[y])), sizePower)
			}
			d, narrow := decision{float32(probability(odds)), float64(c.rowCounts[x]) * float64(c.rowCounts[y])}, model.Narrow(odds)
			if float64(d.probability) < c.Threshold {
				refused[pair] = refusal{size, d}
				c.spurned[edge.X], c.spurned[edge.Y] = max(c.spurned[edge.X], narrow), max(c.spurned[edge.Y], narrow)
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
	if c.size[c.Of(record)] > 1 {
		return probability(float64(c.joined[record]))
	}
	return 1 - probability(float64(c.spurned[record]))
}
