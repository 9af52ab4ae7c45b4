package format

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// Separators is in order of preference.
	Separators = ",;\t|"
	// TopRows is how many rows are weighed to find the separator and the header.
	TopRows = 100
)

// Top is the top of a file as one separator splits it.
type Top struct {
	Separator byte
	Rows      []TopRow
	Fault     error // what stopped the reading early
	Header    int   // an index into rows
	// split counts the rows from the header on that hold the separator. It is
	// zero if they are too few to make a table.
	split int
	// ragged counts those that do not fit the header.
	ragged int
}

// TopRow is one of the first rows of a file, among which the header is sought.
type TopRow struct {
	Cells []string // without the empty ones at the end
	Width int      // with them
	Line  int
	End   int // the offset of the next row
}

func (r TopRow) filled() int {
	return Count(r.Cells, func(cell string) bool { return cell != "" })
}

// isLone reports whether the row has one cell, as most titles do. The header
// ",name" is not a title: it tops a column of row numbers and one of values.
func (r TopRow) isLone() bool { return r.filled() == 1 && !(r.Width == 2 && len(r.Cells) == 2) }

func (r TopRow) holdsSeparator() bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool { return strings.ContainsAny(cell, Separators) })
}

// FindHeader passes over titles. Mistaking the header for one would lose a row
// in silence, so in doubt it stops early and the next row is reported as ragged.
func (r *Top) FindHeader() {
	first := slices.IndexFunc(r.Rows, func(row TopRow) bool { return !row.isLone() })
	if first < 0 {
		return
	}
	rows := r.Rows[first:]
	width, columns := usualShape(rows)
	full := slices.IndexFunc(rows, func(row TopRow) bool {
		return len(row.Cells) >= columns && 2*row.filled() > columns &&
			(row.Width == width || !slices.ContainsFunc(row.Cells, isNumeric))
	})
	if full > 0 && namesColumns(rows, full) {
		first += full
	}
	rows = r.Rows[first:]
	if first > 0 && r.Rows[first-1].holdsSeparator() && slices.ContainsFunc(rows[0].Cells, isNumeric) {
		return // the line above is the header, written with another separator
	}
	if split := Count(rows, func(row TopRow) bool { return row.Width > 1 }); 2*split > len(rows) {
		r.Header, r.split = first, split
		r.ragged = Count(rows, func(row TopRow) bool {
			return row.Width < len(rows[0].Cells) || len(row.Cells) > len(rows[0].Cells)
		})
	}
}

// usualShape returns the commonest width, and how many columns its rows use.
func usualShape(rows []TopRow) (usual, columns int) {
	votes := map[int]int{}
	for _, row := range rows {
		if votes[row.Width]++; votes[row.Width] > votes[usual] {
			usual = row.Width
		}
	}
	for _, row := range rows {
		if row.Width == usual {
			columns = max(columns, len(row.Cells))
		}
	}
	return usual, columns
}

// namesColumns reports whether row i is plainly the header, although rows of
// several cells lie above it: it is all words, and either those rows are much
// emptier or the columns with digits all the way down have none in it.
func namesColumns(rows []TopRow, i int) bool {
	above, names, below := rows[:i], rows[i].Cells, rows[i+1:]
	if slices.ContainsFunc(names, isNumeric) {
		return false
	}
	if !slices.ContainsFunc(names, hasDigit) &&
		!slices.ContainsFunc(above, func(row TopRow) bool { return 2*row.filled() > len(names) }) {
		return true
	}
	evidence := 0
	for k, name := range names {
		numbered := Count(below, func(row TopRow) bool { return k < len(row.Cells) && hasDigit(row.Cells[k]) })
		switch {
		case name == "" || 10*numbered <= 9*len(below):
		case hasDigit(name):
			evidence--
		default:
			evidence++
		}
	}
	return evidence > 0
}

func hasDigit(cell string) bool { return strings.ContainsAny(cell, "0123456789") }

func isNumeric(cell string) bool {
	return hasDigit(cell) && !strings.ContainsFunc(cell, unicode.IsLetter)
}

// Beats reports whether r is the likelier reading.
func (r Top) Beats(other Top) bool { return slices.Compare(r.merits(), other.merits()) > 0 }

// merits lists what speaks for a reading, weightiest first.
func (r Top) merits() []int {
	const oneColumn, faulty, table, tidyTable = 0, 1, 2, 3
	if r.split == 0 && (len(r.Rows) == 0 || r.Fault != nil) {
		// Any text passes as one column, which would hide the fault.
		return []int{faulty}
	}
	header, kind := r.Rows[r.Header], tidyTable
	if r.split == 0 {
		kind = oneColumn
	} else if header.holdsSeparator() {
		kind = table
	}
	return []int{kind, -r.ragged, r.split, len(header.Cells)}
}

// Count returns how many items pass the test.
func Count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}
