package model

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// counts holds the expected number of pairs of each class at each level.
type counts struct {
	match     [][compare.Contexts]Distribution
	relatives [][compare.Levels][Kins]float32
	kin       [Kins]float32
	// renamed counts the matches with another given name that a personal number vouches for.
	renamed float32
}

func (c *counts) reset(features int) {
	if c.match == nil {
		c.match, c.relatives = make([][compare.Contexts]Distribution, features), make([][compare.Levels][Kins]float32, features)
	}
	clear(c.match)
	clear(c.relatives)
	clear(c.kin[:])
	c.renamed = 0
}

// add counts a pair. kinShares divides among the kin the chance that it is no match.
func (c *counts) add(features []compare.Feature, vector compare.Vector, match float32, kinShares *[Kins]float32) {
	const negligible = 1e-4
	if match > negligible {
		for i, outcome := range vector {
			c.match[i][outcome.Context][outcome.Level] += match
		}
		if vouchedFor(features, vector) {
			c.renamed += match
		}
	}
	for kin, share := range kinShares {
		if share = float32(share * (1 - match)); share > negligible {
			c.kin[kin] += share
			for i, outcome := range vector {
				c.relatives[i][outcome.Level][kin] += share
			}
		}
	}
}

func (c *counts) merge(other *counts) {
	c.renamed += other.renamed
	for kin := range Kins {
		c.kin[kin] += other.kin[kin]
	}
	for i := range c.match {
		for level := range compare.Levels {
			for context := range compare.Contexts {
				c.match[i][context][level] += other.match[i][context][level]
			}
			for kin := range Kins {
				c.relatives[i][level][kin] += other.relatives[i][level][kin]
			}
		}
	}
}

// estimate returns the model that the counts call for.
func (c *counts) estimate(prior *Model, sample *Sample) *Model {
	m := &Model{Match: make([][compare.Contexts]Distribution, len(c.match)), Trained: true}
	for i := range c.match {
		f := &sample.Features[i]
		var all Distribution
		for _, shares := range c.match[i] {
			for level, count := range shares {
				all[level] += count
			}
		}
		overall := blend(all, prior.Match[i][compare.Plain])
		for context, counted := range c.match[i] {
			// A context with few pairs follows the others, unless the prior sets it apart.
			guess := overall
			if f.Aspect == compare.Year {
				guess = prior.Match[i][context]
			}
			m.Match[i][context] = blend(counted, guess)
			allowSlips(&m.Match[i][context], &prior.Match[i][context], f)
			holdInPlace(&m.Match[i][context], f, coded(sample.Features))
		}
	}
	most := mostRates
	if sample.Features[0].Kind == kind.Name {
		most[Twins] = max(most[Twins], c.keepTwinsApart(&m.Match[compare.GivenName][compare.Plain]))
	}
	for kin := range Kins {
		m.Relatives[kin] = make([]Distribution, len(c.match))
		for i := range c.relatives {
			if _, learned := sharing(kin, &sample.Features[i]); learned {
				var counted Distribution
				for level := range counted {
					counted[level] = c.relatives[i][level][kin]
				}
				m.Relatives[kin][i] = blend(counted, prior.Relatives[kin][i])
			}
		}
		rate := (float64(c.kin[kin]) + float64(priorPairs*priorRates[kin])) / (sample.Sizes.rowsCovered() + priorPairs)
		if kin == Twins && !sample.Sizes.Within {
			// Where nearly every row has a partner, twins are a large part of the few that have none.
			matched := min(float64(c.matches())/sample.Sizes.rowsCovered(), 0.98)
			rate *= max(matched/(1-matched)/3, 1)
		}
		m.Rates[kin] = min(max(rate, leastRates[kin]), most[kin])
	}
	if sample.HidesKin {
		m.Rates[Siblings], m.Rates[Twins] = max(m.Rates[Siblings], priorRates[Siblings]), max(m.Rates[Twins], priorRates[Twins]/2)
		return m
	}
	// Two rows that differ in given name and personal number may be twins, or one
	// person with two errors. Twins come with other siblings, and errors do not.
	if slices.ContainsFunc(sample.Features, func(f compare.Feature) bool { return f.Kind.Spec().Personal }) {
		m.Rates[Twins] = min(m.Rates[Twins], leastRates[Twins]+m.Rates[Siblings]/10)
	}
	return m
}

// rowsCovered returns how many rows' worth of pairs the edges cover.
func (s Sizes) rowsCovered() float64 {
	if s.Within {
		return float64(s.X) * (1 - float64(s.X)/float64(2*max(s.Y, 1)))
	}
	return float64(s.X)
}

// blend returns the shares of some counts, drawn towards a guess. One pair is
// taken off each count, so that no pair can vouch for itself.
func blend(counted, guess Distribution) Distribution {
	var total float32
	for level := compare.Missing + 1; level < compare.Levels; level++ {
		guess[level] = max(counted[level]-1, 0) + float32(float32(priorPairs)*guess[level])
		total += guess[level]
	}
	for level := range guess {
		guess[level] /= total
	}
	return guess
}

// allowSlips keeps the slips that any clerk makes possible, even if the sample showed none.
func allowSlips(shares, prior *Distribution, f *compare.Feature) {
	allow := func(level compare.Level) { shares[level] = max(shares[level], prior[level]/3) }
	allow(compare.Initial)
	allow(compare.Nickname)
	allow(compare.Swapped)
	if f.Aspect == compare.Surname {
		allow(compare.Moved)
	}
	if f.Aspect == compare.Surname || f.Kind == kind.Sex {
		allow(compare.Different)
	}
}

// holdInPlace keeps "same person" from drifting to a class such as "same
// birthday and country", whose rows disagree on names, or in a file of codes
// to "same region and trade".
func holdInPlace(shares *Distribution, f *compare.Feature, coded bool) {
	switch {
	case f.Kind == kind.Name && (f.Aspect == compare.GivenName || f.Aspect == compare.Surname):
		shares.pin(compare.Different, min(shares[compare.Different], 0.25))
	case coded && f.Aspect != compare.WholeDate:
		shares.pin(compare.Exact, min(max(shares[compare.Exact], 0.93), 0.995))
	}
}

// pin sets the share of one level and scales the others to fit.
func (s *Distribution) pin(level compare.Level, share float32) {
	scale := (1 - share) / max(1-s[level], 1e-9)
	for other := range s {
		s[other] *= scale
	}
	s[level] = share
}
