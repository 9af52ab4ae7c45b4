package resolve

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Posterior draws whole linkages, for multiple imputation.
//
// A draw takes three steps: the prior odds, which stand for the overlap of the files; a matching
// of people under those odds (matching.go); and the rows of each matched person.
type Posterior struct {
	linkage *Linkage
	graph   *graph
	// spread is the standard deviation of the logarithm of the prior odds.
	spread float64
}

// Posterior returns the distribution that the linkage's probabilities summarise. The cutoff plays no part in it.
func (l *Linkage) Posterior() *Posterior {
	probabilities := memory.Make[float32](l.space(), len(l.people))
	for e := range probabilities {
		probabilities[e] = l.probabilities[e] * float32(l.tiedRows(e))
	}
	people := [2]int{l.Sides[0].Set.Len(), l.Sides[1].Set.Len()}
	return &Posterior{l, newGraph(l.space(), people, l.people, probabilities), l.priorSpread(probabilities)}
}

// priorSpread is Laplace's approximation to the posterior of the log prior odds.
//
// Were the matches known, its variance would be the slope of the log odds in their number.
// The information that it has is less by the variance of that number (Louis's formula).
func (l *Linkage) priorSpread(probabilities []float32) float64 {
	doubt := math.Inf(1)
	for s, side := range l.Sides {
		partnered := memory.Make[float32](l.space(), side.Set.Len())
		for e, edge := range l.people {
			partnered[ends(edge)[s]] += probabilities[e]
		}
		variance := 0.0
		for _, p := range partnered {
			variance += float64(max(p*(1-p), 0))
		}
		// Rivals on one side exclude each other, which the sum over that side overlooks.
		doubt = min(doubt, variance)
	}
	slope := math.Log(l.sizes.PriorOdds(l.expected+1) / l.sizes.PriorOdds(l.expected))
	// With less information than this, the posterior is nothing like a normal one.
	const leastInformation = 1
	return 1 / math.Sqrt(max(1/slope-doubt, leastInformation))
}

// Draw returns the links of one draw, in no set order. They have only their Rows.
// They depend on the seed and the draw's number, and not on the workers or on other draws.
func (p *Posterior) Draw(seed uint64, number, workers int) []Match {
	stream := func(piece int) *rand.Rand {
		key := rand.New(rand.NewPCG(seed, uint64(number)<<32|uint64(piece)))
		return rand.New(rand.NewPCG(key.Uint64(), key.Uint64()))
	}
	l := p.linkage
	factor := float32(math.Exp(p.spread * stream(0).NormFloat64()))
	prior := l.sizes.PriorOdds(l.expected) * float64(factor)

	const piece = 1024
	pieces := make([][]Match, parallel.Pieces(p.graph.components(), piece))
	pool := parallel.Pool{Context: context.Background(), Workers: workers}
	_ = pool.Ranges(p.graph.components(), piece, func(_, lo, hi int) { // only its context could make it fail
		random := stream(1 + lo/piece)
		matcher, rows := matcher{graph: p.graph, prior: prior, random: random}, rowDrawer{Linkage: l, random: random}
		for component := lo; component < hi; component++ {
			matcher.draw(component, rows.link)
		}
		pieces[lo/piece] = rows.matches
	})
	return slices.Concat(pieces...)
}

// rowDrawer turns matched people into links between rows. It serves one goroutine.
type rowDrawer struct {
	*Linkage
	random  *rand.Rand
	drawn   [2][]member
	matches []Match
}

// link adds the links of one edge between people.
func (d *rowDrawer) link(edge uint32) {
	best, namesakes := ends(d.records[edge]), [2]bool{}
	for s, side := range d.Sides {
		d.drawn[s] = side.allMembers(d.drawn[s][:0], best[s])
		if namesakes[s] = side.namesakes(best[s]) > 1; namesakes[s] {
			d.random.Shuffle(len(d.drawn[s]), func(i, j int) {
				d.drawn[s][i], d.drawn[s][j] = d.drawn[s][j], d.drawn[s][i]
			})
		} else {
			d.drawn[s] = d.thin(d.drawn[s], side.grouped(best[s]))
		}
	}
	add := func(x, y member) { d.matches = append(d.matches, Match{Rows: [2]uint32{x.row, y.row}}) }
	if namesakes[0] && namesakes[1] {
		for i := range min(len(d.drawn[0]), len(d.drawn[1])) {
			add(d.drawn[0][i], d.drawn[1][i])
		}
		return
	}
	for s, side := range d.Sides {
		if namesakes[s] || side.Repeats == RepeatsNone {
			d.drawn[s] = d.drawn[s][:1]
		}
	}
	for i, x := range d.drawn[0] {
		for _, y := range d.partnersOf(i, d.drawn[0], d.drawn[1]) {
			add(x, y)
		}
	}
}

// thin keeps each of a person's rows with its own probability. If byRecord, identical rows stay or go together.
//
// The sampling is systematic: the chances to go are laid end to end, and points a unit apart pick
// those that do. No chance is above a half, so a row always stays.
func (d *rowDrawer) thin(members []member, byRecord bool) []member {
	if len(members) == 1 {
		return members
	}
	kept, point, stays, previous := members[:0], d.random.Float64(), true, uint32(0)
	for i, m := range members {
		if i == 0 || !byRecord || m.record != previous {
			point -= float64(min(1-m.probability, 0.5))
			if stays = point >= 0; !stays {
				point++
			}
		}
		if previous = m.record; stays {
			kept = append(kept, m)
		}
	}
	return kept
}
