package index

import (
	"context"
	"slices"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// cleaningVersion must rise whenever some row gets another sketch,
// so that older segments are mended as they are searched.
const cleaningVersion = 1

// allowForOutdated makes an older index read names as its fields require. It has none for the husband in
// "Sita W/O Manoj", who would be lost if he left the name. The segments added since then must be read so too.
func (ix *Index) allowForOutdated() {
	if slices.ContainsFunc(ix.segments, func(s *segment) bool { return s.outdated }) {
		ix.query.KeepsRelatives = true
		for _, s := range ix.segments {
			s.outdated = true
		}
	}
}

// mending indexes, in memory, the rows of an older segment whose stored sketches no longer fit them.
type mending struct {
	keys *blocking.Stored
	// rows has the segment's row for each of those.
	rows []uint32
}

// mended returns the segment's mending. The first call reads all its rows, and must run within the index's Guard.
func (s *segment) mended(ix *Index) (*mending, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.mending != nil {
		return s.mending, nil
	}
	stored := *ix.table.Schema
	stored.KeepsRelatives = ix.query.KeepsRelatives
	var (
		plan     = *s.keys.Plan
		parser   = table.NewRowParser(ix.files.Dir, len(ix.Header))
		cleaner  = clean.NewCleaner(&stored, 0)
		sketcher = blocking.NewSketcher(plan.Lanes, s.rules.Frequencies)
		m        = new(mending)
		sketches []blocking.Sketch
		sketch   blocking.Sketch
		cells    [][]byte
		record   clean.Record
	)
	for row := range uint32(s.file.Rows) {
		block, err := parser.Parse(line(s.file, row))
		if err != nil {
			return nil, err
		}
		cells = block.Row(0, cells)
		record = cleaner.Append(record[:0], cells)
		if sketcher.Sketch(&sketch, frequency.Blank(s.rules.Frequencies, record)); !s.keys.Has(row, &sketch) {
			m.rows, sketches = append(m.rows, row), append(sketches, sketch)
		}
	}
	plan.Keys = plan.Keys[:s.keys.Ends[blocking.Planned]]
	shape, sections, err := blocking.Store(parallel.Pool{Context: context.Background(), Workers: 1}, plan, sketches)
	if err != nil {
		return nil, err
	}
	if m.keys, err = blocking.OpenStored(shape, sections, inMemory); err != nil {
		return nil, err
	}
	s.mending = m
	return m, nil
}

// seekOutdated looks among the rows that an older version sketched otherwise. Finding those takes a pass
// over their segments, so it waits for a query that the stored keys leave in doubt.
func (s *seeker) seekOutdated(limit int) error {
	if s.bestOdds() >= likelyOdds {
		return nil
	}
	s.hits = s.hits[:0]
	sketched := false
	for i, segment := range s.segments {
		if !segment.outdated {
			continue
		}
		m, err := segment.mended(s.Index)
		if err != nil {
			return err
		}
		if !sketched { // the search may have turned the name round
			s.record, sketched = s.cleaner.Append(s.record[:0], s.asked), true
			s.sketch()
		}
		for reach := blocking.Planned; reach <= blocking.Worded; reach++ {
			for _, found := range s.find(m.keys, i, reach, limit) {
				s.hits = append(s.hits, hit{place{uint32(i), m.rows[found.Row]}, found.Weight})
			}
		}
	}
	return s.weighHits(limit)
}
