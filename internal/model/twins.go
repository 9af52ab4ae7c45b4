package model

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// Twins of one sex look exactly like one person with a wrong given name, so
// counting alone would teach training to link them. It may believe in wrong
// given names only as far as other evidence bears them out: a personal number
// that agrees, or a file so careless that many given names are mistyped.

// otherNames are the levels at which two given names are not one name mistyped.
var otherNames = [...]compare.Level{compare.Different, compare.Faint, compare.Similar, compare.Lookalike, compare.OtherSecond}

// vouchedFor reports whether a pair has other given names but one personal number.
func vouchedFor(features []compare.Feature, vector compare.Vector) bool {
	if features[0].Kind != kind.Name || !slices.Contains(otherNames[:], vector[compare.GivenName].Level) {
		return false
	}
	for i := range features {
		if features[i].Kind.Spec().Personal && vector[i].Level.Agrees() {
			return true
		}
	}
	return false
}

// keepTwinsApart limits the shares of other given names among matches, counts
// the rest as twins, and returns the rate of twins that it may take to explain them.
func (c *counts) keepTwinsApart(given *Distribution) float64 {
	matches := c.matches()
	// The limit is slight at the 4% of an ordinary register, and no limit at all at 20%.
	mistyped := given[compare.OneEdit] + given[compare.TwoEdits] + given[compare.Nickname] + given[compare.Initial] + given[compare.Part]
	limit := 0.0007 + float32(30*mistyped*mistyped*mistyped) + 1.2*c.renamed/max(matches, 1)
	for _, level := range otherNames {
		most := limit
		if level == compare.Lookalike || level == compare.Similar { // typing errors make some of these
			most += mistyped / 10
		}
		if excess := given[level] - most; excess > 0 {
			// Counted several times over, they tip training out of a state in which twins are matches.
			const push = 4
			c.kin[Twins] += float32(push * excess * matches)
			given.pin(level, most)
		}
	}
	return 0.3 - float64(3*limit)
}

// matches returns the expected number of matches, which the first feature counts whether it is missing or not.
func (c *counts) matches() (total float32) {
	for _, shares := range c.match[0] {
		for _, count := range shares {
			total += count
		}
	}
	return total
}
