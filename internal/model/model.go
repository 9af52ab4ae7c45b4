// Package model turns the pattern of a pair into the probability that its rows
// are one person.
//
// It is the model of Fellegi and Sunter with three additions. The chance that
// strangers agree depends on how common the values are. Relatives form classes
// of their own, beside "same person" and "stranger". And the candidates of a
// row compete, since at most one of them is right.
package model

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// Model holds what training learns.
type Model struct {
	// Match says, for each feature and context, how two rows of one person relate.
	Match [][compare.Contexts]Distribution `json:"Match"`
	// Relatives says the same of each class of kin, for the features that it learns.
	Relatives [Kins][]Distribution `json:"Relatives"`
	// Rates is how many relatives of each class a row has in the other file.
	Rates [Kins]float64 `json:"Rates"`
	// Duplicates is how many true pairs there were for each row.
	Duplicates float64 `json:"Duplicates"`
	// Trained is false for the built-in priors.
	Trained bool `json:"Trained"`
}

// Prior returns the built-in model.
func Prior(features []compare.Feature) *Model {
	m := &Model{Match: make([][compare.Contexts]Distribution, len(features)), Rates: priorRates}
	for kin := range Kins {
		m.Relatives[kin] = make([]Distribution, len(features))
	}
	for i := range features {
		f := &features[i]
		for context := range compare.Context(compare.Contexts) {
			m.Match[i][context] = priorM(f, context)
		}
		for kin := range Kins {
			if share, learned := sharing(kin, f); learned {
				for level, same := range m.Match[i][compare.Plain] {
					m.Relatives[kin][i][level] = float32(share*same) + float32((1-share)*max(f.U[level], same/100))
				}
			}
		}
	}
	return m
}

// classes counts "same person", which comes first, and the kin.
const classes = 1 + int(Kins)

// ratios holds how much likelier a pattern is in each class than among strangers.
type ratios [classes]float64

// cell gives a feature's ratio in each class as shared/chance + apart.
type cell struct{ shared, apart [classes]float32 }

// Scorer weighs patterns under a model. It is safe for concurrent use.
type Scorer struct {
	features []compare.Feature
	cells    [][compare.Contexts][compare.Levels]cell
	// kinOdds is the prior odds that a pair are relatives rather than strangers.
	kinOdds [Kins]float64
	named   bool
	// Coded is true if no field points to a person.
	Coded bool
}

// LeastPopulation stands in for the size of a smaller file. Three rows were
// still drawn from a world in which names repeat.
const LeastPopulation = 1000

// NewScorer returns a Scorer for rows that are sought among so many others.
func (m *Model) NewScorer(features []compare.Feature, population int) *Scorer {
	s := &Scorer{features: features, cells: make([][compare.Contexts][compare.Levels]cell, len(features)), named: features[0].Kind == kind.Name, Coded: coded(features)}
	for kin := range Kins {
		if s.named {
			s.kinOdds[kin] = m.Rates[kin] / float64(population+LeastPopulation)
		}
	}
	for i := range features {
		for context := range compare.Contexts {
			for level := compare.Missing + 1; level < compare.Levels; level++ {
				c, same := &s.cells[i][context][level], m.Match[i][context][level]
				if same == 0 {
					continue
				}
				c.shared[0] = same
				for kin := range Kins {
					if share, learned := sharing(kin, &features[i]); learned {
						c.shared[1+kin] = m.Relatives[kin][i][level]
					} else {
						c.shared[1+kin], c.apart[1+kin] = float32(share*same)+habit(kin, &features[i], level), (1-share)*leaning(kin, &features[i], level)
					}
				}
			}
		}
	}
	return s
}

func coded(features []compare.Feature) bool {
	return !slices.ContainsFunc(features, func(f compare.Feature) bool { return f.Identifies() })
}

// Evidence is what a pattern says of a pair.
type Evidence struct {
	// Ratio is how much likelier the pattern is for one person than for two strangers.
	Ratio float64
	// Net is how much likelier it is for one person than for two people, be
	// they strangers or relatives.
	Net float64
}

// Weigh returns the evidence of a pattern.
func (s *Scorer) Weigh(vector compare.Vector) Evidence {
	r := s.ratios(vector)
	return Evidence{r[0], r[0] / s.others(&r)}
}

func (s *Scorer) ratios(vector compare.Vector) ratios {
	r0, r1, r2, r3, r4 := 1.0, 1.0, 1.0, 1.0, 1.0
	for i, outcome := range vector {
		if outcome.Level == compare.Missing {
			continue
		}
		c, rarity := &s.cells[i][outcome.Context][outcome.Level], 1/outcome.U
		r0 *= float64(c.ratio(0, rarity))
		r1 *= float64(c.ratio(1, rarity))
		r2 *= float64(c.ratio(2, rarity))
		r3 *= float64(c.ratio(3, rarity))
		r4 *= float64(c.ratio(4, rarity))
	}
	if !s.identifies(vector) {
		r0 = 0
	}
	return ratios{r0, r1, r2, r3, r4}
}

// The conversion keeps the compiler from fusing the two steps, which would round differently on some processors.
func (c *cell) ratio(class int, rarity float32) float32 {
	return float32(c.shared[class]*rarity) + c.apart[class]
}

// identifies reports whether a link may rest on the pattern. Where files have
// names, a birth date, a sex and a place are not enough.
func (s *Scorer) identifies(vector compare.Vector) bool {
	for i, outcome := range vector {
		if (outcome.Level.Agrees() || outcome.Level == compare.Similar) && s.features[i].Identifies() {
			return true
		}
	}
	return !s.named
}

// codedDoubt allows for the ties among many coded columns that pairs of columns do not show.
const codedDoubt = 1.5

// others returns how much likelier a pattern is for two different people than for two strangers.
func (s *Scorer) others(r *ratios) float64 {
	if s.Coded {
		return codedDoubt
	}
	sum := 1.0
	for kin, odds := range s.kinOdds {
		sum += float64(odds * r[1+kin])
	}
	return sum
}

// FeatureRatio returns what one outcome adds to a pair's Ratio, as a factor.
func (s *Scorer) FeatureRatio(feature int, outcome compare.Outcome) float64 {
	if outcome.Level == compare.Missing {
		return 1
	}
	return float64(s.cells[feature][outcome.Context][outcome.Level].ratio(0, 1/outcome.U))
}

// Valid reports whether a model that was read from a file has an entry for each feature.
func (m *Model) Valid(features []compare.Feature) bool {
	for _, shares := range m.Relatives {
		if len(shares) != len(features) {
			return false
		}
	}
	return len(m.Match) == len(features)
}
