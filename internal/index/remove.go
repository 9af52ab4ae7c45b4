package index

import (
	"maps"
	"slices"

	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// Remove erases the rows with some ids from an index.
func Remove(j *job.Job, ids []string, dir string) (*Summary, error) {
	return commit(j, dir, store.Update, func(e *Editor, summary *Summary) error {
		serials, notFound, err := e.Erase(ids)
		summary.Removed, summary.NotFound = len(serials), notFound
		return err
	})
}

// Erase rewrites the segments that hold the rows with some ids, or retired versions of those, without them.
// It returns the serials that the rows had, and the ids that no row has.
func (e *Editor) Erase(ids []string) (serials []uint32, notFound []string, _ error) {
	t, stored := e.table, NewReader(&e.writer.Index, e.table)
	seen, holders := map[string]bool{}, map[int]bool{}
	for _, id := range ids {
		if seen[id] {
			continue
		}
		seen[id] = true
		before := len(serials)
		err := stored.eachVersion([]byte(id), func(segment int, row uint32) bool {
			if s := t.Segments[segment]; !s.IsRetired(row) {
				serials = append(serials, s.Serial(row))
			}
			holders[segment] = true
			return true
		})
		if err != nil {
			return nil, nil, err
		}
		if len(serials) == before {
			notFound = append(notFound, id)
		}
	}
	if err := e.Retire(serials); err != nil {
		return nil, nil, err
	}
	rewritten := 0
	for i := range holders {
		rewritten += t.Segments[i].Live()
	}
	s := e.newSegmenter(t.Rows())
	s.advance = e.job.Step("rewriting", "rows", rewritten)
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(holders))) {
		if err := s.rewrite(i, i+1); err != nil {
			return nil, nil, err
		}
	}
	return serials, notFound, e.compact(rewritten)
}

// Retire takes some rows out of the table, but leaves their values in their segments.
func (e *Editor) Retire(serials []uint32) error {
	t := e.table
	bySegment := make([][]store.Retired, len(t.Segments))
	err := e.writer.Guard(func() error {
		for _, serial := range serials {
			segment, row, found := t.Locate(serial)
			if !found {
				return errNoRow(e.writer.Dir, serial)
			}
			start, end := span(t.Segments[segment], row)
			bySegment[segment] = append(bySegment[segment], store.Retired{Row: row, Start: start, End: end})
		}
		return nil
	})
	for i, retired := range bySegment {
		if err == nil && len(retired) > 0 {
			t.Segments[i], err = e.writer.Retire(t.Segments[i], retired)
		}
	}
	return err
}
