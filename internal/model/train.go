package model

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// leastMatches is the fewest true pairs at which a model counts as trained.
const leastMatches = 30

// Train learns a model without labels.
//
// Pairs within one file are nearly all different people, so they show who looks alike. Where such
// samples are given, the mixture is first fitted to them, and its look-alikes become the prior for the job's pairs.
func Train(pool parallel.Pool, sample *Sample, within ...*Sample) (*Model, error) {
	p, population := newPrior(sample.Features), sample.Sizes.Y
	if err := p.learnLookAlikes(pool, population, within); err != nil {
		return nil, err
	}
	for k := 0; k < len(p.classes) && sample.HidesKin; k++ {
		p.classes[k].rate.strength = fixed
	}
	if sample.Sizes.Within {
		p.classes = slices.DeleteFunc(p.classes, func(c classBelief) bool { return c.mechanism == mechanism.LoneTwins })
	}
	if err := p.allowForCarelessness(pool, sample); err != nil {
		return nil, err
	}
	f := newFit(pool, p, population, sample)
	if err := f.run(); err != nil {
		return nil, err
	}
	return f.result(), nil
}

// allowForCarelessness raises the prior for a wrong given name by how often given names are mistyped.
// The pairs themselves cannot tell such a match from a twin of one sex, so it is the prior that does.
func (p *prior) allowForCarelessness(pool parallel.Pool, sample *Sample) error {
	if p.features[0].Kind != kind.Name || !mechanism.Carelessness.On() {
		return nil
	}
	pilot := newFit(pool, p, sample.Sizes.Y, sample)
	if _, err := pilot.round(); err != nil {
		return err
	}
	given := &pilot.model.M[compare.GivenName][compare.Plain]
	mistyped := given[compare.OneEdit] + given[compare.TwoEdits] + given[compare.Part]
	// Three slips make a word another. This adds 0.03% at the 4% of an ordinary register, and 2% at 16%.
	const ways, most = 5, 0.05
	prior := &p.m[compare.GivenName][compare.Plain]
	prior[independent] += min(ways*mistyped*mistyped*mistyped, most)
	prior.normalise()
	return nil
}

// result returns the model that was fitted to one sample.
func (f *fit) result() *Model {
	m, odds := f.model, f.odds(0)
	for k := range m.Classes {
		m.Classes[k].Rate = odds[1+k] * f.rows()
	}
	matches, sizes := f.totals[0].pairs[0], f.samples[0].Sizes
	m.Matches, m.Trained = matches*float64(sizes.Y)/sizes.pairs(), matches >= leastMatches
	if !m.Trained {
		// Among so few, a doubtful pair would be the evidence for its own errors.
		m.M = f.prior.m
	}
	return m
}

// learnLookAlikes updates the prior by the pairs within those files that have few repeats.
func (p *prior) learnLookAlikes(pool parallel.Pool, population int, within []*Sample) error {
	// With m held at its priors, the matches within a file can only be plain repeats.
	first := *p
	first.mStrength, first.matchRate = fixed, 0.01
	first.classes = slices.Clone(p.classes)
	for k := range first.classes {
		first.classes[k].mostRate = 0
		if first.classes[k].standsIn { // one file cannot show it, and it must not take the pairs of those that it can
			first.classes[k].rate = belief{0, fixed}
		}
	}
	for len(within) > 0 && mechanism.LookAlikes.On() {
		f := newFit(pool, &first, population, within...)
		if err := f.run(); err != nil {
			return err
		}
		var usable []*Sample
		for s, sample := range within {
			if !f.hasManyRepeats(s) {
				usable = append(usable, sample)
			}
		}
		if len(usable) == len(within) {
			p.update(f)
			return nil
		}
		within = usable
	}
	p.dropLearned()
	return nil
}

// hasManyRepeats reports whether a file's noisier repeats would teach that noisy matches are look-alikes.
func (f *fit) hasManyRepeats(s int) bool {
	const mostRate, fewPairs = 0.03, 10
	sample, repeats := f.samples[s], f.totals[s].pairs[0]
	return repeats > fewPairs && repeats/sample.Sizes.pairs()*float64(sample.Population)/2 > mostRate
}

// update makes the look-alikes of a fit the prior of the next.
func (p *prior) update(f *fit) {
	for k := range p.classes {
		class := &p.classes[k]
		if class.standsIn {
			continue // one file cannot show it
		}
		s := f.sparsest(1 + k)
		rate := f.rates[s][1+k]
		class.rate = belief{float32(rate), class.rate.strength + float32(f.exposure(s))}
		if class.mostRate > 0 {
			class.mostRate = max(class.mostRate, 2*rate)
		}
		for i := range class.sharing {
			b := &class.sharing[i]
			b.mode = f.model.Classes[k].Sharing[i]
			for _, total := range f.totals {
				b.strength += float32(total.pairs[1+k])
			}
			// Across files, a class that may share anything would drift towards the noisier matches.
			if class.learned() || class.mechanism == mechanism.Family {
				b.strength = fixed
			}
		}
		if class.learned() {
			class.rate.strength = fixed
		}
		// Where no name tells twins apart, the job's pairs undercount them, since identical rows are one record.
		// Errors hide some within a file as well, so the file that shows the most is believed.
		if class.name == twins && p.features[0].Kind != kind.Name {
			for _, rates := range f.rates {
				class.rate = belief{max(class.rate.value, float32(rates[1+k])), fixed}
			}
		}
	}
	const negligible = 0.0002
	p.classes = slices.DeleteFunc(p.classes, func(class classBelief) bool {
		return class.learned() && class.rate.value < negligible
	})
}

// sparsest returns the sample in which a class is surely rarest. A file of whole
// households is full of relatives, but they need not be in the other file.
func (f *fit) sparsest(class int) (sparsest int) {
	// A sample too small to show the class says nothing against it.
	const unseen = 3
	bound := func(s int) float64 { return (f.totals[s].pairs[class] + unseen) / f.exposure(s) }
	for s := range f.samples {
		if bound(s) < bound(sparsest) {
			sparsest = s
		}
	}
	return sparsest
}
