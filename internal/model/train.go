package model

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Sample is the candidates that a model is trained on.
type Sample struct {
	Features []compare.Feature
	Edges    []Edge
	// Outcomes holds the pattern of each edge, one after another.
	Outcomes []compare.Outcome
	Sizes    Sizes
	// HidesKin is true if the candidates leave out most relatives of linked rows, so that their rates cannot be learned.
	HidesKin bool
}

// Vector returns the pattern of an edge.
func (s *Sample) Vector(e int) compare.Vector {
	return s.Outcomes[e*len(s.Features):][:len(s.Features)]
}

// Keep drops the edges that are not wanted.
func (s *Sample) Keep(wanted func(e int) bool) {
	kept := 0
	for e, edge := range s.Edges {
		if wanted(e) {
			s.Edges[kept] = edge
			copy(s.Vector(kept), s.Vector(e))
			kept++
		}
	}
	s.Edges = s.Edges[:kept]
}

const (
	// Training ends after mostRounds, or once the number of matches changes by less than the share settled.
	mostRounds, settled = 25, 5e-5
	// priorPairs is how many pairs the built-in shares count for.
	priorPairs = 100
	// leastMatches is the fewest true pairs worth learning from.
	leastMatches = 30
	trainPiece   = 4096
)

// Train learns a model without labels, by expectation-maximisation: it weighs
// every pair under the current model, then counts the levels with each pair
// shared out among the classes by those weights, and repeats. It returns the
// prior if there are too few matches to learn from.
func Train(pool parallel.Pool, sample *Sample) (*Model, error) {
	prior := Prior(sample.Features)
	m, contest := prior, NewContest(nil, sample.Edges, sample.Sizes)
	kinShares := make([][Kins]float32, len(sample.Edges))
	pieces := make([]counts, parallel.Pieces(len(sample.Edges), trainPiece))
	for round, last := 0, 0.0; round < mostRounds; round++ {
		scorer := m.NewScorer(sample.Features, sample.Sizes.Y)
		err := pool.Ranges(len(sample.Edges), trainPiece, func(_, lo, hi int) {
			for e := lo; e < hi; e++ {
				r := scorer.ratios(sample.Vector(e))
				others := 1 / scorer.others(&r)
				sample.Edges[e].Net = Narrow(r[0] * others)
				for kin, odds := range scorer.kinOdds {
					kinShares[e][kin] = float32(odds * r[1+kin] * others)
				}
			}
		})
		if err != nil {
			return nil, err
		}
		contest.Round()
		contest.Round()
		if contest.Matches < leastMatches {
			return prior, nil
		}
		err = pool.Ranges(len(sample.Edges), trainPiece, func(_, lo, hi int) {
			c := &pieces[lo/trainPiece]
			c.reset(len(sample.Features))
			for e := lo; e < hi; e++ {
				c.add(sample.Features, sample.Vector(e), contest.Probabilities[e], &kinShares[e])
			}
		})
		if err != nil {
			return nil, err
		}
		for p := 1; p < len(pieces); p++ {
			pieces[0].merge(&pieces[p])
		}
		m = pieces[0].estimate(prior, sample)
		m.Duplicates = contest.Matches / sample.Sizes.rowsCovered()
		if round >= 8 && math.Abs(contest.Matches-last) < settled*last {
			break
		}
		last = contest.Matches
	}
	return m, nil
}

// Narrow fits evidence into a float32.
func Narrow(evidence float64) float32 { return float32(min(evidence, 1e30)) }
