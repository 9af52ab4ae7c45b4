package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
)

func TestNearMissWeighsBetweenAgreementAndDifference(t *testing.T) {
	features := compare.Features([]schema.Field{{Kind: kind.Name}, {Kind: kind.BirthDate}, {Kind: kind.Address}})
	for seed := range uint64(100) {
		random, m := rand.New(rand.NewPCG(seed, 3)), Prior(features)
		chance := func() float32 { return float32(math.Pow(10, -5*random.Float64())) }
		vector := make(compare.Vector, len(features))
		for i := range features {
			// The first model is the prior, and the others are whatever training might make of it.
			for level := 0; level < int(compare.Levels) && seed > 0; level++ {
				m.M[i][compare.Plain][level] *= chance()
			}
			m.M[i][compare.Plain].normalise()
			vector[i] = compare.Outcome{Level: compare.Exact, U: chance()}
		}
		scorer := m.NewScorer(features, 1000)
		for i, exact := range vector {
			best := scorer.Weigh(vector)
			vector[i] = compare.Outcome{Level: compare.Different, U: 1}
			worst := scorer.Weigh(vector)
			for level := compare.OneEdit; level < compare.Levels; level++ {
				vector[i] = compare.Outcome{Level: level, U: chance(), ExactU: exact.U}
				near := scorer.Weigh(vector)
				if !(worst.Ratio <= near.Ratio && near.Ratio <= best.Ratio && near.Net <= best.Net*1.0001) {
					t.Fatalf("seed %d, feature %d: %v weighs %v, outside %v and %v", seed, i, level, near, worst, best)
				}
			}
			vector[i] = exact
		}
		if ratio := scorer.FeatureRatio(0, compare.Outcome{Level: compare.Initial, U: chance()}); !(ratio > 1) {
			t.Fatalf("seed %d: identical initials have a ratio of %v", seed, ratio)
		}
	}
}
