package sealed

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
)

// atom is a piece that anchors may use.
type atom struct {
	view view
	// worth is its nominal rarity in bits.
	worth int
	// Two rows of one person differ in it if they have any of these faults, or fault 0: that the field is missing.
	faults []int
	// Atoms of one field repeat each other if they have a bit of source in common.
	source uint8
	// personal is true if siblings do not share it.
	personal bool
}

// profile says how two rows of one person differ in a kind of field, and what anchors may take from it.
type profile struct {
	// rates says how often in 1,000 they have each fault.
	rates []uint64
	// yearOnlyRates, if set, holds where a file has no birthdays.
	yearOnlyRates []uint64
	atoms         []atom
}

var (
	// The given name is wrong at its start (1), inside (2) or at its end (3), or is an initial (4). The second word
	// differs (5). The surname is wrong at its start (6) or its end (7), or is another (8). The two are swapped (9).
	// There is no middle name to agree on (10).
	nameProfile = profile{
		rates: []uint64{5, 20, 30, 40, 20, 150, 30, 50, 90, 10, 400},
		atoms: []atom{
			{initial, 3, []int{1, 9}, 1, true},
			{given, 7, []int{1, 2, 3, 4, 9}, 1, true},
			{givenHead, 4, []int{1, 4, 9}, 1, true},
			{givenBack, 5, []int{2, 3, 4, 9}, 1, true},
			{surname, 7, []int{6, 7, 8, 9}, 2, false},
			{surnameHead, 4, []int{6, 8, 9}, 2, false},
			{surnameBack, 6, []int{7, 8, 9}, 2, false},
			{second, 6, []int{5, 9}, 2, false},
			{bothNames, 14, []int{1, 2, 3, 4, 6, 7, 8}, 3, true},
			{middleInitial, 3, []int{10}, 4, false},
		},
	}
	// The given name is wrong at its start (1) or later (2). The second word differs (3), or the surname (4).
	parentProfile = profile{
		rates: []uint64{150, 30, 80, 170, 170},
		atoms: []atom{
			{given, 7, []int{1, 2}, 1, false},
			{givenHead, 4, []int{1}, 1, false},
			{second, 3, []int{3}, 2, false},
			{surname, 3, []int{4}, 2, false},
		},
	}
	// The year is a little off, within both spans (1), the late one (2) or the early one (3), or is far off (4).
	// The month is wrong (5), or the day (6), or they are swapped (7) or absent (8).
	dateProfile = profile{
		rates:         []uint64{40, 15, 5, 5, 25, 25, 40, 20, 0},
		yearOnlyRates: []uint64{40, 250, 100, 100, 40, 0, 0, 0, 1000},
		atoms: []atom{
			{year, 6, []int{1, 2, 3, 4}, 1, true},
			{earlySpan, 4, []int{2, 4}, 1, true},
			{lateSpan, 4, []int{3, 4}, 1, true},
			{month, 3, []int{5, 7, 8}, 2, true},
			{day, 5, []int{6, 7, 8}, 4, true},
			{birthday, 8, []int{5, 6, 8}, 6, true},
		},
	}
)

func profileOf(k kind.Kind) profile {
	spec := k.Spec()
	switch {
	case k == kind.Name:
		return nameProfile
	case spec.Comparator == kind.Names:
		return parentProfile
	case spec.Comparator == kind.Dates:
		return dateProfile
	}
	// The value is wrong in its front (1) or its back (2), or is another (3).
	p := profile{rates: []uint64{100, 60, 60, 120}}
	switch {
	case spec.Personal:
		p.rates = []uint64{60, 40, 40, 30}
	case spec.Comparator == kind.Areas, spec.Comparator == kind.Equality: // picked from a list, and never mistyped
		p.rates = []uint64{60, 0, 0, 150}
	}
	p.atoms = slices.DeleteFunc([]atom{
		{whole, spec.Encoding.WholeBits, []int{1, 2, 3}, 3, spec.Personal},
		{front, spec.Encoding.FrontBits, []int{1, 3}, 3, spec.Personal},
		{back, spec.Encoding.BackBits, []int{2, 3}, 3, spec.Personal},
	}, func(a atom) bool { return a.worth == 0 })
	return p
}
