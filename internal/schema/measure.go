package schema

import (
	"math"
	"slices"
	"strings"
)

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// bit turns a condition into a term of a score.
func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func (c *column) distance(other *column) int { return max(c.index-other.index, other.index-c.index) }

// fill returns the share of rows that have a value.
func (c *column) fill() float64 { return ratio(c.filled, len(c.cells)) }

// variety returns distinct values as a share of all values.
func (c *column) variety() float64 { return ratio(len(c.counts), c.filled) }

func (c *column) constant() bool { return c.filled >= enoughRows && len(c.counts) == 1 }

// even reports whether the values are spread about as evenly as months or days of birth are, and codes seldom.
func (c *column) even() bool { return c.information() > 0.9*c.fill()*math.Log2(float64(len(c.counts))) }

// share returns the share of the values that pass the test.
func share(values []string, test func(string) bool) float64 {
	passed := 0
	for _, value := range values {
		if test(value) {
			passed++
		}
	}
	return ratio(passed, len(values))
}

// mostly reports whether the values pass the test, typing errors aside.
func (c *column) mostly(test func(string) bool) bool {
	failed := 0
	for _, value := range c.values {
		if !test(value) {
			if failed++; 5*failed > len(c.values) {
				return false
			}
		}
	}
	return len(c.values) > 0
}

// allows reports whether the values leave room for what the header says.
func (c *column) allows(test func(string) bool) bool {
	return len(c.values) == 0 || share(c.values, test) >= 0.4
}

// meanWords returns the mean number of words in a value.
func (c *column) meanWords() float64 {
	total := 0
	for _, value := range c.values {
		total += 1 + strings.Count(value, " ")
	}
	return ratio(total, len(c.values))
}

// width returns the commonest length of a key, and the share that has it.
func (c *column) width() (length int, share float64) {
	var lengths [64]int
	for key, n := range c.counts {
		lengths[min(len(key), len(lengths)-1)] += n
	}
	top := slices.Max(lengths[:])
	return slices.Index(lengths[:], top), ratio(top, c.filled)
}

// information returns the entropy of the values, times the share filled.
func (c *column) information() float64 {
	bits := 0.0
	for _, key := range c.keys {
		if key != "" {
			bits += math.Log2(ratio(c.filled, c.counts[key]))
		}
	}
	return bits / float64(max(len(c.keys), 1))
}

// overlap returns how much two tallies have in common, from 0 to 1.
func overlap(a, b map[string]int) float64 {
	totalA, totalB, common := 0, 0, 0
	for _, n := range a {
		totalA += n
	}
	for _, n := range b {
		totalB += n
	}
	for key, n := range a {
		common += min(n*totalB, b[key]*totalA)
	}
	return ratio(common, totalA*totalB)
}

func tally[T comparable](values []T) map[T]int {
	counts := map[T]int{}
	for _, value := range values {
		counts[value]++
	}
	return counts
}

// together returns the share of the rows filled in both columns whose keys pass
// the test.
func together(a, b *column, test func(a, b string) bool) float64 {
	both, passed := 0, 0
	for r, key := range a.keys {
		if key != "" && b.keys[r] != "" {
			both++
			if test(key, b.keys[r]) {
				passed++
			}
		}
	}
	return ratio(passed, both)
}

// contains reports whether c usually spells out the other column's value.
func (c *column) contains(part *column) bool { return together(c, part, strings.Contains) > 0.6 }

// recodes reports whether each column can be told from the other.
func (c *column) recodes(other *column) bool {
	if c.filled < enoughRows || len(c.counts) != len(other.counts) || c.filled != other.filled {
		return false
	}
	// Any two columns of unique values map onto each other, so those must be equal.
	if c.variety() > 0.5 {
		return slices.Equal(c.keys, other.keys)
	}
	meaning := map[string]string{"": ""}
	for r, key := range c.keys {
		if known, ok := meaning[key]; ok && known != other.keys[r] {
			return false
		}
		meaning[key] = other.keys[r]
	}
	return true
}
