package result

import (
	"math"
	"strconv"
)

// Column describes a column of a table.
type Column struct {
	Name string
	Kind Kind
	// Decimals is what a Number is rounded to, from 0 to maxDecimals.
	Decimals int
}

const maxDecimals = 6

// Kind is the type of a column.
type Kind uint8

// The kinds.
const (
	// Text must not run as a formula in a spreadsheet, so in CSV it may get a leading apostrophe.
	Text Kind = iota
	// ID is text that gets no apostrophe unless it would call a function or a program.
	ID
	Number
	Bool
)

// Row takes one cell for each column, from left to right.
type Row struct {
	encoder encoder
	columns []Column
	out     []byte
	scratch []byte
	// index is the number of the row, and column that of its next cell, both from 0.
	index, column int
	// err is the first cell that the format could not hold.
	err error
}

// Scratch returns an empty slice in which to build the next cell.
func (r *Row) Scratch() []byte { return r.scratch }

// Text adds a cell of the kind Text or ID.
func (r *Row) Text(cell []byte) {
	r.encoder.cell(r, cell)
	r.column++
}

// String is Text for a string.
func (r *Row) String(cell string) { r.Text(append(r.scratch, cell...)) }

// Empty adds a cell of any kind that has no value.
func (r *Row) Empty() { r.Text(nil) }

// Bool adds a cell of the kind Bool.
func (r *Row) Bool(value bool) { r.Text(strconv.AppendBool(r.scratch, value)) }

// Number adds a cell of the kind Number, which is empty unless the value is finite.
func (r *Row) Number(value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		r.Empty()
		return
	}
	r.Text(fixed(r.scratch[:cap(r.scratch)], value, r.columns[r.column].Decimals))
}

func (r *Row) add(fill func(*Row)) {
	r.column = 0
	fill(r)
	r.encoder.endRow(r)
	r.index++
}

// fixed spells a number with so many decimals at the end of room, several times faster than strconv does.
func fixed(room []byte, value float64, decimals int) []byte {
	scaled := uint64(int64(math.Round(math.Abs(value) * math.Pow10(decimals))))
	negative, at := value < 0 && scaled > 0, len(room)
	for range decimals {
		at--
		room[at], scaled = '0'+byte(scaled%10), scaled/10
	}
	if decimals > 0 {
		at--
		room[at] = '.'
	}
	for more := true; more; more = scaled > 0 {
		at--
		room[at], scaled = '0'+byte(scaled%10), scaled/10
	}
	if negative {
		at--
		room[at] = '-'
	}
	return room[at:]
}
