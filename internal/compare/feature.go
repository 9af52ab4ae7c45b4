package compare

import (
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Aspect says which side of a field a feature looks at.
type Aspect uint8

// The aspects. A name has the first four, and a birth date the next four:
// WholeDate if both dates are whole, or else their parts.
const (
	GivenName Aspect = iota
	MiddleNames
	Surname
	Suffix
	WholeDate
	Year
	Month
	Day
	Value
)

// Feature is one piece of evidence about a pair.
type Feature struct {
	Field  int       `json:"Field"`
	Kind   kind.Kind `json:"Kind"`
	Aspect Aspect    `json:"Aspect"`
	// Paternal is true of the name of a father or a husband.
	Paternal bool `json:"Paternal,omitzero"`
	// Tolerance is the gap within which two amounts agree.
	Tolerance float64 `json:"Tolerance,omitzero"`
	// ListsChanges is true of a surname or a value whose changes the files mostly list as further values.
	ListsChanges bool `json:"ListsChanges,omitzero"`
	// Parent is the feature whose agreement makes strangers agree on this one,
	// or -1. Implied is the share of those strangers for whom it does.
	Parent  int     `json:"Parent"`
	Implied float32 `json:"Implied"`
	// GivenParent, if set, takes the place of Implied. It has the chance of each value given the parent's.
	GivenParent *frequency.Conditional `json:"GivenParent,omitempty"`
	// OwnCodes lists, for each of two files, the codes that the other hardly uses.
	OwnCodes [2][]uint64 `json:"OwnCodes,omitzero"`
	// Customs, if set, has the words of this part of a name that go with earlier words.
	Customs *frequency.Customs `json:"Customs,omitempty"`
	// ImpliedByName is the same share for each of the first three aspects of the person's name.
	ImpliedByName [3]float32 `json:"ImpliedByName"`
	// U is how often random pairs reach each level, and UWithParent
	// how often those do that agree on the parent.
	U           [Levels]float32 `json:"Chance"`
	UWithParent [Levels]float32 `json:"ChanceWithParent"`
	// Neighbours is, for the words of a name, how often a stranger has a rare near miss of each
	// level for a word of each shape. Where it is empty, U serves for all shapes.
	Neighbours [][nearLevels]float32 `json:"Neighbours,omitempty"`
	// BlanksCount is true of middle names if both files have enough of them to learn what
	// an empty cell says. Otherwise an empty cell in a column of middle names is missing.
	BlanksCount bool `json:"BlanksCount,omitempty"`
}

// Features lists the features of some fields, with their prior u.
func Features(fields []schema.Field) []Feature {
	var features []Feature
	for f, field := range fields {
		first, last := Value, Value
		switch field.Kind {
		case kind.Name:
			first, last = GivenName, Suffix
		case kind.ParentName:
			first, last = GivenName, Surname
		case kind.BirthDate:
			first, last = WholeDate, Day
		}
		for aspect := first; aspect <= last; aspect++ {
			feature := Feature{Field: f, Kind: field.Kind, Aspect: aspect, Parent: -1, U: priorU(field.Kind, aspect)}
			feature.Paternal = field.Paternal()
			feature.Tolerance = field.Tolerance
			feature.ListsChanges = field.ListsChanges && (aspect == Surname || aspect == Value)
			features = append(features, feature)
		}
	}
	return features
}

// Label names the feature for a reader.
func (f *Feature) Label(fields []schema.Field) string {
	return fields[f.Field].Name + [...]string{
		GivenName: ": given name", MiddleNames: ": middle names", Surname: ": surname", Suffix: ": suffix",
		Year: ": year", Month: ": month", Day: ": day", Value: "",
	}[f.Aspect]
}

// Identifies reports whether agreement on the feature points to a person or a
// household, as a birth date, a sex or a place does not.
func (f *Feature) Identifies() bool { return f.Kind.Spec().Identifies && f.Aspect != Suffix }

// priorU returns the u that is assumed where a file is too small to draw random pairs from.
func priorU(k kind.Kind, aspect Aspect) [Levels]float32 {
	switch {
	case k == kind.Event:
		return eventU
	case aspect == GivenName || aspect == Surname:
		return [Levels]float32{
			Exact: 0.003, OneEdit: 0.001, TwoEdits: 0.002, Part: 0.001, Similar: 0.006, Faint: 0.02,
			Different: 0.96,
		}
	case aspect == MiddleNames:
		return [Levels]float32{
			Exact: 0.005, OneEdit: 0.001, TwoEdits: 0.002, Part: 0.001, Neither: 0.25, Absent: 0.35,
			Different: 0.39,
		}
	case aspect == Suffix:
		return [Levels]float32{Exact: 0.01, Absent: 0.97, Different: 0.02}
	case aspect == WholeDate:
		return [Levels]float32{Similar: 0.01, Faint: 0.05, Different: 0.92}
	case aspect == Year:
		return [Levels]float32{Different: 0.7}
	case aspect != Value:
		return [Levels]float32{Different: 0.93}
	}
	return ByLevel(k.Spec().U)
}

// ByLevel lays out the priors of a kind of field by level.
func ByLevel(p kind.Levels) [Levels]float32 {
	return [Levels]float32{
		Exact: p.Exact, OneEdit: p.OneEdit, TwoEdits: p.TwoEdits, OtherNumber: p.OtherNumber, Part: p.Part,
		Similar: p.Similar, Faint: p.Faint, SameArea: p.SameArea, Different: p.Different,
	}
}
