package schema

import (
	"math"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/text"
)

const (
	// enoughRows is the fewest values from which to conclude that something
	// never happens in a column.
	enoughRows = 50
	// someRows is the fewest values that can overrule a header.
	someRows = 10
	// mostRows is how many rows of a sample are looked at.
	mostRows = 1000
	// probeRows is how many values a costly test looks at.
	probeRows = 200
)

// column is a Column while it is being worked out.
type column struct {
	Column
	header
	index   int
	setting Setting // what the config says of it
	vague   bool    // its role is only a guess from its values

	cells  []string       // by row; "" where missing
	keys   []string       // the cells as text.Key gives them
	values []string       // up to probeRows cells that are not missing
	counts map[string]int // by key
	filled int
}

// file is the columns of one sample.
type file struct {
	path    string
	columns []*column
}

func newFile(sample Sample, missing []string) *file {
	absent := map[string]bool{}
	for _, word := range missing {
		absent[text.Key(word)] = true
	}
	rows := spread(sample.Rows, mostRows)
	f := &file{path: sample.Path}
	for i, name := range sample.Header {
		c := &column{
			Column: Column{Header: name},
			header: readHeader(name),
			index:  i,
			cells:  make([]string, len(rows)),
			keys:   make([]string, len(rows)),
			counts: map[string]int{},
		}
		for r, row := range rows {
			if i >= len(row) {
				continue
			}
			if key := text.Key(row[i]); !absent[key] && !text.IsPlaceholder([]byte(key)) {
				c.cells[r], c.keys[r] = strings.TrimSpace(row[i]), key
				c.counts[key]++
				c.filled++
			}
		}
		c.values = spread(slices.DeleteFunc(slices.Clone(c.cells), func(cell string) bool { return cell == "" }), probeRows)
		f.columns = append(f.columns, c)
	}
	return f
}

// spread returns at most n items, evenly spaced.
func spread[T any](items []T, n int) []T {
	picked := make([]T, min(n, len(items)))
	for i := range picked {
		picked[i] = items[i*len(items)/len(picked)]
	}
	return picked
}

// where returns the columns that pass the test.
func (f *file) where(test func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(f.columns), func(c *column) bool { return !test(c) })
}

// with returns the columns that have one of the roles.
func (f *file) with(roles ...Role) []*column {
	return f.where(func(c *column) bool { return slices.Contains(roles, c.Role) })
}

// feeding returns the columns of a field, or only those in a given role.
func (f *file) feeding(field string, roles ...Role) []*column {
	return f.where(func(c *column) bool { return c.Field == field && (roles == nil || slices.Contains(roles, c.Role)) })
}

// fixed reports whether the config gave the column its role.
func (c *column) fixed() bool { return c.setting.Role != "" }

// assign gives the column a role and a field, unless the config has.
func (c *column) assign(role Role, field, reason string) {
	if !c.fixed() {
		c.Role, c.Reason = role, reason
		c.rename(field)
	}
}

func (c *column) rename(field string) {
	if _, feeds := kindOf(c.Role, field); !feeds {
		field = ""
	} else if c.setting.Field != "" {
		field = c.setting.Field
	}
	c.Field = field
}

// leaveOut ignores the column, unless the config gave it a role.
func (c *column) leaveOut(reason string) { c.assign(RoleIgnore, "", reason) }

// drop ignores the column, whatever the config says.
func (c *column) drop(reason string) {
	c.Column = Column{Header: c.Header, Role: RoleIgnore, Reason: reason}
}

// keepBest leaves out all but the column with the highest score, or all but
// those that the config names.
func keepBest(columns []*column, score func(*column) float64) {
	if len(columns) < 2 {
		return
	}
	kept := best(columns, score)
	if i := slices.IndexFunc(columns, (*column).fixed); i >= 0 {
		kept = columns[i]
	}
	for _, c := range columns {
		if c != kept {
			c.leaveOut(kept.label() + " is used in its place")
		}
	}
}

// best returns the first column with the highest score, or nil.
func best(columns []*column, score func(*column) float64) (top *column) {
	high := math.Inf(-1)
	for _, c := range columns {
		if s := score(c); s > high {
			top, high = c, s
		}
	}
	return top
}

func (c *column) label() string { return quote(c.Header) }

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
