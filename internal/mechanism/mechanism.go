// Package mechanism lists the parts of the model that can be switched off, so that
// tests and the ablation command can show what each is worth. The product switches none off.
package mechanism

// Mechanism is one part of the model. Its value says in words what it does.
type Mechanism string

// The mechanisms.
const (
	Relatives     Mechanism = "classes of relatives"
	Family        Mechanism = "a class of relatives that trusts no role"
	Borrowers     Mechanism = "borrowers of a number"
	LookAlikes    Mechanism = "look-alikes learned within each file"
	TwinLimit     Mechanism = "a limit on the rate of twins"
	Carelessness  Mechanism = "more wrong given names in a careless file"
	LoneTwins     Mechanism = "twins in place of a partner"
	Propensities  Mechanism = "a prior for each row"
	Tree          Mechanism = "a tree of dependence among coded columns"
	Recoding      Mechanism = "codes that belong to one file"
	GivenNamePin  Mechanism = "a fixed rate of wrong given names where nothing tells siblings apart"
	Customs       Mechanism = "words of a name that go together"
	Equivalents   Mechanism = "equivalent words learned from the files"
	SourcePairs   Mechanism = "errors and overlaps learned for each pair of sources"
	Competition   Mechanism = "competition among candidates"
	Repeats       Mechanism = "repeats"
	Wholes        Mechanism = "groups compared as wholes"
	Recalibration Mechanism = "doubtful weights recalibrated by the strangers seen"
	Crowds        Mechanism = "a higher prior for the repeats of a person with many rows"
)

var off Mechanism

// On reports whether the mechanism is in use.
func (m Mechanism) On() bool { return off != m }

// Without runs do with the mechanism switched off. No other job may run meanwhile.
func (m Mechanism) Without(do func()) {
	off = m
	defer func() { off = "" }()
	do()
}
