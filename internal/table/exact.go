package table

import "bytes"

// exactRow fills cells as Python's csv module would: with their spaces, and
// with quotes removed only where one starts the cell.
func (b *Block) exactRow(cells [][]byte, starts []uint32) [][]byte {
	b.unquoted = b.unquoted[:0]
	for k := range cells {
		cell := bytes.TrimSuffix(b.text[starts[k]:starts[k+1]-1], []byte("\r"))
		if len(cell) > 0 && cell[0] == '"' {
			shut, start := closing(cell, 0), len(b.unquoted)
			b.unquoted = append(b.unquoted, cell[1:shut]...)
			b.unquoted = append(b.unquoted[:start+unescape(b.unquoted[start:])], cell[shut+1:]...)
			cell = b.unquoted[start:]
		}
		cells[k] = cell
	}
	return cells
}

// isEmptyLine reports whether the count cells from first on are no more than a line end.
func (b *Block) isEmptyLine(first, count int) bool {
	line := b.text[b.starts[first] : b.starts[first+count]-1]
	return len(line) == 0 || string(line) == "\r"
}
