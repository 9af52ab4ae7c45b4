package resolve

import (
	"math/bits"
	"math/rand/v2"

	"github.com/bloomlink/bloomlink/internal/model"
)

// matcher draws matchings, in which each person has one partner or none. The probability
// of a matching is in proportion to the product of its edges' odds. It serves one goroutine.
type matcher struct {
	graph  *graph
	prior  float64
	random *rand.Rand

	// odds and rivals describe a small component. Each set of its arcs is a mask of bits.
	odds   [mostExact]float64
	rivals [mostExact]uint
}

// mostExact is the most arcs of a component that is drawn exactly. So many make at most 377 matchings.
const mostExact = 12

// draw calls take for each edge of a component's matching.
func (m *matcher) draw(component int, take func(edge uint32)) {
	arcs := m.graph.component(component)
	if len(arcs) <= mostExact {
		m.drawExactly(arcs, take)
	} else {
		newChain(arcs, m.prior, m.random).draw(take)
	}
}

// drawExactly decides one arc after another, each by its probability given those before.
func (m *matcher) drawExactly(arcs []arc, take func(edge uint32)) {
	for i, a := range arcs {
		m.odds[i], m.rivals[i] = model.Odds(m.prior, a.net), 0
		for j, b := range arcs {
			if a.x == b.x || a.y == b.y {
				m.rivals[i] |= 1 << j
			}
		}
	}
	for open := uint(1)<<len(arcs) - 1; open != 0; {
		first := bits.TrailingZeros(open)
		if with, without := m.weigh(open); m.random.Float64()*(with+without) < with {
			take(arcs[first].edge)
			open &^= m.rivals[first]
		} else {
			open &^= 1 << first
		}
	}
}

// weigh sums the weights of the matchings among some arcs: those with the first arc, and those without.
func (m *matcher) weigh(open uint) (with, without float64) {
	if open == 0 {
		return 0, 1
	}
	sum := func(open uint) float64 {
		with, without := m.weigh(open)
		return with + without
	}
	first := bits.TrailingZeros(open)
	return float64(m.odds[first] * sum(open&^m.rivals[first])), sum(open &^ (1 << first))
}
