package table

import (
	"bytes"
	"unicode/utf8"
)

// Block is a run of rows. It knows nothing of the format they came from.
type Block struct {
	// Index counts blocks from 0 in file order.
	Index int
	// Bytes is the input consumed for this block. It adds up to File.Size.
	Bytes int

	text []byte
	// Cell k is text[starts[k]:starts[k+1]-1], give or take spaces.
	starts    []uint32
	rows      []row
	columns   int
	firstLine int
	// An exact block keeps its quotes in text.
	exact    bool
	unquoted []byte
}

type row struct {
	firstCell uint32
	line      uint32 // counted from the block's first
}

// Len returns the number of rows.
func (b *Block) Len() int { return len(b.rows) }

// Line returns the line of the file, from 1, on which row i starts.
func (b *Block) Line(i int) int { return b.firstLine + int(b.rows[i].line) }

// Row returns one trimmed cell for each column, in cells if that has room. The
// cells point into the block. With [Options.Exact] they are not trimmed, and
// hold only until the next call.
func (b *Block) Row(i int, cells [][]byte) [][]byte {
	if cap(cells) < b.columns {
		cells = make([][]byte, b.columns)
	}
	cells = cells[:b.columns]
	starts := b.starts[b.rows[i].firstCell:][:len(cells)+1]
	if b.exact {
		return b.exactRow(cells, starts)
	}
	for k := range cells {
		end := starts[k+1] - 1
		cell := b.text[starts[k]:end:end]
		if len(cell) > 0 && !(isVisible(cell[0]) && isVisible(cell[len(cell)-1])) {
			cell = bytes.TrimSpace(cell)
		}
		cells[k] = cell
	}
	return cells
}

// isVisible reports whether c is ASCII and no kind of space.
func isVisible(c byte) bool { return c-'!' < utf8.RuneSelf-'!' }

func (b *Block) cell(k int) []byte { return bytes.TrimSpace(b.text[b.starts[k] : b.starts[k+1]-1]) }

// usedCells counts the cells from first on, less the empty ones at the end.
func (b *Block) usedCells(first, count int) int {
	for count > 0 && len(b.cell(first+count-1)) == 0 {
		count--
	}
	return count
}

// strings copies count cells from first on.
func (b *Block) strings(first, count int) []string {
	cells := make([]string, count)
	for k := range cells {
		cells[k] = string(b.cell(first + k))
	}
	return cells
}
