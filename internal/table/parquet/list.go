package parquet

import (
	"bytes"
	"errors"
	"math/bits"

	"github.com/bloomlink/bloomlink/internal/table/format"
	spec "github.com/parquet-go/parquet-go/format"
)

// The pages of a list count its items, and a row may run on from one page into the next. So a
// chunk of lists is spelt out whole, as one page of text with a cell for each row.

var errListRows = errors.New("a list does not fit its row group")

// readLists makes the chunk the reader's page.
func (r *pageReader) readLists() error {
	const bytesPerItem = 4
	if r.chunk.items > maxPageBytes/bytesPerItem {
		return errPageLimit
	}
	items := pageReader{Input: r.Input, column: r.column, chunk: r.chunk, offset: r.chunk.start}
	items.rows = int(r.chunk.items)
	var lists listSpeller
	for at := 0; at < items.rows; at = items.page.end {
		if err := items.seekItem(at); err != nil {
			return err
		}
		if err := lists.addPage(items.page); err != nil {
			return err
		}
	}
	if len(lists.offsets) != r.rows {
		return errListRows
	}
	lists.offsets = append(lists.offsets, uint32(len(lists.data)))
	r.page = &sharedPage{
		column: r.column, header: new(spec.PageHeader), end: r.rows, users: 1, decoded: true, values: lists.pageValues,
	}
	r.row = r.rows
	return nil
}

// listSpeller joins the items of a row with semicolons, and those of a list within an item with spaces.
type listSpeller struct {
	pageValues
	// owed counts the separators that are written once a later item has text.
	owed      int
	itemStart int
	word      []byte
}

func (l *listSpeller) addPage(p *sharedPage) error {
	if err := p.decode(); err != nil {
		return err
	}
	var repeats runIndex
	if err := repeats.index(p.repeats, bits.Len(uint(p.column.repeats)), p.end-p.first); err != nil {
		return err
	}
	var cells [batchRows]byteSpan
	var numbers [batchRows]uint32
	for at := p.first; at < p.end; at += batchRows {
		n := min(batchRows, p.end-at)
		if err := p.find(cells[:n], at, numbers[:n]); err != nil {
			return err
		}
		repeats.read(numbers[:n], at-p.first)
		for i, level := range numbers[:n] {
			if level > 0 && len(l.offsets) == 0 {
				return errListRows
			}
			l.word = p.values.appendText(l.word[:0], cells[i])
			if l.add(level, bytes.TrimSpace(l.word)); len(l.data) > maxPageBytes {
				return errPageLimit
			}
		}
	}
	return nil
}

// add takes a value whose repetition level is 0 if it starts a row, and 1 if it starts an item.
func (l *listSpeller) add(level uint32, word []byte) {
	switch level {
	case 0:
		l.offsets, l.owed, l.itemStart = append(l.offsets, uint32(len(l.data))), 0, len(l.data)
	case 1:
		l.owed++
	}
	if len(word) == 0 {
		return
	}
	for ; l.owed > 0; l.owed-- {
		l.data = append(l.data, format.ListSeparator...)
		l.itemStart = len(l.data)
	}
	if len(l.data) > l.itemStart {
		l.data = append(l.data, ' ')
	}
	l.data = append(l.data, word...)
}
