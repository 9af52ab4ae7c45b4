package model

import (
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/tune"
)

// Kin is a class of different people who look alike. Without these classes,
// training would learn "same family" in place of "same person".
type Kin uint8

// The classes.
const (
	Siblings Kin = iota
	Twins
	Housemates // spouses, or a parent and a child
	Namesakes  // a father and a son of one name
	Kins
)

func (k Kin) String() string {
	return [...]string{"siblings", "twins", "spouses or housemates", "father and son"}[k]
}

// priorRates and mostRates are how many such relatives a row has in the other
// file: as guessed, and at the very most. The limits keep a class from
// swallowing true matches that have one bad field.
var (
	priorRates = [Kins]float64{Siblings: 0.3, Twins: 0.02, Housemates: 0.3, Namesakes: 0.01}
	mostRates  = [Kins]float64{Siblings: 4, Twins: tune.F("twins", 0.03), Housemates: 4, Namesakes: tune.F("namesakes", 0.03)}
)

// sharing returns the chance that such relatives truly have the same value, and
// whether training may learn otherwise. What belongs to a person alone is held
// fixed, since it is all that tells the classes from a match.
func sharing(kin Kin, f *compare.Feature) (share float32, learned bool) {
	const byMistake = 0.005
	children := kin == Siblings || kin == Twins
	switch f.Kind {
	case schema.Name:
		switch {
		case f.Aspect == compare.Suffix:
			return 0, false
		case kin == Namesakes:
			return 1, false
		case f.Aspect == compare.GivenName:
			return 0, false
		case f.Aspect == compare.MiddleNames:
			return 0.4, true
		}
		return 0.8, true
	case schema.ParentName:
		if children {
			return 1, false
		}
		return 0, false
	case schema.BirthDate:
		if kin == Twins {
			return 1, false
		}
		return 0, false
	case schema.Sex:
		if kin == Namesakes {
			return 1, false
		}
		return 0, false
	case schema.Number:
		return byMistake, false
	case schema.Category, schema.Text, schema.Contact:
		return 0.6, true
	}
	return 0.8, true
}

// leaning returns how much likelier than strangers such relatives are to reach
// a level when they do not share the value.
func leaning(kin Kin, f *compare.Feature, level compare.Level) float32 {
	switch {
	case kin == Twins && f.Kind == schema.Name && f.Aspect == compare.GivenName && level == compare.Lookalike:
		return 10
	case kin == Twins && f.Kind == schema.Number && level == compare.OneEdit:
		return 1000 // numbers issued one after the other
	case kin == Namesakes && f.Aspect == compare.Suffix && level != compare.Exact:
		return 10
	case kin == Namesakes && f.Aspect == compare.Suffix:
		return 0.1
	case kin == Namesakes && f.Kind == schema.BirthDate && f.Aspect <= compare.Year:
		if level == compare.Different || level == compare.YearOther || level == compare.YearDigit || level == compare.YearTransposed {
			return 1
		}
		return 0.02
	}
	return 1
}
