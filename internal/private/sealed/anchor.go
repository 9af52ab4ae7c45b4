package sealed

import (
	"math/bits"
	"slices"
)

// anchor is a conjunction of pieces, by their numbers.
type anchor []int

const (
	// maxAnchors is more than a record has slots, so that later anchors stand in for missing and common ones.
	maxAnchors = 64
	// imagined is how many true pairs the anchors are chosen for.
	imagined = 16384
	// An imagined pair is found only by an anchor that is worth its need, which lies between these.
	// The need stands for the size of the files, and for how common the person's values are.
	leastNeed, mostNeed = 12, 23
)

type pairSet [imagined / 64]uint64

func (s *pairSet) add(pair int) { s[pair/64] |= 1 << (pair % 64) }

// placedAtom is an atom of one field, with the imagined pairs that agree on it.
type placedAtom struct {
	atom
	field, piece int
	agrees       pairSet
}

// option is an anchor that might be chosen.
type option struct {
	atoms []*placedAtom
	worth int
	// gain is at least the number of pairs that it would add.
	gain int
}

// chooseAnchors ranks conjunctions by a greedy cover of imagined true pairs.
// It uses whole numbers only, so that every owner gets the same list.
func (l *Layout) chooseAnchors() (anchors []anchor) {
	atoms, satisfied := l.imagine()
	options := conjunctions(atoms)
	var found pairSet
	finds := func(o *option) pairSet {
		set := satisfied[min(o.worth, mostNeed)]
		for _, a := range o.atoms {
			for i := range set {
				set[i] &= a.agrees[i]
			}
		}
		return set
	}
	for len(anchors) < maxAnchors {
		best := &option{}
		for i := range options {
			o := &options[i]
			if o.gain <= best.gain { // gains only fall
				continue
			}
			o.gain = 0
			for i, word := range finds(o) {
				o.gain += bits.OnesCount64(word &^ found[i])
			}
			if o.gain > best.gain {
				best = o
			}
		}
		if best.gain == 0 {
			break
		}
		for i, word := range finds(best) {
			found[i] |= word
		}
		var chosen anchor
		for _, a := range best.atoms {
			chosen = append(chosen, a.piece)
		}
		anchors = append(anchors, chosen)
	}
	return anchors
}

// imagine returns the atoms, and for each worth the pairs whose need it meets.
func (l *Layout) imagine() (atoms []*placedAtom, satisfied *[mostNeed + 1]pairSet) {
	profiles, faults := make([]profile, len(l.Fields)), make([]uint16, len(l.Fields))
	for f, field := range l.Fields {
		profiles[f] = profileOf(field.Kind)
		for _, a := range profiles[f].atoms {
			atoms = append(atoms, &placedAtom{atom: a, field: f, piece: slices.Index(l.pieces, piece{f, a.view})})
		}
	}
	var state uint64
	draw := func(n uint64) uint64 {
		state = state*6364136223846793005 + 1442695040888963407
		return state >> 33 % n
	}
	satisfied = new([mostNeed + 1]pairSet)
	for pair := range imagined {
		for worth := leastNeed + draw(mostNeed-leastNeed+1); worth <= mostNeed; worth++ {
			satisfied[worth].add(pair)
		}
		for f, p := range profiles {
			rates, carelessness := p.rates, uint64(1+pair%4)
			if pair%7 == 0 && p.yearOnlyRates != nil {
				rates = p.yearOnlyRates
			}
			faults[f] = 0
			for fault, rate := range rates {
				if draw(1000) < rate*carelessness {
					faults[f] |= 1 << fault
				}
			}
		}
		for _, a := range atoms {
			has := func(fault int) bool { return faults[a.field]>>fault&1 != 0 }
			if !has(0) && !slices.ContainsFunc(a.faults, has) {
				a.agrees.add(pair)
			}
		}
	}
	return atoms, satisfied
}

// conjunctions lists the sets of atoms that could be anchors: the shorter first, and then in lexical order.
func conjunctions(atoms []*placedAtom) (options []option) {
	const mostAtoms, mostOptions = 5, 30_000
	personal := func(a *placedAtom) bool { return a.personal }
	anyPersonal := slices.ContainsFunc(atoms, personal)
	var extend func(chosen []*placedAtom, worth, from, size int)
	extend = func(chosen []*placedAtom, worth, from, size int) {
		if len(chosen) == size {
			if worth >= leastNeed && (!anyPersonal || slices.ContainsFunc(chosen, personal)) {
				options = append(options, option{slices.Clone(chosen), worth, imagined})
			}
			return
		}
		for i := from; i < len(atoms) && worth < mostNeed && len(options) < mostOptions; i++ {
			a := atoms[i]
			repeats := func(other *placedAtom) bool { return other.field == a.field && other.source&a.source != 0 }
			if !slices.ContainsFunc(chosen, repeats) {
				extend(append(chosen, a), worth+a.worth, i+1, size)
			}
		}
	}
	for size := 1; size <= mostAtoms; size++ {
		extend(nil, 0, 0, size)
	}
	return options
}
