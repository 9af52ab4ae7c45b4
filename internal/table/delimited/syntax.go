package delimited

import (
	"bytes"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// separator is the byte between cells. Its methods find where quotes and rows
// end, in text that starts at the start of a row.
//
// A quote opens a cell if only blanks come before it in the cell. The next quote
// that is not doubled closes it. Any other quote is text, so counting quotes
// cannot tell whether a line end lies inside a cell.
type separator byte

func (s separator) isBlank(c byte) bool { return (c == ' ' || c == '\t') && c != byte(s) }

func (s separator) endsCell(c byte) bool { return c == byte(s) || c == '\n' }

// opens reports whether the quote at i, which is outside quotes, opens a cell.
func (s separator) opens(text []byte, i int) bool {
	for i > 0 && s.isBlank(text[i-1]) {
		i--
	}
	return i == 0 || s.endsCell(text[i-1])
}

// leavesQuotes reports whether the text after the quote at i is outside quotes
// whatever came before: a lone quote that cannot open a cell closes one or is text.
func (s separator) leavesQuotes(text []byte, i int) bool {
	return !s.opens(text, i) && text[i-1] != '"' && text[i+1] != '"'
}

// nextOpening returns the first opening quote from at on, or len(text).
func (s separator) nextOpening(text []byte, at int) int {
	for ; ; at++ {
		if at = format.IndexFrom(text, at, '"'); at == len(text) || s.opens(text, at) {
			return at
		}
	}
}

// closing returns the quote that closes the one at open, or len(text).
func closing(text []byte, open int) int {
	for at := open + 1; ; at += 2 {
		if at = format.IndexFrom(text, at, '"'); at+1 >= len(text) || text[at+1] != '"' {
			return at
		}
	}
}

// rowEnd returns the length of the first row with its line end, or 0 if the row
// is not complete.
func (s separator) rowEnd(text []byte) int {
	end := format.IndexFrom(text, 0, '\n')
	if end == len(text) {
		return 0
	}
	if last := bytes.LastIndexByte(text[:end], '"'); last < 0 || s.leavesQuotes(text, last) {
		return end + 1
	}
	for at := 0; ; at++ {
		if at = s.nextOpening(text[:end], at); at == end {
			return end + 1
		}
		if at = closing(text, at); at > end {
			if end = format.IndexFrom(text, at, '\n'); end == len(text) {
				return 0
			}
		}
	}
}

// lastRowEnd returns the length of all the complete rows.
func (s separator) lastRowEnd(text []byte) int {
	// Where quotes are many, one near the end saves following them all.
	const window = 4 << 10
	if len(text) > 2*window {
		for at := len(text) - 2*window; ; at++ {
			if at = format.IndexFrom(text, at, '"'); at >= len(text)-window {
				break
			}
			if s.leavesQuotes(text, at) {
				if end := s.lastRowEndFrom(text, at+1); end > 0 {
					return end
				}
				break
			}
		}
	}
	return s.lastRowEndFrom(text, 0)
}

// lastRowEndFrom starts from a place outside quotes.
func (s separator) lastRowEndFrom(text []byte, at int) (end int) {
	for at < len(text) {
		open := s.nextOpening(text, at)
		if i := bytes.LastIndexByte(text[at:open], '\n'); i >= 0 {
			end = at + i + 1
		}
		if open == len(text) {
			break
		}
		at = closing(text, open) + 1
	}
	return end
}
