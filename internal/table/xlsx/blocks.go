package xlsx

import (
	"bytes"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// Table is the format of a workbook: the rows of a sheet below its header.
// A block's offset is its first row, counted from 1.
type Table struct {
	*sheet
	columns, headerLine int
	blockBytes          int
}

func openSheet(s *sheet) (format.Format, format.Header, error) {
	if len(s.rows) == 0 {
		return nil, format.Header{}, s.Fault(0, "sheet %.60q is empty; name another with Options.Sheet, of %s",
			s.tab.name, listTabs(s.tabs))
	}
	top := s.top()
	if len(top.Rows) == 0 {
		return nil, format.Header{}, s.Fault(int(s.rows[0].number),
			"the header is longer than the limit of %d MiB; shorten it", format.MaxHeaderBytes>>20)
	}
	top.FindHeader()
	h := format.Header{Names: top.Rows[top.Header].Cells, Line: top.Rows[top.Header].Line}
	if s.rows = s.rows[top.Header+1:]; len(s.rows) > maxSheetCells/len(h.Names) {
		return nil, format.Header{}, s.tooLarge()
	}
	return &Table{s, len(h.Names), h.Line, format.BlockBytesFor(int64(s.bytes))}, h, nil
}

// top returns the first rows as they would be in CSV, which a spreadsheet pads to one width.
func (s *sheet) top() (top format.Top) {
	width, size := 0, 0
	for _, r := range s.rows[:min(len(s.rows), format.TopRows)] {
		if size += int(r.bytes); size > format.MaxHeaderBytes {
			break
		}
		cells := make([]string, s.cells[r.end-1].column+1)
		for _, c := range s.cellsOf(r) {
			cells[c.column] = string(bytes.TrimSpace(s.texts.at(int(c.text))))
		}
		top.Rows, width = append(top.Rows, format.TopRow{Cells: cells, Line: int(r.number)}), max(width, len(cells))
	}
	for i := range top.Rows {
		top.Rows[i].Width = width
	}
	return top
}

// block returns the rows of the block at an offset.
func (t *Table) block(offset int64) []sheetRow {
	rows := t.rows[min(offset-1, int64(len(t.rows))):]
	n := 0
	for size := 0; n < len(rows) && size < t.blockBytes; n++ {
		size += int(rows[n].bytes) + t.columns
	}
	return rows[:n]
}

func (t *Table) Cut(from format.Place) (format.Cutter, error) {
	return &cutter{t, max(from.Offset, 1)}, nil
}

type cutter struct {
	*Table
	offset int64
}

func (c *cutter) Next(b *format.Block) (last bool, err error) {
	rows := c.block(c.offset)
	if b.Place, b.Sum = (format.Place{Offset: c.offset}), format.Mix(c.sum+uint64(c.offset)); len(rows) > 0 {
		b.FirstLine = int(rows[0].number)
	}
	c.offset += int64(len(rows))
	return c.offset > int64(len(c.rows)), nil
}

func (c *cutter) Close() {}

func (t *Table) Parse(b *format.Block) error {
	b.Begin(t.columns)
	above := t.headerLine
	if b.Offset > 1 && int(b.Offset)-2 < len(t.rows) {
		above = int(t.rows[b.Offset-2].number)
	}
	for _, r := range t.block(b.Offset) {
		if b.KeepsBlank && !b.Exact {
			addBlankRows(b, int(r.number)-above-1, int(r.number))
		}
		above = int(r.number)
		cells := t.cellsOf(r)
		for column := range uint32(t.columns) {
			if len(cells) > 0 && cells[0].column == column {
				b.Text, cells = append(b.Text, t.texts.at(int(cells[0].text))...), cells[1:]
			}
			b.EndCell()
		}
		if len(cells) > 0 {
			return t.Fault(int(r.number),
				"cell %s has a value, but the header ends at %s; name its column, or delete any title above the header",
				cellName(int(cells[0].column), int(r.number)), cellName(t.columns-1, t.headerLine))
		}
		if err := b.EndRow(t.Input, int(r.number)); err != nil {
			return err
		}
	}
	return nil
}

// addBlankRows adds the n rows above a line, which a sheet does not store. They share one run of cells.
func addBlankRows(b *format.Block, n, line int) {
	if n <= 0 {
		return
	}
	first := len(b.Starts) - 1
	for range b.Columns {
		b.EndCell()
	}
	for range n {
		b.AddRow(first, line)
	}
}
