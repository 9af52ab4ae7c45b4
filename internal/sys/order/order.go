// Package order sorts large arrays in linear time.
package order

import (
	"cmp"
	"iter"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// ByHighHalf sorts entries by their upper 32 bits, keeping equal ones in order.
// It returns either its argument or a new slice, and may overwrite the argument.
func ByHighHalf(space *memory.Space, entries []uint64) []uint64 {
	if len(entries) < 1<<10 {
		slices.SortStableFunc(entries, func(x, y uint64) int { return cmp.Compare(x>>32, y>>32) })
		return entries
	}
	const digitBits, digits = 11, 3
	var counts [digits][1 << digitBits]int
	for _, entry := range entries {
		for digit := range digits {
			counts[digit][entry>>(32+digit*digitBits)%(1<<digitBits)]++
		}
	}
	spare := memory.Make[uint64](space, len(entries))
	for digit := range digits {
		next, total := &counts[digit], 0
		for value, count := range next {
			next[value], total = total, total+count
		}
		shift := uint(32+digit*digitBits) & 63
		for _, entry := range entries {
			at := &next[entry>>shift%(1<<digitBits)]
			spare[*at] = entry
			*at++
		}
		entries, spare = spare, entries
	}
	return entries
}

// Runs yields the stretches of sorted entries that have more than one with the same upper half.
func Runs(sorted []uint64) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		for start, end := 0, 1; end <= len(sorted); end++ {
			if end == len(sorted) || sorted[end]>>32 != sorted[start]>>32 {
				if end-start > 1 && !yield(sorted[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// Distinct finishes the sorting of entries that are in order by their upper halves, and drops repeats.
func Distinct(sorted []uint64) []uint64 {
	for run := range Runs(sorted) {
		slices.Sort(run)
	}
	return slices.Compact(sorted)
}
