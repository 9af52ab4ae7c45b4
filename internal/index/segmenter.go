package index

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/trained"
)

const (
	mostSegmentRows = 4 << 20
	// mostSegmentText keeps offsets within 32 bits.
	mostSegmentText = 1 << 30
	// buildBytesPerRow is the memory that building takes, with room for the collector.
	buildBytesPerRow = 600
	segmentSample    = 100_000
)

// segmenter turns a stream of rows into segments.
type segmenter struct {
	job    *job.Job
	writer *store.Writer
	// total is the number of rows that the index will have.
	total              int
	fullRows, fullText int

	text     []byte
	offsets  []uint32
	sketches []blocking.Sketch
	made     []*store.Segment
	advance  func(rows int)
}

func newSegmenter(j *job.Job, w *store.Writer, total int) *segmenter {
	return &segmenter{
		job: j, writer: w, total: total, offsets: []uint32{0},
		fullRows: int(min(j.Memory/buildBytesPerRow, mostSegmentRows)),
		fullText: int(min(j.Memory/4, mostSegmentText)),
	}
}

// copyRows returns segments that hold the count rows of a table, as edited.
func (s *segmenter) copyRows(file *table.File, count int, edit rowEdit) ([]*store.Segment, error) {
	s.made = nil
	expected := file.Size / int64(count) * int64(min(count, s.fullRows)) * 9 / 8
	s.text = slices.Grow(s.text, int(min(expected, int64(s.fullText))))
	var cells [][]byte
	err := file.Scan(s.job.Pool.Context, 1, func(_ int, block *table.Block) error {
		for i := range block.Len() {
			cells = block.Row(i, cells)
			row, err := edit(cells, block.Line(i))
			if err != nil {
				return err
			}
			if row == nil {
				continue
			}
			s.text = table.AppendRow(s.text, row)
			s.offsets = append(s.offsets, uint32(len(s.text)))
			if len(s.offsets) > s.fullRows || len(s.text) >= s.fullText {
				if err := s.flush(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil && len(s.text) > 0 {
		err = s.flush()
	}
	return s.made, err
}

// rewrite replaces the index's segments from lo to hi with new ones, which lack the rows with some ids.
func (s *segmenter) rewrite(lo, hi int, dropped map[string]bool) error {
	w, id := s.writer, s.writer.ID()
	old := &store.Manifest{Segments: w.Segments[lo:hi]}
	file := segmentTable(&w.Index, old.Segments)
	made, err := s.copyRows(file, old.Rows(), func(cells [][]byte, _ table.Line) ([][]byte, error) {
		if dropped[string(cells[id])] {
			return nil, nil
		}
		return cells, nil
	})
	w.Segments = slices.Replace(w.Segments, lo, hi, made...)
	return err
}

// compact merges the segments that have piled up.
func (s *segmenter) compact() error {
	for {
		before := len(s.writer.Segments)
		lo, hi := store.Pile(s.writer.Segments, s.fullRows, s.fullText)
		if lo == hi {
			return nil
		}
		s.advance = s.job.Step("compacting", "rows", (&store.Manifest{Segments: s.writer.Segments[lo:hi]}).Rows())
		if err := s.rewrite(lo, hi, nil); err != nil || len(s.writer.Segments) >= before {
			return err
		}
	}
}

// flush writes the rows gathered so far as a segment. That fits the
// budget by its size, so nothing goes to temporary files.
func (s *segmenter) flush() error {
	m, err := s.describeRows()
	if err != nil {
		return err
	}
	owners, err := s.sketchRows(m)
	if err != nil {
		return err
	}
	shape, keys, err := blocking.Store(s.job.Pool, *m.Plan, s.sketches, owners...)
	if err != nil {
		return err
	}
	facts, err := json.Marshal(segmentFacts{m.Rules.Frequencies, m.Rules.Features, shape, cleaningVersion})
	if err != nil {
		return err
	}
	sections := append([][]byte{s.text, memory.Bytes(s.offsets), facts}, keys...)
	written, err := s.writer.Write(len(s.offsets)-1, sections)
	s.made = append(s.made, written)
	s.text, s.offsets = s.text[:0], s.offsets[:1]
	return err
}

// describeRows returns the term frequencies, u and blocking keys of the rows gathered so far.
func (s *segmenter) describeRows() (*trained.Model, error) {
	pool, w := s.job.Pool, s.writer
	lines := io.NewSectionReader(bytes.NewReader(s.text), 0, int64(len(s.text)))
	file := table.OpenRows(w.Dir, w.Header(), lines, func() {})
	reader := rows.Reader{File: file, Schema: w.Schema, Rows: len(s.offsets) - 1, Stored: true}
	sample, err := reader.Sample(pool, segmentSample, func(int) {})
	if err != nil {
		return nil, err
	}
	m := new(trained.Model).WithNicknames(w.Schema.Nicknames)
	m.Rules.Fields = w.Schema.Fields
	if err := m.CountValues(pool, [][]clean.Record{sample.Records}); err != nil {
		return nil, err
	}
	whole := blocking.File{Rows: s.total, Sample: sample.Records}
	m.Plan, err = blocking.NewPlan(pool, m.Rules.Fields, m.Rules.Frequencies, whole, whole)
	return m, err
}

// sketchRows sets the sketches, and returns the rows of the variants among them.
func (s *segmenter) sketchRows(m *trained.Model) (rows []uint32, _ error) {
	const piece = 4096
	pool, n := s.job.Pool, len(s.offsets)-1
	if cap(s.sketches) < n {
		s.sketches = memory.Make[blocking.Sketch](nil, n)
	}
	s.sketches = s.sketches[:n]
	type tools struct {
		*table.RowParser
		*clean.Cleaner
		*blocking.Sketcher
	}
	own := parallel.PerWorker(pool, func() *tools {
		return &tools{
			table.NewRowParser(s.writer.Dir, len(s.writer.Header())),
			clean.NewCleaner(s.writer.Schema, 0),
			blocking.NewSketcher(m.Plan.Lanes, m.Rules.Frequencies),
		}
	})
	errs := make([]error, parallel.Pieces(n, piece))
	variants, owners := make([][]blocking.Sketch, len(errs)), make([]blocking.Owners, len(errs))
	err := pool.Ranges(n, piece, func(worker, lo, hi int) {
		t := own(worker)
		block, err := t.Parse(s.text[s.offsets[lo]:s.offsets[hi]])
		errs[lo/piece] = err
		var cells [][]byte
		var record clean.Record
		for i := range block.Len() {
			cells = block.Row(i, cells)
			record = frequency.Blank(m.Rules.Frequencies, t.Append(record[:0], cells))
			t.Sketch(&s.sketches[lo+i], record)
			variants[lo/piece] = owners[lo/piece].Add(variants[lo/piece], t.Sketcher, uint32(lo+i), record)
		}
		s.advance(hi - lo)
	})
	for p := range variants {
		s.sketches, rows = append(s.sketches, variants[p]...), append(rows, owners[p].Variants...)
	}
	return rows, cmp.Or(err, cmp.Or(errs...))
}
