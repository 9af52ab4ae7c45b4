package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

func TestOnePersonsProbabilitiesAddUpToAtMostOne(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		const people = 6
		var edges []Edge
		for _, pair := range random.Perm(people * people)[:1+random.IntN(15)] {
			edges = append(edges, Edge{X: uint32(pair / people), Y: uint32(pair % people), Net: float32(math.Pow(10, 20*random.Float64()))})
		}
		contest := NewContest(nil, edges, Sizes{X: 100, Y: 100})
		contest.Finish()
		var sums [2 * people]float32
		for e, edge := range edges {
			sums[edge.X] += contest.Probabilities[e]
			sums[people+edge.Y] += contest.Probabilities[e]
		}
		for person, sum := range sums {
			if !(sum >= 0 && sum <= 1.001) {
				t.Errorf("seed %d: person %d has %v partners", seed, person, sum)
			}
		}
	}
}

const givenName, surname, birthDate = 0, 2, 4

// plant returns so many true pairs, whose given names and dates have errors at these rates.
func plant(pairs int, givenErrors, dateErrors float64) *Sample {
	random := rand.New(rand.NewPCG(1, 2))
	s := &Sample{Features: compare.Features([]schema.Field{{Kind: kind.Name}, {Kind: kind.BirthDate}}), Sizes: Sizes{X: 2 * pairs, Y: 2 * pairs}}
	s.Outcomes = make([]compare.Outcome, pairs*len(s.Features))
	for e := range pairs {
		s.Edges = append(s.Edges, Edge{X: uint32(e), Y: uint32(e)})
		vector := s.Vector(e)
		for _, feature := range []int{givenName, surname, birthDate} {
			vector[feature] = compare.Outcome{Level: compare.Exact, U: 1e-4}
		}
		if random.Float64() < givenErrors {
			vector[givenName].Level = compare.OneEdit
		}
		if random.Float64() < dateErrors {
			vector[birthDate].Level = compare.Swapped
		}
	}
	return s
}

func train(t *testing.T, sample *Sample) *Model {
	m, err := Train(parallel.Pool{Context: t.Context(), Workers: 2}, sample)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTrainingRecoversPlantedErrorRates(t *testing.T) {
	for _, rates := range [][2]float64{{0.01, 0.2}, {0.3, 0.05}} {
		sample := plant(5000, rates[0], rates[1])
		m := train(t, sample)
		for i, got := range []float32{m.M[givenName][compare.Plain][compare.OneEdit], m.M[birthDate][compare.Plain][compare.Swapped]} {
			if !(math.Abs(float64(got)-rates[i]) < 0.02) {
				t.Errorf("planted %v, learned %v", rates[i], got)
			}
		}
	}
}

func TestFewMatchesDoNotCountAsTraining(t *testing.T) {
	if train(t, plant(leastMatches-1, 0, 0)).Trained {
		t.Error("trained on too few matches")
	}
}
