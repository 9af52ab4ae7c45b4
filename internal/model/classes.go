package model

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/mechanism"
)

// belief is a prior: a value, and the number of observations that it counts for.
type belief struct{ value, strength float32 }

// fixed is the strength of a belief that no data can move.
const fixed = 1e9

// open lets a few dozen pairs decide, and firm yields only to thousands.
func open(value float32) belief { return belief{value, 20} }
func firm(value float32) belief { return belief{value, 1000} }

// These mark what makes a class differ from a match. Were they learned, the class could become one.
var (
	never  = belief{0, fixed}
	always = belief{1, fixed}
)

// classPrior is what is assumed of a class of look-alikes before training.
type classPrior struct {
	name      string
	mechanism mechanism.Mechanism
	// needs says which files can show the class and tell it from a match.
	needs func(has traits) bool
	// rate is how many such people a row has in a file. Its strength is in rows.
	rate belief
	// mostRate, if set, keeps a class that differs from a match in one field from claiming the matches with that wrong.
	mostRate float64
	// standsIn is true of a class that is counted only among the rows without a partner, for which it may be mistaken.
	standsIn bool
	// These are the probabilities that two such people share a value.
	given, middle, surname, suffix, parent, birth, sex, number, other belief
	// These are near misses that such people have by custom, however rare the values.
	givenHabits, birthHabits, numberHabits Distribution
}

// The classes that are treated apart.
const (
	siblings   = "siblings"
	twins      = "twins"
	loneTwins  = "twins in place of a partner"
	housemates = "housemates"
	namesakes  = "fathers and sons"
)

// traits says what some fields can show.
type traits struct{ name, household, birth, number, coded, father bool }

// Children of one mother are born a few years apart, and spouses are near in age.
var (
	closeInAge = Distribution{
		compare.Faint: 0.2, compare.Similar: 0.02, compare.SameYear: 0.02, compare.YearNear: 0.0005,
		compare.MonthOther: 0.0005,
	}
	anyAge = Distribution{compare.Faint: 0.05, compare.Similar: 0.005, compare.SameYear: 0.01}
)

// Twins are given like names, and numbers that were issued one after the other.
var (
	likeNames = Distribution{
		compare.OtherSecond: 0.08, compare.Lookalike: 0.04, compare.OneEdit: 0.01, compare.TwoEdits: 0.01,
		compare.Similar: 0.02, compare.Faint: 0.02,
	}
	nextNumber = Distribution{compare.OneEdit: 0.01}
)

var classPriors = []classPrior{
	{
		// One pair of siblings in a hundred are twins, who share whatever the others turn out to.
		name: siblings, mechanism: mechanism.Relatives, needs: func(has traits) bool { return !has.coded },
		rate:  belief{0.3, 100},
		given: never, middle: open(0.4), surname: open(0.8), suffix: firm(0.3),
		parent: firm(0.99), birth: belief{0.01, fixed}, sex: never, number: open(0.01), other: open(0.8),
		givenHabits: Distribution{
			compare.OtherSecond: 0.02, compare.Lookalike: 0.01, compare.Similar: 0.01, compare.Faint: 0.02,
		},
		birthHabits: closeInAge,
	},
	{
		// Between 1% and 3.5% of people have a twin. Identical twins share their sex.
		name: twins, mechanism: mechanism.Relatives, needs: func(has traits) bool { return has.birth },
		rate: belief{0.02, 500}, mostRate: 0.035,
		given: never, middle: open(0.7), surname: firm(0.95), suffix: firm(0.3),
		parent: always, birth: always, sex: belief{0.15, fixed}, number: firm(0.01), other: firm(0.9),
		givenHabits: likeNames, numberHabits: nextNumber,
	},
	{
		// Where nearly every row has a partner, the few that have none would otherwise be pressed to take their twins.
		// The class is as likely as a match in all but the given name, so that the priors decide between the two.
		name: loneTwins, standsIn: true,
		mechanism: mechanism.LoneTwins, needs: func(has traits) bool { return has.birth && has.name },
		rate:  belief{0.0015, 100},
		given: belief{0, 1}, middle: always, surname: always, suffix: always,
		parent: always, birth: always, sex: always, number: never, other: always,
		givenHabits: Distribution{compare.OtherSecond: 0.1}, numberHabits: nextNumber,
	},
	{
		name: housemates, mechanism: mechanism.Relatives,
		needs: func(has traits) bool { return has.name || has.household },
		rate:  belief{0.3, 100},
		given: never, middle: open(0.4), surname: open(0.8), suffix: never,
		parent: never, birth: never, sex: never, number: open(0.01), other: open(0.8),
		birthHabits: anyAge,
	},
	{
		name: namesakes, mechanism: mechanism.Relatives, needs: func(has traits) bool { return has.name },
		rate: belief{0.01, 5000}, mostRate: 0.035,
		given: always, middle: always, surname: always, suffix: never,
		parent: never, birth: never, sex: always, number: firm(0.01), other: open(0.8),
	},
	{
		// Files name the father where a village has several of one name, such as cousins called after a grandfather.
		name: "cousins", mechanism: mechanism.Relatives, needs: func(has traits) bool { return has.name && has.father },
		rate: belief{0.03, 100}, mostRate: 0.035,
		given: always, middle: always, surname: always, suffix: never,
		parent: never, birth: never, sex: always, number: never, other: open(0.8),
	},
	{
		// Borrowers have no number of their own, and so no row in a file of those who have.
		name: "borrowers of a number", standsIn: true,
		mechanism: mechanism.Borrowers, needs: func(has traits) bool { return has.number && has.name },
		rate:  belief{0.01, 300},
		given: never, middle: never, surname: open(0.5), suffix: never,
		parent: never, birth: never, sex: never, number: always, other: open(0.2),
	},
	{
		// Siblings, 2% of them twins, who are known by their birth dates alone. They may share any
		// other column, which is how a surname taken for a given name does no harm.
		name: "family", mechanism: mechanism.Family, needs: func(has traits) bool { return has.birth && !has.coded },
		rate:  belief{0.001, 100},
		given: open(0.5), middle: open(0.5), surname: open(0.5), suffix: firm(0.3),
		parent: open(0.9), birth: belief{0.02, fixed}, sex: never, number: open(0.5), other: open(0.8),
		birthHabits: closeInAge,
	},
	{
		// With no birth date and the surname first, siblings differ only in what is taken for a middle name.
		name: "family with other middle names", mechanism: mechanism.Family,
		needs: func(has traits) bool { return has.name && !has.birth },
		rate:  belief{0.001, 100},
		given: open(0.8), middle: never, surname: open(0.8), suffix: open(0.3),
		parent: open(0.9), birth: never, sex: open(0.2), number: open(0.1), other: open(0.8),
	},

	// The rest take whatever shape the pairs within a file give them. Each must differ
	// from a match in something, or it would take the file's repeats for look-alikes.
	{
		name: "namesakes", mechanism: mechanism.LookAlikes, needs: func(has traits) bool { return has.birth },
		rate:  belief{0.001, 100},
		given: open(0.8), middle: open(0.5), surname: open(0.8), suffix: open(0.3),
		parent: open(0.2), birth: never, sex: open(0.5), number: open(0.1), other: open(0.2),
		birthHabits: anyAge,
	},
	{
		name: "others with another given name", mechanism: mechanism.LookAlikes,
		needs: func(has traits) bool { return has.name },
		rate:  belief{0.001, 100},
		given: never, middle: open(0.3), surname: open(0.3), suffix: open(0.3),
		parent: open(0.3), birth: open(0.8), sex: open(0.5), number: open(0.1), other: open(0.4),
	},
	{
		name: "others with another surname", mechanism: mechanism.LookAlikes,
		needs: func(has traits) bool { return has.name },
		rate:  belief{0.001, 100},
		given: open(0.8), middle: open(0.5), surname: never, suffix: open(0.3),
		parent: open(0.5), birth: belief{0.02, fixed}, sex: open(0.2), number: open(0.3), other: open(0.5),
		birthHabits: anyAge,
	},
}

func traitsOf(features []compare.Feature) (has traits) {
	for _, f := range features {
		spec := f.Kind.Spec()
		has.name = has.name || f.Kind == kind.Name
		has.father = has.father || f.Paternal
		has.birth = has.birth || f.Kind == kind.BirthDate
		has.number = has.number || spec.Personal
		has.household = has.household || spec.Identifies && !spec.Personal && !f.Kind.IsName()
	}
	has.coded = !slices.ContainsFunc(features, func(f compare.Feature) bool { return f.Identifies() })
	return has
}

// learned reports whether only pairs within one file may shape the class.
func (p *classPrior) learned() bool { return p.mechanism == mechanism.LookAlikes }

// sharing returns the prior for one feature.
func (p *classPrior) sharing(f *compare.Feature) (Distribution, belief) {
	b, d := p.other, Distribution{}
	switch {
	case f.Aspect == compare.GivenName && f.Kind == kind.Name:
		b, d = p.given, p.givenHabits
	case f.Kind == kind.Name:
		b = [...]belief{compare.MiddleNames: p.middle, compare.Surname: p.surname, compare.Suffix: p.suffix}[f.Aspect]
	case f.Kind == kind.ParentName:
		b = p.parent
	case f.Aspect == compare.WholeDate:
		b, d = p.birth, p.birthHabits
	case f.Kind == kind.BirthDate:
		b = p.birth
	case f.Kind == kind.Event:
		b = never
	case f.Kind == kind.Sex:
		b = p.sex
	case f.Kind == kind.Amount:
		// Relatives may be close in a measurement, as twins are in weight, but each has their own.
		b, d = open(min(b.value, 0.2)), closeAmounts
	case f.Kind.Spec().Personal:
		b, d = p.number, p.numberHabits
	}
	switch {
	case f.Aspect == compare.Year && p.birthHabits != Distribution{}:
		d = nearYears
	case f.Aspect == compare.MiddleNames:
		d = someMiddleNames
	case f.Aspect == compare.Surname:
		d[compare.Moved] = 0.02
	case f.Kind == kind.Municipality || f.Kind == kind.Postcode:
		d[compare.SameArea] = 0.1
	}
	d[independent] = 1 - d.total()
	for level := range d {
		d[level] *= 1 - b.value
	}
	d[shared] = b.value
	return d, b
}

// These habits are open to every class. They start small, and grow if the pairs show them.
var (
	nearYears = Distribution{
		compare.OneAfter: 0.02, compare.OneBefore: 0.01, compare.TwoApart: 0.05, compare.FiveApart: 0.1,
		compare.TenApart: 0.1,
	}
	closeAmounts    = Distribution{compare.Similar: 0.1, compare.Faint: 0.1}
	someMiddleNames = Distribution{compare.Mixed: 0.05, compare.Fewer: 0.05, compare.Absent: 0.05}
)

// leaning returns how much likelier than strangers the people of a class are to
// reach a level when they do not share the value.
func leaning(class *Class, f *compare.Feature, level compare.Level) float32 {
	switch {
	case class.Name != namesakes:
	case f.Aspect == compare.Suffix && level != compare.Exact:
		return 200 // few men have a namesake father, but every Junior has
	case f.Aspect == compare.Suffix:
		return 0.1
	case f.Aspect == compare.WholeDate || f.Aspect == compare.Year:
		switch level {
		case compare.Different, compare.YearOther, compare.YearDigit, compare.YearTransposed:
		default:
			return 0.02 // a generation lies between them
		}
	}
	return 1
}
