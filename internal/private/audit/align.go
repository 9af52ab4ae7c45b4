package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/order"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/zeebo/xxh3"
)

// ranking orders the distinct values of some rows by their frequency.
type ranking struct {
	// values and frequency are by row.
	values    []uint64
	frequency []int32
	// places holds, for a frequency, the range of ranks that its values share.
	places map[int32]span
}

type span struct{ lo, hi int }

func rank(values []uint64) ranking {
	r, tied := ranking{values, make([]int32, len(values)), map[int32]span{}}, map[int32]int{}
	entries := make([]uint64, len(values))
	for row, value := range values {
		entries[row], r.frequency[row] = value>>32<<32|uint64(row), 1
	}
	tied[1] = len(values)
	byValue := func(x, y uint64) int { return cmp.Compare(values[uint32(x)], values[uint32(y)]) }
	for run := range order.Runs(order.ByHighHalf(nil, entries)) {
		slices.SortFunc(run, byValue)
		for len(run) > 0 {
			n := 1
			for n < len(run) && byValue(run[0], run[n]) == 0 {
				n++
			}
			for _, entry := range run[:n] {
				r.frequency[uint32(entry)] = int32(n)
			}
			tied[1] -= n
			tied[int32(n)]++
			run = run[n:]
		}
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
		if n := encodings.frequency[row]; n > 1 && value != 0 {
			x, y := encodings.places[n], values.places[values.frequency[row]]
			chance := float64(max(min(x.hi, y.hi)-max(x.lo, y.lo), 0)) / float64(x.hi-x.lo) / float64(y.hi-y.lo)
			a.rows += chance
			a.untied += int(chance)
		}
	}
	return a
}

// bestAlignment stands for an attacker who knows which parts were encoded. It tries the likely choices.
func bestAlignment(pool parallel.Pool, encodings ranking, parts []part) (best alignment, err error) {
	choices, rows := likelyChoices(encodings, parts), len(encodings.values)
	hashes := map[string][]uint64{}
	for _, p := range slices.Concat(choices...) {
		if hashes[p.label] == nil {
			if hashes[p.label], err = p.hashes(pool, rows); err != nil {
				return best, err
			}
		}
	}
	alignments := make([]alignment, len(choices))
	// Each choice takes memory for every row, so only a few are tried at once.
	pool.Workers = min(pool.Workers, 4)
	err = pool.Each(len(choices), func(_, c int) {
		values, labels := make([]uint64, rows), []string(nil)
		for _, p := range choices[c] {
			labels = append(labels, p.label)
			for row, hash := range hashes[p.label] {
				// Multiplying by an odd factor keeps the parts distinct, and leaves a row of blanks at 0.
				values[row] = values[row]*0x9e3779b97f4a7c15 + hash
			}
		}
		alignments[c] = align(encodings, rank(values))
		alignments[c].labels = labels
	})
	for _, a := range alignments {
		if a.rows > best.rows {
			best = a
		}
	}
	return best, err
}

// hashes returns the hash of each row's text, or 0 for a blank.
func (p part) hashes(pool parallel.Pool, rows int) ([]uint64, error) {
	hashes := make([]uint64, rows)
	return hashes, pool.Ranges(rows, 8192, func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			if text := p.text(row); text != "" {
				hashes[row] = xxh3.HashString(text)
			}
		}
	})
}

// likelyChoices takes the parts in which rows with one encoding mostly agree. It returns
// those of each field, and then the one that agrees most, the two that do, and so on.
func likelyChoices(encodings ranking, parts []part) (choices [][]part) {
	agreements, pairs, previous := map[string]int{}, 0, map[uint64]int{}
	for row, encoding := range encodings.values {
		if encodings.frequency[row] == 1 {
			continue
		}
		if other, seen := previous[encoding]; seen {
			pairs++
			for _, p := range parts {
				if p.text(row) == p.text(other) {
					agreements[p.label]++
				}
			}
		}
		previous[encoding] = row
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
