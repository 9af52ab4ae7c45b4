// Package model turns the comparison vector of a pair into the probability that
// its rows are one person.
//
// It is the model of Fellegi and Sunter as a mixture of more than two classes.
// A pair is a match, a pair of strangers, or one of several classes of
// look-alikes: different people who share some values, as siblings do. u follows
// the term frequencies. All else is fitted by MAP-EM, from the priors in m.go and classes.go.
package model

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
)

// Model holds what training learns.
type Model struct {
	// M says, for each feature and context, how two rows of one person relate.
	M [][compare.Contexts]Distribution `json:"m"`
	// Classes are the kinds of look-alikes.
	Classes []Class `json:"classes"`
	// Propensities has an entry for each source of a linkage, in the order given.
	Propensities [2]Propensity `json:"propensities"`
	// Sources names the sources that were pooled, and SourcePairs says how the matches between them differ.
	Sources     []string     `json:"sources,omitzero"`
	SourcePairs []SourcePair `json:"source_pairs,omitzero"`
	// Matches is how many true pairs there were for each row.
	Matches float64 `json:"matches"`
	// Trained is false if there were too few matches to move m from its priors.
	Trained bool `json:"trained"`
}

// Distribution gives the probability of each way in which two values can relate.
// The entry for [compare.Different] is the probability that they are independent,
// as those of strangers are. Independent values may still agree by chance.
type Distribution [compare.Levels]float32

// independent is the entry of a Distribution for values that have nothing to do with each other.
const independent = compare.Different

// shared is the entry of a class's Distribution for a true value that both people have.
// Their rows then relate as those of one person do.
const shared = compare.Exact

// Class is a kind of different people who look alike.
type Class struct {
	Name string `json:"name"`
	// Rate is how many such people a row has in the other file.
	Rate float64 `json:"rate"`
	// Sharing says, for each feature, how often they share the value and how often it is
	// independent. Its other levels are habits, such as that of giving twins like names.
	Sharing []Distribution `json:"sharing"`
}

// Valid reports whether a model that was read from a file has an entry for each feature.
func (m *Model) Valid(features []compare.Feature) bool {
	for _, class := range m.Classes {
		if len(class.Sharing) != len(features) {
			return false
		}
	}
	for _, effect := range slices.Concat(m.Propensities[:]...) {
		known := func(f compare.Feature) bool { return f.Field == effect.Field && f.Kind == effect.Kind }
		if !slices.ContainsFunc(features, known) {
			return false
		}
	}
	if slices.ContainsFunc(m.SourcePairs, func(p SourcePair) bool { return !p.valid(len(m.Sources), len(features)) }) {
		return false
	}
	return len(m.M) == len(features) && len(m.Classes) < maxClasses
}

func (d *Distribution) total() (total float32) {
	for _, p := range d {
		total += p
	}
	return total
}

func (d Distribution) times(factor float32) Distribution {
	for level := range d {
		d[level] *= factor
	}
	return d
}

// pin sets one count so that it is the given share of them all.
func (d *Distribution) pin(level compare.Level, share float32) {
	d[level] = 0
	d[level] = d.total() * share / (1 - share)
}

// normalise scales the entries to add up to 1.
func (d *Distribution) normalise() {
	total := d.total()
	for level := range d {
		d[level] /= total
	}
}
