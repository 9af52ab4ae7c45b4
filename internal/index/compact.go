package index

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/table"
)

const (
	// A merge rewrites at most mergeFactor times the rows that its change wrote, or cheapMerge if that is more.
	mergeFactor, cheapMerge = 16, 1 << 16
	// manySegments is how many make look-ups so slow that a merge of any size pays.
	manySegments = 32
)

// compact rewrites the segments that are half retired, and merges one run of those that have
// piled up. A change that wrote so many rows waits only for a merge in proportion to them.
func (e *Editor) compact(written int) error {
	t, s := e.table, e.newSegmenter(e.table.Rows())
	merge := func(lo, hi int) error {
		s.advance = e.job.Step("compacting", "rows", (&store.Table{Segments: t.Segments[lo:hi]}).Rows())
		return s.rewrite(lo, hi)
	}
	for i := len(t.Segments) - 1; i >= 0; i-- {
		if 2*t.Segments[i].Live() <= t.Segments[i].Rows {
			if err := merge(i, i+1); err != nil {
				return err
			}
		}
	}
	mostRows := max(mergeFactor*written, cheapMerge)
	if len(t.Segments) > manySegments {
		mostRows = math.MaxInt
	}
	if lo, hi := store.Pile(t.Segments, mostRows, s.fullRows, s.fullText); lo < hi {
		return merge(lo, hi)
	}
	return nil
}

// rewrite replaces the table's segments from lo to hi with new ones, which lack their retired rows.
func (s *segmenter) rewrite(lo, hi int) (err error) {
	old := &store.Table{Schema: s.table.Schema, Segments: s.table.Segments[lo:hi]}
	var made []*store.Segment
	if old.Rows() > 0 {
		serials := slices.Collect(old.Serials())
		made, err = s.copyRows(Whole(&s.writer.Index, old), old.Rows(), keepRow, func() (serial uint32) {
			serial, serials = serials[0], serials[1:]
			return serial
		})
	}
	s.table.Segments = slices.Replace(s.table.Segments, lo, hi, made...)
	return err
}

func keepRow(cells [][]byte, _ table.Line) ([][]byte, error) { return cells, nil }

// Reindex rewrites every segment, as a new schema of the table requires. The rows keep their serials.
func (e *Editor) Reindex() error {
	s := e.newSegmenter(e.table.Rows())
	s.advance = e.job.Step("indexing", "rows", e.table.Rows())
	return s.rewrite(0, len(e.table.Segments))
}
