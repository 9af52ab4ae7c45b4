package store

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"sort"

	"github.com/bloomlink/bloomlink/internal/schema"
)

// Table is the stored rows of one source. It holds no value of any row.
//
// Each row has a serial, which counts the rows ever added before it. It lasts
// when segments are merged or other rows removed, and is never used again.
type Table struct {
	// Name is the source's in a register.
	Name string `json:"Name,omitempty"`
	// Schema has the one layout of all the rows.
	Schema *schema.Schema `json:"Schema"`
	// Settings is what the config said of each column.
	Settings []schema.Setting `json:"Settings"`
	// Numbered is true if the last column is an id that the index makes, and LastID is the latest.
	Numbered bool `json:"Numbered"`
	LastID   int  `json:"LastID"`

	// Segments are in the order of their serials.
	Segments   []*Segment `json:"Segments"`
	NextSerial uint32     `json:"NextSerial"`
}

// Header returns the names of the columns.
func (t *Table) Header() (header []string) {
	for _, column := range t.Schema.Files[0].Columns {
		header = append(header, column.Header)
	}
	return header
}

// ID returns the place of the id column.
func (t *Table) ID() int { return t.Schema.Files[0].ID() }

// Rows counts the rows of all segments, less the retired ones.
func (t *Table) Rows() (rows int) {
	for _, s := range t.Segments {
		rows += s.Live()
	}
	return rows
}

// Snapshot returns a copy that later edits leave alone.
func (t *Table) Snapshot() *Table {
	copied := *t
	copied.Segments = slices.Clone(t.Segments)
	return &copied
}

// Serials yields the serials of the rows, in order.
func (t *Table) Serials() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, s := range t.Segments {
			for row := range uint32(s.Rows) {
				if !s.IsRetired(row) && !yield(s.Serial(row)) {
					return
				}
			}
		}
	}
}

// Locate returns the segment and the row that have a serial, unless that row is retired or erased.
func (t *Table) Locate(serial uint32) (segment int, row uint32, found bool) {
	segment = sort.Search(len(t.Segments), func(i int) bool { return t.Segments[i].First > serial }) - 1
	if segment < 0 {
		return 0, 0, false
	}
	row, found = t.Segments[segment].rowOf(serial)
	return segment, row, found
}

// Text returns the verified text of some segments, joined, without the retired rows.
func Text(segments []*Segment) *io.SectionReader {
	var text joined
	size := 0
	add := func(s *Segment, from, to int) {
		if from < to {
			text = append(text, stretch{s, from, size, size + to - from})
			size += to - from
		}
	}
	for _, s := range segments {
		from := 0
		for _, r := range s.retired {
			add(s, from, int(r.Start))
			from = int(r.End)
		}
		add(s, from, s.Sizes[0])
	}
	return io.NewSectionReader(text, 0, int64(size))
}

// stretch is a part of a segment's text, from some offset on, that lies between start and end in the joined text.
type stretch struct {
	segment          *Segment
	from, start, end int
}

type joined []stretch

func (j joined) ReadAt(p []byte, offset int64) (n int, err error) {
	at := int(offset)
	first, _ := slices.BinarySearchFunc(j, at+1, func(s stretch, at int) int { return cmp.Compare(s.end, at) })
	for i := first; i < len(j) && n < len(p); i++ {
		size := min(len(p)-n, j[i].end-at)
		if err := j[i].segment.ReadAt(p[n:n+size], 0, j[i].from+at-j[i].start); err != nil {
			return n, err
		}
		n, at = n+size, at+size
	}
	return n, nil
}
