package model

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/mechanism"
)

// prior is the tables of m.go and classes.go as they apply to some features. Each
// Distribution has a Dirichlet prior, and each rate a gamma prior, whose mode is the table's value.
type prior struct {
	features  []compare.Feature
	m         [][compare.Contexts]Distribution
	mStrength float32
	classes   []classBelief
	// matchRate is where the rate of matches starts.
	matchRate float64
	// pinsGivenName is true if m for a wrong given name stays at its prior. With no birth date
	// or number to tell a sibling from such a match, training would take the one for the other.
	pinsGivenName bool
}

// classBelief is the prior of one class.
type classBelief struct {
	*classPrior
	rate     belief
	mostRate float64
	sharing  []sharingBelief
}

// sharingBelief is the prior of one feature of a class.
type sharingBelief struct {
	mode     Distribution
	strength float32
	// pinned is true if the probability of a shared value stays as it is. The habits are still learned.
	pinned bool
}

const (
	// mStrength is how many matches the priors for m count for.
	mStrength = 100
	// categoryStrength takes its place for a category, which may be as steady as a birthplace or as fickle as a job.
	categoryStrength = 20
	// habitStrength is how many pairs the habits count for beside a pinned value.
	habitStrength = 200
)

func newPrior(features []compare.Feature) *prior {
	p := &prior{features: features, mStrength: mStrength, matchRate: 0.3}
	p.m = make([][compare.Contexts]Distribution, len(features))
	for i := range features {
		for context := range compare.Context(compare.Contexts) {
			p.m[i][context] = allowForListedChanges(&features[i], priorM(&features[i], context))
			p.m[i][context].normalise()
		}
	}
	has := traitsOf(features)
	p.pinsGivenName = has.name && !has.birth && !has.number && mechanism.GivenNamePin.On()
	for k := range classPriors {
		table := &classPriors[k]
		if !table.needs(has) || !table.mechanism.On() {
			continue
		}
		class := classBelief{classPrior: table, rate: table.rate, mostRate: table.mostRate}
		for i := range features {
			mode, b := table.sharing(&features[i])
			if b.strength == fixed {
				class.sharing = append(class.sharing, sharingBelief{mode, habitStrength, true})
			} else {
				class.sharing = append(class.sharing, sharingBelief{mode, b.strength, false})
			}
		}
		p.classes = append(p.classes, class)
	}
	return p
}

// strengthOfM returns how many matches the prior for a feature's m counts for.
func (p *prior) strengthOfM(feature int) float32 {
	if p.features[feature].Kind == kind.Category && p.mStrength < fixed {
		return categoryStrength
	}
	return p.mStrength
}

// Prior returns the model that holds before any training.
func Prior(features []compare.Feature) *Model {
	p := newPrior(features)
	p.dropLearned()
	return p.mode()
}

func (p *prior) dropLearned() {
	p.classes = slices.DeleteFunc(p.classes, func(class classBelief) bool { return class.learned() })
}

// mode returns the model that the prior finds likeliest.
func (p *prior) mode() *Model {
	m := p.pseudoCounts()
	p.normalise(m)
	return m
}

// pseudoCounts returns a model that holds the prior's counts in place of probabilities.
func (p *prior) pseudoCounts() *Model {
	m := &Model{M: make([][compare.Contexts]Distribution, len(p.m))}
	for i := range p.m {
		for context, d := range p.m[i] {
			m.M[i][context] = d.times(p.strengthOfM(i))
		}
	}
	for _, class := range p.classes {
		counts := Class{Name: class.name, Rate: float64(class.rate.value)}
		for _, b := range class.sharing {
			counts.Sharing = append(counts.Sharing, b.mode.times(b.strength))
		}
		m.Classes = append(m.Classes, counts)
	}
	return m
}

// normalise turns a model's counts into the likeliest probabilities that the pins allow.
func (p *prior) normalise(m *Model) {
	for i := range m.M {
		for context := range m.M[i] {
			if i == int(compare.GivenName) && p.pinsGivenName {
				m.M[i][context].pin(independent, p.m[i][context][independent])
			}
			m.M[i][context].normalise()
		}
	}
	for k, class := range p.classes {
		for i, b := range class.sharing {
			d := &m.Classes[k].Sharing[i]
			if pin := b.mode[shared]; b.pinned && pin < 1 {
				d.pin(shared, pin)
			}
			d.normalise()
		}
	}
}

// logDensity returns the log prior of a model's distributions, less that of the mode.
func (p *prior) logDensity(m *Model) (sum float64) {
	add := func(mode, d *Distribution, strength float32) {
		for level, centre := range mode {
			if centre > 0 && strength < fixed {
				sum += float64(float64(strength*centre) * math.Log(float64(d[level]/centre)))
			}
		}
	}
	for i := range p.m {
		for context := range p.m[i] {
			add(&p.m[i][context], &m.M[i][context], p.strengthOfM(i))
		}
		for k, class := range p.classes {
			add(&class.sharing[i].mode, &m.Classes[k].Sharing[i], class.sharing[i].strength)
		}
	}
	return sum
}
