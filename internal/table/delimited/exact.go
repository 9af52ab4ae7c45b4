package delimited

import (
	"bytes"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// unquoteExactly reads a cell as Python's csv module would: with its spaces, and
// with quotes removed only where one starts the cell.
func unquoteExactly(b *format.Block, cell []byte) []byte {
	cell = bytes.TrimSuffix(cell, []byte("\r"))
	if len(cell) == 0 || cell[0] != '"' {
		return cell
	}
	shut, start := closing(cell, 0), len(b.Spare)
	b.Spare = append(b.Spare, cell[1:shut]...)
	b.Spare = append(b.Spare[:start+unescape(b.Spare[start:])], cell[shut+1:]...)
	return b.Spare[start:]
}

// isEmptyLine reports whether the count cells from first on are no more than a line end.
func isEmptyLine(b *format.Block, first, count int) bool {
	line := b.Text[b.Starts[first] : b.Starts[first+count]-1]
	return len(line) == 0 || string(line) == "\r"
}
