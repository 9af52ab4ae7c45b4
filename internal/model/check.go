package model

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// Objection returns how a trained model offends common sense, or "" if it does not.
func (m *Model) Objection(sample *Sample) string {
	if !m.Trained {
		return ""
	}
	if sample.Features[0].Kind == kind.Name {
		if agreeing := max(m.agreeing(int(compare.GivenName)), m.agreeing(int(compare.Surname))); agreeing < 0.5 {
			return fmt.Sprintf("its matches agree on a given name or a surname only %.0f%% of the time", 100*agreeing)
		}
	}
	trained, prior := m.NewScorer(sample.Features, sample.Sizes.Y), Prior(sample.Features).NewScorer(sample.Features, sample.Sizes.Y)
	odds := sample.Sizes.PriorOdds(0.3 * float64(sample.Sizes.X))
	identical, unlinked := 0, 0
	for e := range sample.Edges {
		vector := sample.Vector(e)
		if slices.ContainsFunc(vector, func(o compare.Outcome) bool { return o.Level > compare.Exact }) || odds*prior.Weigh(vector).Net < 100 {
			continue
		}
		if identical++; odds*trained.Weigh(vector).Net < 1 {
			unlinked++
		}
	}
	if 2*unlinked > identical {
		return fmt.Sprintf("it leaves %d of %d pairs of identical rows unlinked", unlinked, identical)
	}
	return ""
}

// agreeing returns the share of matches that are at least similar in a feature, in its best context.
func (m *Model) agreeing(feature int) (best float32) {
	for _, shares := range m.Match[feature] {
		best = max(best, 1-shares[compare.Different]-shares[compare.Faint]-shares[compare.Similar]-shares[compare.Lookalike])
	}
	return best
}
