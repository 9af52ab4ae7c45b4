package table

import (
	"bytes"
	"regexp"
	"unicode"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// A spreadsheet may split on semicolons or tabs too, depending on its language.
var needsQuotes = [256]bool{',': true, ';': true, '\t': true, '"': true, '\r': true, '\n': true}

// IsPlain is a quick test that passes most cells which need neither quotes nor an apostrophe.
func IsPlain(cell []byte) bool {
	for _, c := range cell {
		if needsQuotes[c] {
			return false
		}
	}
	return len(cell) > 0 && cell[0] >= '0' && cell[0] <= 'z' && cell[0] != '=' && cell[0] != '@' &&
		cell[len(cell)-1] != ' '
}

// AppendCell appends cell as a cell of CSV, in quotes if it needs them.
func AppendCell(dst, cell []byte) []byte { return appendCell(dst, "", cell) }

// AppendText is AppendCell for users' text: what a spreadsheet would run as a
// formula gets a leading apostrophe.
func AppendText(dst, cell []byte) []byte {
	if isFormula(cell) && !negativeNumber.Match(cell) {
		return appendCell(dst, "'", cell)
	}
	return AppendCell(dst, cell)
}

var negativeNumber = regexp.MustCompile(`^-(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$`)

func appendCell(dst []byte, prefix string, cell []byte) []byte {
	quoted := len(cell) > 0 && (cell[0] == ' ' || cell[len(cell)-1] == ' ')
	for _, c := range cell {
		quoted = quoted || needsQuotes[c]
	}
	if !quoted {
		return append(append(dst, prefix...), cell...)
	}
	dst = append(append(dst, '"'), prefix...)
	for _, c := range cell {
		if c == '"' {
			dst = append(dst, '"')
		}
		dst = append(dst, c)
	}
	return append(dst, '"')
}

func isFormula(cell []byte) bool {
	if len(cell) > 0 && !format.IsVisible(cell[0]) {
		// A spreadsheet may drop what cannot be seen before it looks for a formula.
		cell = bytes.TrimFunc(cell, func(r rune) bool {
			return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff'
		})
	}
	return len(cell) > 1 && (cell[0] == '=' || cell[0] == '+' || cell[0] == '-' || cell[0] == '@')
}

// UnsafeID reports whether a spreadsheet would take id for a call to a function,
// as in =SUM(A1), or to a program, as in =cmd|args!A1.
func UnsafeID(id []byte) bool {
	if !isFormula(id) {
		return false
	}
	if _, arguments, found := bytes.Cut(id, []byte{'|'}); found && bytes.IndexByte(arguments, '!') >= 0 {
		return true
	}
	bracket := bytes.LastIndexByte(id, '(')
	return bracket > 0 && bytes.ContainsFunc(id[:bracket], unicode.IsLetter)
}
