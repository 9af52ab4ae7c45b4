package sealed

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
)

// piece is a way of taking a short value from a field.
type piece uint8

const (
	givenSound piece = iota
	givenHead
	secondSound
	surnameSound
	surnameHead
	year
	birthday
	month
	day
	whole
	front
	back
)

var pieceNames = [...]string{"given", "given-head", "second", "surname", "surname-head", "year", "birthday", "month", "day", "whole", "front", "back"}

// atom is one piece of one field.
type atom struct {
	field int
	piece piece
	// worth is its nominal rarity in bits.
	worth int
	// Two rows of one person differ in it if they have any of the faults in this mask.
	faults uint8
	// personal is true if siblings do not share it.
	personal bool
}

// anchor is a conjunction of atoms, by their numbers.
type anchor []int

// faultRates gives, for each kind of field, how often in 1,000 two rows of one
// person have each fault. The first fault is always that the field is missing.
func faultRates(k kind.Kind) []uint64 {
	switch spec := k.Spec(); {
	case k == kind.Name: // given: head, rest; second word; surname: head, rest
		return []uint64{5, 30, 80, 150, 130, 60}
	case spec.Comparator == kind.Names:
		return []uint64{120, 35, 100, 170, 200, 70}
	case spec.Comparator == kind.Dates: // year, month, day, month and day swapped
		return []uint64{40, 50, 25, 45, 25}
	case spec.Personal: // front, back, all
		return []uint64{40, 40, 40, 30}
	case isCode(spec):
		return []uint64{20, 170}
	}
	return []uint64{60, 80, 100, 100}
}

// isCode reports whether a field's values are picked from a list, and so are never mistyped. No anchor uses the sex.
func isCode(spec *kind.Spec) bool {
	return spec.Encoding.WholeBits > 0 && (spec.Comparator == kind.Areas || spec.Comparator == kind.Equality)
}

func atomsOf(fields []Field) (atoms []atom) {
	for f, field := range fields {
		add := func(piece piece, worth int, faults uint8, personal bool) {
			if worth > 0 {
				atoms = append(atoms, atom{f, piece, worth, faults<<1 | 1, personal})
			}
		}
		switch own, spec := field.Kind == kind.Name, field.Kind.Spec(); {
		case spec.Comparator == kind.Names:
			add(givenSound, 7, 0b11, own)
			add(givenHead, 4, 0b1, own)
			if own {
				add(secondSound, 5, 0b100, false)
				add(surnameSound, 6, 0b11000, false)
				add(surnameHead, 4, 0b1000, false)
			} else {
				add(secondSound, 3, 0b100, false)
			}
		case spec.Comparator == kind.Dates:
			add(year, 6, 0b1, true)
			add(birthday, 8, 0b110, true)
			add(month, 3, 0b1010, false)
			add(day, 5, 0b1100, true)
		case isCode(spec):
			add(whole, spec.Encoding.WholeBits, 0b1, false)
		default:
			add(whole, spec.Encoding.WholeBits, 0b111, spec.Personal)
			add(front, spec.Encoding.FrontBits, 0b101, spec.Personal)
			add(back, spec.Encoding.BackBits, 0b110, spec.Personal)
		}
	}
	return atoms
}

// imagined is how many true pairs the anchors are chosen for.
const imagined = 8192

type pairSet [imagined / 64]uint64

// chooseAnchors returns the conjunctions that between them find most imagined
// true pairs. It uses whole numbers only, so that every owner gets the same list.
func chooseAnchors(fields []Field) (anchors []anchor) {
	atoms := atomsOf(fields)
	agrees := imagineAgreement(fields, atoms)
	var found pairSet
	// Where few fields leave slots over, commoner conjunctions take them.
	for _, need := range [...]int{20, 17, 12} {
		if len(anchors) < maxAnchors {
			anchors = cover(anchors, conjunctions(atoms, need), agrees, &found)
		}
	}
	return anchors
}

func cover(anchors, options []anchor, agrees []pairSet, found *pairSet) []anchor {
	finds := make([]pairSet, len(options))
	for o, option := range options {
		finds[o] = agrees[option[0]]
		for _, a := range option[1:] {
			for i := range finds[o] {
				finds[o][i] &= agrees[a][i]
			}
		}
	}
	for len(anchors) < maxAnchors {
		best, bestGain := 0, 0
		for o := range finds {
			gain := 0
			for i, word := range &finds[o] {
				gain += bits.OnesCount64(word &^ found[i])
			}
			if gain > bestGain {
				best, bestGain = o, gain
			}
		}
		if bestGain == 0 {
			break
		}
		anchors = append(anchors, options[best])
		for i := range found {
			found[i] |= finds[best][i]
		}
	}
	return anchors
}

func imagineAgreement(fields []Field, atoms []atom) []pairSet {
	agrees, faults := make([]pairSet, len(atoms)), make([]uint8, len(fields))
	var state uint64
	for pair := range imagined {
		for f, field := range fields {
			faults[f] = 0
			for fault, rate := range faultRates(field.Kind) {
				if state = state*6364136223846793005 + 1442695040888963407; state>>33%1000 < rate*uint64(1+pair%2) { // every other clerk is careless
					faults[f] |= 1 << fault
				}
			}
		}
		for a, atom := range atoms {
			if faults[atom.field]&atom.faults == 0 {
				agrees[a][pair/64] |= 1 << (pair % 64)
			}
		}
	}
	return agrees
}

// conjunctions lists, in lexical order, the sets of atoms that just reach a need.
func conjunctions(atoms []atom, need int) (options []anchor) {
	const mostAtoms, mostOptions = 5, 50_000
	anyPersonal := slices.ContainsFunc(atoms, func(a atom) bool { return a.personal })
	var extend func(chosen anchor, worth, from int, personal bool)
	extend = func(chosen anchor, worth, from int, personal bool) {
		if worth >= need && (personal || !anyPersonal) {
			options = append(options, slices.Clone(chosen))
			return
		}
		for a := from; a < len(atoms) && len(chosen) < mostAtoms && len(options) < mostOptions; a++ {
			if !slices.ContainsFunc(chosen, func(other int) bool { return overlap(atoms[a], atoms[other]) }) {
				extend(append(chosen, a), worth+atoms[a].worth, a+1, personal || atoms[a].personal)
			}
		}
	}
	extend(nil, 0, 0, false)
	return options
}

// overlap reports whether two atoms repeat each other. The second word of a short name is its surname.
func overlap(x, y atom) bool {
	isLater := func(a atom) bool { return a.piece >= secondSound && a.piece <= surnameHead }
	return x.field == y.field && (x.faults&y.faults > 1 || isLater(x) && isLater(y))
}

// Anchors describes the anchors.
func (l *Layout) Anchors() (descriptions []string) {
	atoms := atomsOf(l.Fields)
	for _, anchor := range l.anchors {
		var words []string
		for _, a := range anchor {
			words = append(words, l.Fields[atoms[a].field].Name+"."+pieceNames[atoms[a].piece])
		}
		descriptions = append(descriptions, strings.Join(words, " + "))
	}
	return descriptions
}
