package table

import (
	"slices"
	"strings"
	"unicode"
)

// reading is the top of a file as one separator splits it.
type reading struct {
	separator separator
	rows      []topRow
	fault     error // what stopped the reading early
	header    int   // an index into rows
	// split counts the rows from the header on that hold the separator. It is
	// zero if they are too few to make a table.
	split int
	// ragged counts those that do not fit the header.
	ragged int
}

type topRow struct {
	cells []string // without the empty ones at the end
	width int      // with them
	line  int
	end   int // the offset of the next row
}

func (r topRow) filled() int {
	return count(r.cells, func(cell string) bool { return cell != "" })
}

// isLone reports whether the row has one cell, as most titles do. The header
// ",name" is not a title: it tops a column of row numbers and one of values.
func (r topRow) isLone() bool { return r.filled() == 1 && !(r.width == 2 && len(r.cells) == 2) }

func (r topRow) holdsSeparator() bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return strings.ContainsAny(cell, separators) })
}

// findHeader passes over titles. Mistaking the header for one would lose a row
// in silence, so in doubt it stops early and the next row is reported as ragged.
func (r *reading) findHeader() {
	first := slices.IndexFunc(r.rows, func(row topRow) bool { return !row.isLone() })
	if first < 0 {
		return
	}
	rows := r.rows[first:]
	width, columns := usualShape(rows)
	full := slices.IndexFunc(rows, func(row topRow) bool {
		return len(row.cells) >= columns && 2*row.filled() > columns &&
			(row.width == width || !slices.ContainsFunc(row.cells, isNumeric))
	})
	if full > 0 && namesColumns(rows, full) {
		first += full
	}
	rows = r.rows[first:]
	if first > 0 && r.rows[first-1].holdsSeparator() && slices.ContainsFunc(rows[0].cells, isNumeric) {
		return // the line above is the header, written with another separator
	}
	if split := count(rows, func(row topRow) bool { return row.width > 1 }); 2*split > len(rows) {
		r.header, r.split = first, split
		r.ragged = count(rows, func(row topRow) bool { return row.width < len(rows[0].cells) || len(row.cells) > len(rows[0].cells) })
	}
}

// usualShape returns the commonest width, and how many columns its rows use.
func usualShape(rows []topRow) (usual, columns int) {
	votes := map[int]int{}
	for _, row := range rows {
		if votes[row.width]++; votes[row.width] > votes[usual] {
			usual = row.width
		}
	}
	for _, row := range rows {
		if row.width == usual {
			columns = max(columns, len(row.cells))
		}
	}
	return usual, columns
}

// namesColumns reports whether row i is plainly the header, although rows of
// several cells lie above it: it is all words, and either those rows are much
// emptier or the columns with digits all the way down have none in it.
func namesColumns(rows []topRow, i int) bool {
	above, names, below := rows[:i], rows[i].cells, rows[i+1:]
	if slices.ContainsFunc(names, isNumeric) {
		return false
	}
	if !slices.ContainsFunc(names, hasDigit) && !slices.ContainsFunc(above, func(row topRow) bool { return 2*row.filled() > len(names) }) {
		return true
	}
	evidence := 0
	for k, name := range names {
		numbered := count(below, func(row topRow) bool { return k < len(row.cells) && hasDigit(row.cells[k]) })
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

// beats reports whether r is the likelier reading.
func (r reading) beats(other reading) bool { return slices.Compare(r.merits(), other.merits()) > 0 }

// merits lists what speaks for a reading, weightiest first.
func (r reading) merits() []int {
	const oneColumn, faulty, table, tidyTable = 0, 1, 2, 3
	if r.split == 0 && (len(r.rows) == 0 || r.fault != nil) {
		// Any text passes as one column, which would hide the fault.
		return []int{faulty}
	}
	header, kind := r.rows[r.header], tidyTable
	if r.split == 0 {
		kind = oneColumn
	} else if header.holdsSeparator() {
		kind = table
	}
	return []int{kind, -r.ragged, r.split, len(header.cells)}
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}
