package format

import (
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// A format whose cells do not lie in the file as they are builds its blocks: it
// calls begin, appends each cell to text and ends it, and ends each row.

// Begin starts rows of so many columns, and returns the text that the block had.
func (b *Block) Begin(columns int) (raw []byte) {
	b.Text, b.Spare = b.Spare[:0], b.Text
	b.Columns, b.Unquote, b.Rows, b.Starts = columns, nil, b.Rows[:0], append(b.Starts[:0], 0)
	return b.Spare
}

// EndCell ends the cell that has been appended to the text.
func (b *Block) EndCell() {
	b.Text = append(b.Text, ',')
	b.Starts = append(b.Starts, uint32(len(b.Text)))
}

// EndRow takes the last cells as the row on a line, unless all are empty.
func (b *Block) EndRow(in *input.Input, line int) error {
	first := len(b.Starts) - 1 - b.Columns
	start := int(b.Starts[first])
	if len(b.Text)-start > MaxCellBytes {
		if err := b.CheckSize(in, line, first, b.Columns); err != nil {
			return err
		}
	}
	startsFilled := b.Columns > 0 && IsVisible(b.Text[start]) && b.Text[start] != ','
	if b.KeepsBlank || startsFilled || b.UsedCells(first, b.Columns) > 0 {
		b.AddRow(first, line)
	}
	return nil
}

// AddRow takes the cells from first on as the row on a line, unchecked.
func (b *Block) AddRow(first, line int) {
	b.Rows = append(b.Rows, RowStart{uint32(first), uint32(line - b.FirstLine)})
}
