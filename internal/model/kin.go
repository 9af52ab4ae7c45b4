package model

import (
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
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

// priorRates is how many such relatives a row is guessed to have in the other
// file. leastRates keeps training from forgetting that they exist, and
// mostRates keeps a class from swallowing true matches that have one bad field.
var (
	priorRates = [Kins]float64{Siblings: 0.3, Twins: 0.02, Housemates: 0.3, Namesakes: 0.01}
	leastRates = [Kins]float64{Siblings: 0.005, Twins: 0.0005, Housemates: 0.005, Namesakes: 0.004}
	mostRates  = [Kins]float64{Siblings: 4, Twins: 0.03, Housemates: 4, Namesakes: 0.03}
)

// sharing returns the chance that such relatives truly have the same value, and
// whether training may learn otherwise. What belongs to a person alone is held
// fixed, since it is all that tells the classes from a match.
func sharing(kin Kin, f *compare.Feature) (share float32, learned bool) {
	const byMistake = 0.01
	children := kin == Siblings || kin == Twins
	switch f.Kind {
	case kind.Name:
		switch {
		case f.Aspect == compare.Suffix && children:
			return 0.3, false // FILHO and NETO are also handed down as surnames
		case f.Aspect == compare.Suffix:
			return 0, false
		case kin == Namesakes:
			return 1, false
		case f.Aspect == compare.GivenName:
			return 0, false
		case f.Aspect == compare.MiddleNames && kin == Twins:
			return 0.7, true
		case f.Aspect == compare.MiddleNames:
			return 0.4, true
		}
	case kind.ParentName:
		if children {
			return 1, false
		}
		return 0, false
	case kind.BirthDate:
		if kin == Twins {
			return 1, false
		}
		return 0, false
	case kind.Sex:
		if kin == Namesakes {
			return 1, false
		}
		return 0, false
	case kind.Number:
		return byMistake, kin == Housemates // some borrow a relative's number
	}
	if kin == Twins {
		return 0.9, false
	}
	return 0.8, true
}

// habit returns how often such relatives reach a level by the custom of their
// family, whatever the frequency of the values.
func habit(kin Kin, f *compare.Feature, level compare.Level) float32 {
	if f.Kind != kind.Name || f.Aspect != compare.GivenName || kin > Twins {
		return 0
	}
	return [...]Distribution{
		Siblings: {compare.OtherSecond: 0.02, compare.Lookalike: 0.01, compare.Similar: 0.01, compare.Faint: 0.02},
		Twins:    {compare.OtherSecond: 0.08, compare.Lookalike: 0.08, compare.TwoEdits: 0.02, compare.Similar: 0.08, compare.Faint: 0.08},
	}[kin][level]
}

// leaning returns how much likelier than strangers such relatives are to reach
// a level when they do not share the value.
func leaning(kin Kin, f *compare.Feature, level compare.Level) float32 {
	switch {
	case kin == Twins && f.Kind.Spec().Personal && level == compare.OneEdit:
		return 1000 // numbers issued one after the other
	case kin == Namesakes && f.Aspect == compare.Suffix && level != compare.Exact:
		return 200 // few men have a namesake father, but every Junior has
	case kin == Namesakes && f.Aspect == compare.Suffix:
		return 0.1
	case kin == Namesakes && f.Kind == kind.BirthDate && f.Aspect <= compare.Year:
		if level == compare.Different || level == compare.YearOther || level == compare.YearDigit || level == compare.YearTransposed {
			return 1
		}
		return 0.02
	}
	return 1
}
