package index

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/zeebo/xxh3"
)

// Reader fetches single rows of a table, as it was when the Reader was made. It serves one goroutine.
type Reader struct {
	files  *store.Index
	table  *store.Table
	id     int
	parser *table.RowParser
	// madeIDs has the tables of the segments that were stored without one, once they are needed.
	madeIDs map[int]idTable

	line  []byte
	cells [][]byte
	rows  []uint32
}

// NewReader returns a Reader for a table of some open files.
func NewReader(files *store.Index, t *store.Table) *Reader {
	return &Reader{
		files: files, table: t.Snapshot(), id: t.ID(),
		parser: table.NewRowParser(files.Dir, len(t.Header())), madeIDs: map[int]idTable{},
	}
}

// Serial returns the serial of the row with an id, if there is one.
func (r *Reader) Serial(id []byte) (serial uint32, found bool, err error) {
	err = r.eachVersion(id, func(segment int, row uint32) bool {
		if s := r.table.Segments[segment]; !s.IsRetired(row) {
			serial, found = s.Serial(row), true
		}
		return !found
	})
	return serial, found, err
}

// eachVersion loads the rows with an id, be they retired or not, for as long as more returns true.
func (r *Reader) eachVersion(id []byte, more func(segment int, row uint32) bool) error {
	hash := xxh3.Hash(id)
	return r.files.Guard(func() error {
		for i, s := range slices.Backward(r.table.Segments) {
			ids, verified, err := r.idsOf(i)
			if err != nil {
				return err
			}
			r.rows = ids.appendRows(r.rows[:0], hash, s.Rows, verified)
			for _, row := range r.rows {
				if err := r.load(s, row); err != nil || bytes.Equal(r.cells[r.id], id) && !more(i, row) {
					return err
				}
			}
		}
		return nil
	})
}

// idsOf returns the idTable of a segment, and the function that verifies its parts.
func (r *Reader) idsOf(segment int) (idTable, func([]byte) []byte, error) {
	s := r.table.Segments[segment]
	if s.HasIDs {
		return memory.Cast[uint32](s.Section(len(s.Sizes) - 1)), s.Verified, nil
	}
	if r.madeIDs[segment] == nil {
		hashes := make([]uint64, s.Rows)
		for row := range hashes {
			if err := r.parse(line(s, uint32(row))); err != nil {
				return nil, nil, err
			}
			hashes[row] = xxh3.Hash(r.cells[r.id])
		}
		r.madeIDs[segment] = newIDTable(hashes)
	}
	return r.madeIDs[segment], inMemory, nil
}

// inMemory verifies what needs no verifying.
func inMemory(part []byte) []byte { return part }

// load reads a row into line and cells. It must run within the Guard.
func (r *Reader) load(s *store.Segment, row uint32) error {
	start, end := span(s, row)
	r.line = slices.Grow(r.line[:0], int(end-start))[:end-start]
	if err := s.ReadAt(r.line, textSection, int(start)); err != nil {
		return err
	}
	return r.parse(r.line)
}

func (r *Reader) parse(line []byte) error {
	block, err := r.parser.Parse(line)
	if err == nil {
		r.cells = block.Row(0, r.cells)
	}
	return err
}

// Cells returns the row with a serial. It holds until the Reader's next call.
func (r *Reader) Cells(serial uint32) ([][]byte, error) {
	segment, row, found := r.table.Locate(serial)
	if !found {
		return nil, errNoRow(r.files.Dir, serial)
	}
	err := r.files.Guard(func() error { return r.load(r.table.Segments[segment], row) })
	return r.cells, err
}

func errNoRow(dir string, serial uint32) error {
	return fmt.Errorf("%s: there is no stored row number %d", dir, serial)
}

// Table returns the rows with some serials, in that order.
func (r *Reader) Table(serials []uint32) (*table.File, error) {
	var text []byte
	for _, serial := range serials {
		if _, err := r.Cells(serial); err != nil {
			return nil, err
		}
		text = append(text, r.line...)
	}
	lines := io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
	return table.OpenRows(r.files.Dir, r.table.Header(), lines, func() {}), nil
}

// Sample returns the serials of about n rows, in order, or of all if there are no more. The gaps between
// them are random, since neighbours are often relatives and an even spread would hold none.
func (r *Reader) Sample(n int) (serials []uint32) {
	random, gaps := rand.New(rand.NewPCG(1, 1)), 2*max(r.table.Rows()/n, 1)-1
	row := 0
	for _, s := range r.table.Segments {
		for ; row < s.Rows; row++ {
			if !s.IsRetired(uint32(row)) {
				serials = append(serials, s.Serial(uint32(row)))
				row += random.IntN(gaps)
			}
		}
		row -= s.Rows
	}
	return serials
}
