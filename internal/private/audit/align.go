package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"
)

// ranking orders the distinct values of some rows by their frequency.
type ranking struct {
	values    []uint64 // by row
	frequency map[uint64]int
	// places holds, for a frequency, the ranks for which its values tie.
	places map[int]span
}

type span struct{ lo, hi int }

func rank(values []uint64) ranking {
	r, tied := ranking{values, map[uint64]int{}, map[int]span{}}, map[int]int{}
	for _, value := range values {
		r.frequency[value]++
	}
	for _, n := range r.frequency {
		tied[n]++
	}
	next := 0
	for _, n := range slices.Backward(slices.Sorted(maps.Keys(tied))) {
		r.places[n] = span{next, next + tied[n]}
		next += tied[n]
	}
	return r
}

// alignment is what an attacker gains who gives each repeated encoding the value of the same rank.
type alignment struct {
	// rows is the mean over all ways to break the ties, and untied counts those that depend on none.
	rows   float64
	untied int
	labels []string
}

// align takes the value 0 for a blank, which reveals nobody.
func align(encodings, values ranking) (a alignment) {
	for row, value := range values.values {
		if n := encodings.frequency[encodings.values[row]]; n > 1 && value != 0 {
			x, y := encodings.places[n], values.places[values.frequency[value]]
			chance := float64(max(min(x.hi, y.hi)-max(x.lo, y.lo), 0)) / float64(x.hi-x.lo) / float64(y.hi-y.lo)
			a.rows += chance
			a.untied += int(chance)
		}
	}
	return a
}

// bestAlignment stands for an attacker who knows which parts were encoded. It tries the likely choices.
func bestAlignment(encodings ranking, parts []part) (best alignment) {
	for _, choice := range likelyChoices(encodings, parts) {
		values, labels := make([]uint64, len(encodings.values)), []string(nil)
		for p, part := range choice {
			labels = append(labels, part.label)
			for row := range values {
				if text := part.text(row); text != "" {
					values[row] = xxh3.HashStringSeed(text, values[row]+uint64(p))
				}
			}
		}
		if a := align(encodings, rank(values)); a.rows > best.rows {
			best = alignment{a.rows, a.untied, labels}
		}
	}
	return best
}

// likelyChoices takes the parts in which rows with one encoding mostly agree. It returns
// those of each field, and then the one that agrees most, the two that do, and so on.
func likelyChoices(encodings ranking, parts []part) (choices [][]part) {
	agreements, pairs, previous := map[string]int{}, 0, map[uint64]int{}
	for row, encoding := range encodings.values {
		if other, seen := previous[encoding]; seen {
			pairs++
			for _, p := range parts {
				if p.text(row) == p.text(other) {
					agreements[p.label]++
				}
			}
		}
		if encodings.frequency[encoding] > 1 {
			previous[encoding] = row
		}
	}
	parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return 2*agreements[p.label] <= pairs })
	for i, p := range parts {
		if i == 0 || p.field != parts[i-1].field {
			choices = append(choices, nil)
		}
		choices[len(choices)-1] = append(choices[len(choices)-1], p)
	}
	slices.SortStableFunc(parts, func(x, y part) int { return cmp.Compare(agreements[y.label], agreements[x.label]) })
	for i := range parts {
		choices = append(choices, parts[:i+1])
	}
	return choices
}
