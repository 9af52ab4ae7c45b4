package index

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// Remove erases the rows with some ids, by rewriting the segments that hold them.
func Remove(j *job.Job, ids []string, dir string) (*Summary, error) {
	return commit(j, dir, store.Update, func(c *change) error { return c.remove(ids) })
}

func (c *change) remove(ids []string) error {
	w := c.writer
	wanted := make(map[string]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	found, holders, err := c.locate(wanted)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if wanted[id] && !found[id] {
			c.summary.NotFound = append(c.summary.NotFound, id)
			wanted[id] = false // so that it is listed once
		}
	}
	c.summary.Removed = len(found)
	rewritten := -len(found)
	for _, i := range holders {
		rewritten += w.Segments[i].Rows
	}
	s := newSegmenter(c.job, w, w.Rows()-len(found))
	s.advance = c.job.Step("rewriting", "rows", rewritten)
	for _, i := range slices.Backward(holders) {
		if err := s.rewrite(i, i+1, found); err != nil {
			return err
		}
	}
	return s.compact()
}

// locate returns the wanted ids that the index has, and the segments that hold them.
func (c *change) locate(wanted map[string]bool) (found map[string]bool, holders []int, _ error) {
	w := c.writer
	found = map[string]bool{}
	advance := c.job.Step("reading", "rows", w.Rows())
	for i := range w.Segments {
		before := len(found)
		err := c.eachID(segmentTable(&w.Index, w.Segments[i:i+1]), w.ID(), advance, func(id []byte) {
			if wanted[string(id)] {
				found[string(id)] = true
			}
		})
		if err != nil {
			return nil, nil, err
		}
		if len(found) > before {
			holders = append(holders, i)
		}
	}
	return found, holders, nil
}
