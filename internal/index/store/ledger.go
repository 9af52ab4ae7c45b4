package store

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// The sections of a ledger. Both are in the order of the rows.
const retiredSection, jumpsSection = 0, 1

// Retired is a row that no longer counts, and where it lies in the text. Its values stay until a rewrite.
type Retired struct{ Row, Start, End uint32 }

// jump is a row whose serial does not follow that of the row before.
type jump struct{ row, serial uint32 }

func (s *Segment) readLedger() error {
	if s.Ledger == nil {
		return nil
	}
	retired, err := s.Ledger.Read(retiredSection)
	if err != nil {
		return err
	}
	jumps, err := s.Ledger.Read(jumpsSection)
	s.retired, s.jumps = memory.Cast[Retired](retired), memory.Cast[jump](jumps)
	return err
}

func (w *Writer) writeLedger(s *Segment) (err error) {
	if len(s.retired)+len(s.jumps) > 0 {
		s.Ledger, err = w.Write(0, [][]byte{memory.Bytes(s.retired), memory.Bytes(s.jumps)})
	}
	return err
}

// WriteRows makes a segment for a table. Its rows have some serials, which rise, and its last section finds their ids.
func (w *Writer) WriteRows(serials []uint32, sections [][]byte) (*Segment, error) {
	s, err := w.Write(len(serials), sections)
	if err != nil {
		return nil, err
	}
	s.First, s.HasIDs = serials[0], true
	for row := 1; row < len(serials); row++ {
		if serials[row] != serials[row-1]+1 {
			s.jumps = append(s.jumps, jump{uint32(row), serials[row]})
		}
	}
	return s, w.writeLedger(s)
}

// Retire returns a segment, to be listed in place of s, in which some more rows are retired. It shares the file of s.
func (w *Writer) Retire(s *Segment, rows []Retired) (*Segment, error) {
	next := *s
	next.retired = slices.Concat(s.retired, rows)
	slices.SortFunc(next.retired, func(x, y Retired) int { return cmp.Compare(x.Row, y.Row) })
	next.retired = slices.Compact(next.retired)
	return &next, w.writeLedger(&next)
}

// Live counts the rows that are not retired.
func (s *Segment) Live() int { return s.Rows - len(s.retired) }

// IsRetired reports whether a row is retired.
func (s *Segment) IsRetired(row uint32) bool {
	compare := func(r Retired, row uint32) int { return cmp.Compare(r.Row, row) }
	_, found := slices.BinarySearchFunc(s.retired, row, compare)
	return found
}

// jumpBefore returns the last jump that is not beyond, or else the first row.
func (s *Segment) jumpBefore(beyond func(jump) bool) jump {
	if i := sort.Search(len(s.jumps), func(i int) bool { return beyond(s.jumps[i]) }); i > 0 {
		return s.jumps[i-1]
	}
	return jump{0, s.First}
}

// Serial returns the serial of a row.
func (s *Segment) Serial(row uint32) uint32 {
	j := s.jumpBefore(func(j jump) bool { return j.row > row })
	return j.serial + row - j.row
}

func (s *Segment) rowOf(serial uint32) (row uint32, found bool) {
	j := s.jumpBefore(func(j jump) bool { return j.serial > serial })
	row = j.row + serial - j.serial
	return row, int(row) < s.Rows && s.Serial(row) == serial && !s.IsRetired(row)
}
