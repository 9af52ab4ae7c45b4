// Package kind describes each kind of field in one table: how it is cleaned
// and compared, what is assumed of it before training, and how it is encoded.
//
// Other packages ask a kind's [Spec] what to do. So a new kind needs an entry in
// kinds.go and, if it is to be found without a config, a rule in package schema.
package kind

import "fmt"

// Kind says what a field holds.
type Kind uint8

// Spec is all that is known of a kind of field.
type Spec struct {
	// Label is the kind in words, and Role the word that a config has for it.
	// Names and birth dates have several roles, which package schema lists.
	Label, Role string

	Cleaning   Cleaning
	Comparator Comparator

	// Identifies is true if agreement points to a person or a household, as a birth date, a sex or a place does not.
	Identifies bool
	// Personal is true of a value that is issued to one person, so that relatives do not share it.
	Personal bool
	// Heaps is true if a value that very many people have must be a placeholder. One city may fairly dominate a file.
	Heaps bool
	// Single is true if a person has one, so that the kind alone says which columns correspond.
	Single bool
	// Generic is true of the kinds that say nothing of what a column means.
	Generic bool

	// Collision is the prior probability that two strangers have the same value.
	Collision float64
	// M and U are the prior probabilities of each level of agreement, for one person and for strangers.
	// Names and dates are compared in parts, whose priors are in packages model and compare.
	M, U Levels

	Encoding Encoding
}

// Cleaning says how cells become a value.
type Cleaning uint8

// The ways of cleaning.
const (
	// AsText keeps letters and digits, less leading zeros.
	AsText Cleaning = iota
	// AsIdentifier also drops what a clerk types to get past the field, such as 999999.
	AsIdentifier
	AsName
	AsDate
	AsSex
	AsMunicipality
	AsAddress
	// AsEvent keeps the year of an event, and its place in the order of events.
	AsEvent
	AsAmount
	// AsDay writes a whole date as eight digits.
	AsDay
)

// Comparator says how two values are compared.
type Comparator uint8

// The comparators.
const (
	// Equality knows only the same value and another.
	Equality Comparator = iota
	// Names compares word by word.
	Names
	// Dates knows the slips that clerks make in dates.
	Dates
	// Areas knows codes whose first two characters name a larger area.
	Areas
	// Codes counts edits, and knows codes that begin alike.
	Codes
	// Texts counts edits and shared pairs of letters.
	Texts
	// Addresses is Texts, and knows another house in the same street.
	Addresses
	// Events knows how long after an event in one file one in the other came.
	Events
	// Amounts knows numbers that lie within a tolerance.
	Amounts
)

// Levels has a probability for each level of agreement that a whole value can reach.
type Levels struct {
	Exact, OneEdit, TwoEdits, OtherNumber, Part, Similar, Faint, SameArea, Different float32
}

// Encoding is what owners who encode their files apart must share. A change parts new files from old ones.
type Encoding struct {
	// CLKWeight is the field's share of the bits of a CLK.
	CLKWeight int
	// WholeBits, FrontBits and BackBits are the nominal rarities of a value and its halves in the
	// anchors of a sealed file. Zero means that no anchor uses that piece.
	WholeBits, FrontBits, BackBits int
}

// Valid reports whether a kind that was read from a file is a known one.
func (k Kind) Valid() bool { return int(k) < len(specs) }

// Spec returns what is known of a valid kind.
func (k Kind) Spec() *Spec { return &specs[k] }

// IsName reports whether the field holds somebody's name.
func (k Kind) IsName() bool { return k == Name || k == ParentName }

// String returns the kind in words.
func (k Kind) String() string {
	if !k.Valid() {
		return fmt.Sprintf("kind %d", k)
	}
	return specs[k].Label
}

// All yields every kind.
func All(yield func(Kind) bool) {
	for k := range specs {
		if !yield(Kind(k)) {
			return
		}
	}
}
