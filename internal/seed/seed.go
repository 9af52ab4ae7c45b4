// Package seed finds seed pairs, which are rows that are nearly surely one person's, and measures agreement on them.
// It knows nothing of what a column means: a value is a hash, and zero is a missing one.
package seed

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// Column has a value for each row of a sample. The rows must be in no meaningful order.
type Column []uint64

// Match is a column of each sample, which may hold the same thing. Within one sample, both are the same.
type Match [2]Column

// Pair is a row of each sample.
type Pair [2]int

// Key is a combination of values that few people share.
type Key []Match

// Hash returns the value that stands for a text.
func Hash[Text string | []byte](text Text) uint64 {
	if len(text) == 0 {
		return 0
	}
	const prime = 1099511628211
	var hash uint64
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * prime
	}
	return format.Mix(hash) | 1
}

// Pairs returns the rows that agree on the key with each other and with no third row.
func (k Key) Pairs(within bool) []Pair { return k.pairs(within, 0) }

// Chance returns how many pairs the key gives once its last column is moved to other people's rows.
func (k Key) Chance(within bool) int { return len(k.pairs(within, 1)) }

func (k Key) pairs(within bool, shift int) (pairs []Pair) {
	type group struct {
		rows   Pair
		counts [2]int32
	}
	groups, places := []group{}, make(map[uint64]int32, len(k[0][0]))
	for side := range 2 {
		if within && side == 1 {
			break
		}
		for row := range k[0][side] {
			value := k.value(side, row, shift*(1+side))
			place, seen := places[value]
			if value == 0 || !seen && side == 1 {
				continue
			}
			if !seen {
				place = int32(len(groups))
				places[value], groups = place, append(groups, group{})
			}
			slot := side
			if within && seen {
				slot = 1
			}
			groups[place].rows[slot] = row
			groups[place].counts[slot]++
		}
	}
	for _, g := range groups {
		if g.counts == [2]int32{1, 1} {
			pairs = append(pairs, g.rows)
		}
	}
	return pairs
}

func (k Key) value(side, row, shift int) (hash uint64) {
	for i, match := range k {
		column := match[side]
		if i == len(k)-1 {
			row = (row + shift) % len(column)
		}
		if column[row] == 0 {
			return 0
		}
		hash = format.Mix(hash+column[row]) | 1
	}
	return hash
}

// Distinct returns the column's different values, in order.
func (c Column) Distinct() Column {
	values := slices.Compact(slices.Sorted(slices.Values(c)))
	return slices.DeleteFunc(values, func(value uint64) bool { return value == 0 })
}

// Shared counts the values that two results of [Column.Distinct] have in common.
func Shared(a, b Column) (shared int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return shared
}
