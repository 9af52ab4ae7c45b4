package xlsx

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// mostNotes is how many rows of one cell each may be notes rather than a table of one column.
const mostNotes = 20

// sheet holds the cells that are not blank, so that it takes room by what the file holds and not by where.
type sheet struct {
	*workbook
	tab   tab
	rows  []sheetRow
	cells []sheetCell
	// bytes counts the text of the cells.
	bytes int
	// glance is true if the sheet is read only to see whether it holds a table.
	glance  bool
	scratch struct{ value, text []byte }
}

type sheetRow struct {
	number, bytes uint32
	// The row's cells are cells[start:end].
	start, end uint32
}

type sheetCell struct{ column, text uint32 }

func (s *sheet) cellsOf(r sheetRow) []sheetCell { return s.cells[r.start:r.end] }

// holdsTable looks for a row of several cells with another below it, or else a long column.
func (s *sheet) holdsTable() bool {
	several := slices.IndexFunc(s.rows, func(r sheetRow) bool { return r.end-r.start > 1 })
	return several >= 0 && several < len(s.rows)-1 || len(s.rows) > mostNotes
}

func (w *workbook) readSheet(t tab, glance bool) (*sheet, error) {
	s := &sheet{workbook: w, tab: t, glance: glance}
	if t.part == "" {
		return s, nil
	}
	return s, w.parse(t.part, func(x *elements) error {
		for x.child(1) {
			for inRows := x.is("sheetData"); inRows && x.child(2); {
				if err := s.readRow(x); err != nil {
					return err
				}
				if glance && s.holdsTable() {
					return errEnough
				}
			}
		}
		return nil
	})
}

func (s *sheet) readRow(x *elements) error {
	number := x.row + 1
	if written := x.raw("r"); written != nil {
		number = wholeNumber(written)
	}
	if !x.is("row") || number <= x.row {
		return errMalformed
	}
	x.row = number
	start, size := len(s.cells), 0
	for column := -1; x.child(3); {
		if !x.is("c") {
			continue
		}
		previous := column
		place, kind, style := cellAttributes(x)
		if column++; place != nil {
			column = columnNumber(place)
		}
		if column <= previous {
			return errMalformed
		}
		text, err := s.readCell(x, column, kind, style)
		if err != nil {
			return err
		} else if text < 0 {
			continue
		}
		cell := s.texts.at(text)
		switch size += len(cell); {
		case column >= format.MaxColumns:
			return s.Fault(number, "the row has more than the limit of %d columns; "+
				"keep only those that describe the person", format.MaxColumns)
		case len(cell) > format.MaxCellBytes:
			return s.Fault(number, "cell %s is longer than the limit of %d MiB; shorten it",
				cellName(column, number), format.MaxCellBytes>>20)
		case size > format.MaxRowBytes:
			return s.Fault(number, "the row is longer than the limit of %d MiB; shorten its cells",
				format.MaxRowBytes>>20)
		case size > maxSheetBytes-s.bytes || len(s.cells) == maxSheetCells:
			return s.tooLarge()
		case len(bytes.TrimSpace(cell)) > 0:
			s.cells = appendDoubling(s.cells, sheetCell{uint32(column), uint32(text)})
		}
	}
	if s.bytes += size; len(s.cells) > start {
		s.rows = appendDoubling(s.rows, sheetRow{uint32(number), uint32(size), uint32(start), uint32(len(s.cells))})
	}
	return nil
}

type cellKind byte

const (
	numberCell cellKind = iota
	sharedCell
	textCell
	booleanCell
	dateCell
	errorCell
)

func cellAttributes(x *elements) (place []byte, kind cellKind, style int) {
	for _, a := range x.attributes {
		switch string(a.name) {
		case "r":
			place = a.value
		case "s":
			style = wholeNumber(a.value)
		case "t":
			switch string(a.value) {
			case "s":
				kind = sharedCell
			case "str", "inlineStr":
				kind = textCell
			case "b":
				kind = booleanCell
			case "d":
				kind = dateCell
			case "e":
				kind = errorCell
			}
		}
	}
	return place, kind, style
}

// readCell returns the number of the cell's text, or -1 if it has none.
func (s *sheet) readCell(x *elements, column int, kind cellKind, style int) (int, error) {
	value, hasFormula, hasValue := s.scratch.value[:0], false, false
	for x.child(4) {
		switch string(x.name) {
		case "f":
			hasFormula = true
		case "v":
			value, hasValue = x.appendText(value[:0]), true
		case "is":
			value, hasValue, kind = appendRuns(x, value[:0]), true, textCell
		}
	}
	if s.scratch.value = value; kind != textCell {
		value = bytes.TrimSpace(value)
		hasValue = len(value) > 0
	}
	switch {
	case hasFormula && !hasValue && s.glance:
		return s.keepText([]byte("="))
	case hasFormula && !hasValue:
		return 0, s.Fault(x.row, "cell %s has a formula whose result was never saved; "+
			"open the workbook in a spreadsheet and save it again", cellName(column, x.row))
	case len(value) == 0 || kind == errorCell:
		return -1, nil
	case kind == sharedCell:
		if i := wholeNumber(value); i >= 0 && i < s.shared {
			return i, nil
		}
		return 0, errMalformed
	case kind == textCell:
		return s.keepText(unescapeText(value))
	case kind == booleanCell && (string(value) == "0" || string(value) == "false"):
		return s.keepText([]byte("false"))
	case kind == booleanCell:
		return s.keepText([]byte("true"))
	case kind == dateCell:
		s.scratch.text = appendISODate(s.scratch.text[:0], value)
	default:
		s.scratch.text = s.appendNumber(s.scratch.text[:0], value, style)
	}
	return s.keepText(s.scratch.text)
}

// columnNumber returns 0 for A7 and 26 for AA7. Past the last column it is not exact.
func columnNumber(place []byte) (n int) {
	for _, c := range place {
		if letter := c | 0x20 - 'a'; letter < 26 && n <= format.MaxColumns {
			n = 26*n + int(letter) + 1
		}
	}
	return n - 1
}

func cellName(column, row int) string {
	letters := ""
	for ; column >= 0; column = column/26 - 1 {
		letters = string(rune('A'+column%26)) + letters
	}
	return fmt.Sprint(letters, row)
}
