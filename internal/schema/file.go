package schema

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/text"
)

// file is the columns of one sample.
type file struct {
	path    string
	columns []*column
	// sureOfOrder is true if sex has shown which word of the name is the given name.
	sureOfOrder bool
	// followed names a field in which another file follows this one's order of words.
	followed string
	// pooled is true if its rows are compared with each other and with those of any number of files.
	pooled  bool
	listed  []string // the config's fields
	further []furtherColumn
}

func newFile(sample Sample, missing []string) *file {
	absent := map[string]bool{}
	for _, word := range missing {
		absent[text.Key(word)] = true
	}
	rows := spread(withoutFooter(sample.Rows), mostRows)
	f := &file{path: sample.Path}
	for i, name := range sample.Header {
		c := &column{
			Column:  Column{Header: name},
			header:  readHeader(name),
			index:   i,
			cells:   make([]string, len(rows)),
			keys:    make([]string, len(rows)),
			counts:  map[string]int{},
			codes:   map[string]int{},
			written: map[string]int{},
		}
		for r, row := range rows {
			if i < len(row) {
				c.add(r, row[i], absent)
			}
		}
		c.pickValues()
		c.counting = c.mostly(func(value string) bool { return date.IsCount([]byte(value)) })
		f.columns = append(f.columns, c)
	}
	return f
}

// add takes in the cell of row r.
func (c *column) add(r int, cell string, absent map[string]bool) {
	c.written[cell]++
	cell = text.Tidy(cell)
	plain := text.WholeNumber(nil, []byte(cell))
	key := text.AppendKey(nil, plain)
	if text.IsPlaceholder(key) || absent[string(key)] {
		return
	}
	if hasLetter(cell) { // an exponent goes, but a fraction stays: it marks an amount
		cell = string(plain)
	}
	c.cells[r], c.keys[r] = cell, string(key)
	c.counts[c.keys[r]]++
	c.codes[string(text.TrimZeros(key))]++
	c.filled++
}

func (c *column) pickValues() { c.values = spread(c.filledCells(), probeRows) }

func (c *column) filledCells() []string {
	return slices.DeleteFunc(slices.Clone(c.cells), func(cell string) bool { return cell == "" })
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
	var passed []*column
	for _, c := range f.columns {
		if test(c) {
			passed = append(passed, c)
		}
	}
	return passed
}

// searched is where for a search that weighs columns against each other, and so takes only the first of them.
func (f *file) searched(test func(*column) bool) []*column {
	passed := f.where(test)
	return passed[:min(len(passed), mostSearched)]
}

// limitParts leaves out the columns past those that a name, a date or an address could be made of.
func (f *file) limitParts() {
	const mostParts = 50
	parts := map[Role]int{}
	for _, c := range f.where(func(c *column) bool { return c.Field != "" && !c.loose() }) {
		if parts[c.Role]++; parts[c.Role] > mostParts {
			c.leaveOut("too many columns have its role")
		}
	}
}

func (f *file) holds(c *column) bool { return c.index < len(f.columns) && f.columns[c.index] == c }

// with returns the columns that have one of the roles.
func (f *file) with(roles ...Role) []*column {
	return f.where(func(c *column) bool { return slices.Contains(roles, c.Role) })
}

// feeding returns the columns of a field, or only those in a given role.
func (f *file) feeding(field string, roles ...Role) []*column {
	return f.where(func(c *column) bool { return c.Field == field && (roles == nil || slices.Contains(roles, c.Role)) })
}
