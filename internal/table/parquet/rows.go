package parquet

import (
	"bytes"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// batchRows are turned from columns into rows at a time, so that the work stays in the cache.
const batchRows = 256

// blockPages is a block's scratch: the pages that its rows lie in.
type blockPages struct {
	*file
	// first and end count rows from the start of the group.
	first, end int
	// full is true if no row is to be skipped.
	full    bool
	sources []blockColumn
	// wanted and others list the columns that have pages.
	wanted, others []int
	numbers        [batchRows]uint32
	// empty marks the rows of a batch that are to be skipped.
	empty [batchRows]bool
	cell  []byte
}

// blockColumn is one column of a block.
type blockColumn struct {
	pages []*sharedPage
	// The cells of a batch lie in the values.
	cells  []byteSpan
	values *pageValues
}

func (f *file) resetRows(b *format.Block) *blockPages {
	r, ok := b.Scratch.(*blockPages)
	if !ok {
		r = new(blockPages)
		b.Scratch = r
	}
	for k := range r.sources {
		s := &r.sources[k]
		for _, p := range s.pages {
			p.release()
		}
		s.pages = s.pages[:0]
	}
	r.file, r.first, r.end, r.sources = f, 0, 0, resized(r.sources, len(f.columns))
	r.wanted, r.others = r.wanted[:0], r.others[:0]
	return r
}

// take reads the pages of column k.
func (r *blockPages) take(k int, wanted bool, pages *pageReader) error {
	if wanted {
		r.wanted = append(r.wanted, k)
	} else {
		r.others = append(r.others, k)
	}
	for row, size := r.first, 0; row < r.end; row = pages.page.end {
		if size > maxPageBytes {
			return errPageLimit
		}
		if err := pages.seek(row); err != nil {
			return err
		}
		pages.page.users++
		r.sources[k].pages = append(r.sources[k].pages, pages.page)
		size += max(len(pages.page.saved), int(pages.page.header.UncompressedPageSize))
	}
	return nil
}

// decodeAhead shares out the decoding among blocks that have the same pages, and would otherwise wait in line.
func (r *blockPages) decodeAhead() {
	for _, k := range r.wanted {
		for _, p := range r.sources[k].pages {
			p.decodeIfFree()
		}
	}
}

func (s *blockColumn) pageOf(row int) *sharedPage {
	return s.pages[sort.Search(len(s.pages), func(i int) bool { return s.pages[i].end > row })]
}

// batchEnd returns the end of the rows, from one on, that lie in one page of each of the columns.
func (r *blockPages) batchEnd(row, end int, columns []int) int {
	end = min(end, row+batchRows)
	for _, k := range columns {
		end = min(end, r.sources[k].pageOf(row).end)
	}
	return end
}

// find sets the cells of column k for a batch.
func (r *blockPages) find(b *format.Block, k, row, end int) error {
	s := &r.sources[k]
	page := s.pageOf(row)
	err := page.decode()
	if err == nil {
		s.cells, s.values = resized(s.cells, end-row), &page.values
		err = page.find(s.cells, row, r.numbers[:end-row])
	}
	if err != nil {
		return r.explain(err, b.FirstLine+row-r.first, &r.columns[k])
	}
	return nil
}

// nextBatch returns the end of the batch that starts at a row, and marks its empty
// rows. Columns are looked at only for as long as some row may be empty.
func (r *blockPages) nextBatch(b *format.Block, row int) (end int, err error) {
	end = r.batchEnd(row, r.batchEnd(row, r.end, r.wanted), r.others)
	empty := r.empty[:end-row]
	for i := range empty {
		empty[i] = !r.full
	}
	for _, columns := range [][]int{r.wanted, r.others} {
		for _, k := range columns {
			if !slices.Contains(empty, true) {
				return end, nil
			}
			if err := r.find(b, k, row, end); err != nil {
				return 0, err
			}
			for i, cell := range r.sources[k].cells {
				if empty[i] {
					r.cell = r.sources[k].values.appendText(r.cell[:0], cell)
					empty[i] = len(bytes.TrimSpace(r.cell)) == 0
				}
			}
		}
	}
	return end, nil
}

func (f *file) Parse(b *format.Block) (err error) {
	r := b.Scratch.(*blockPages)
	r.decodeAhead()
	b.Begin(len(f.columns))
	for row, end := r.first, 0; row < r.end && err == nil; row = end {
		if end, err = r.nextBatch(b, row); err == nil {
			err = r.build(b, row, end)
		}
	}
	return err
}

// build adds the rows of a batch to the block, less those marked empty.
func (r *blockPages) build(b *format.Block, first, end int) error {
	for _, k := range r.wanted {
		if err := r.find(b, k, first, end); err != nil {
			return err
		}
	}
	rows, start := len(b.Rows), len(b.Text)
	var err error
	for i := 0; i < end-first && err == nil; i++ {
		if !r.empty[i] {
			err = r.buildRow(b, i, first+i-r.first)
		}
	}
	if !utf8.Valid(b.Text[start:]) {
		if misfit := r.findMisfit(b, rows); misfit != nil {
			return misfit
		}
	}
	return err
}

// buildRow adds row i of the batch, which lies so many rows below the block's first.
func (r *blockPages) buildRow(b *format.Block, i, below int) error {
	text, first, start := b.Text, len(b.Starts)-1, len(b.Text)
	b.Starts = slices.Grow(b.Starts, b.Columns)[:first+1+b.Columns]
	ends, ended := b.Starts[first+1:], 0
	for _, k := range r.wanted {
		if ended < k {
			text = endEmptyCells(text, ends[ended:k])
		}
		// A row that is too long already is refused below, and need not grow.
		if s := &r.sources[k]; len(text)-start <= format.MaxRowBytes {
			text = s.values.appendText(text, s.cells[i])
		}
		text = append(text, ',')
		ends[k], ended = uint32(len(text)), k+1
	}
	if ended < len(ends) {
		text = endEmptyCells(text, ends[ended:])
	}
	if b.Text = text; len(text)-start > format.MaxCellBytes {
		if err := b.CheckSize(r.Input, b.FirstLine+below, first, b.Columns); err != nil {
			return err
		}
	}
	if len(text) > maxPageBytes {
		return r.explain(errPageLimit, b.FirstLine+below, nil)
	}
	b.AddRow(first, b.FirstLine+below)
	return nil
}

// endEmptyCells ends a run of empty cells at once, since a wide file has little else.
func endEmptyCells(text []byte, ends []uint32) []byte {
	for k := range ends {
		ends[k] = uint32(len(text) + k + 1)
	}
	return append(text, make([]byte, len(ends))...)
}

// findMisfit refuses the first cell that is not UTF-8, from a row of the block on, and keeps the rows above it.
func (r *blockPages) findMisfit(b *format.Block, from int) error {
	for i := from; i < len(b.Rows); i++ {
		for k := range r.columns {
			if !utf8.Valid(b.Cell(int(b.Rows[i].FirstCell) + k)) {
				line := b.Line(i).Number
				b.Rows = b.Rows[:i]
				return r.Fault(line, "the text in column %.60q is not UTF-8, which Parquet requires; "+
					"export it again as UTF-8, or without that column", r.columns[k].name)
			}
		}
	}
	return nil
}

func (f *file) Skim(b *format.Block) (rows int, cells func(i int) ([]string, error), err error) {
	r := b.Scratch.(*blockPages)
	// A sample reaches into nearly every page, but is drawn on one core.
	r.decodeAhead()
	var kept []int
	for row, end := r.first, 0; row < r.end && !r.full; row = end {
		if end, err = r.nextBatch(b, row); err != nil {
			return 0, nil, err
		}
		for i, empty := range r.empty[:end-row] {
			if !empty {
				kept = append(kept, row+i)
			}
		}
	}
	if rows = len(kept); r.full {
		rows = r.end - r.first
	}
	return rows, func(i int) ([]string, error) {
		row := r.first + i
		if !r.full {
			row = kept[i]
		}
		b.Begin(len(f.columns))
		r.empty[0] = false
		if err := r.build(b, row, row+1); err != nil {
			return nil, err
		}
		return b.Strings(0, b.Columns), nil
	}, nil
}
