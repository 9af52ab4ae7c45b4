package bloomlink

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/store"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// The sections of a segment.
const (
	textSection    = iota // the rows, as CSV
	offsetsSection        // where each row starts in the text, and where the last ends
	factsSection          // segmentFacts, as JSON
	searchSections        // from here on, what blocking.Store returns
)

// segmentFacts is what a segment learned from its own rows. No other segment
// depends on it, so rewriting one leaves no trace of a removed row.
type segmentFacts struct {
	Frequencies []frequency.Field
	Features    []compare.Feature
	Shape       blocking.Shape
}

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
	*job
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

func (j *job) newSegmenter(w *store.Writer, total int) *segmenter {
	budget := j.MemoryBudget()
	return &segmenter{
		job: j, writer: w, total: total, offsets: []uint32{0},
		fullRows: int(min(budget/buildBytesPerRow, mostSegmentRows)), fullText: int(min(budget/4, mostSegmentText)),
	}
}

// copyRows returns segments that hold the count rows of a file. edit returns a row as it is to be stored, or nil to drop it.
func (s *segmenter) copyRows(file *table.File, count int, edit func(cells [][]byte, line table.Line) ([][]byte, error)) ([]*store.Segment, error) {
	s.made = nil
	s.text = slices.Grow(s.text, int(min(file.Size/int64(count)*int64(min(count, s.fullRows))*9/8, int64(s.fullText))))
	var cells [][]byte
	err := file.Scan(s.pool.Context, 1, func(_ int, block *table.Block) error {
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
	made, err := s.copyRows(segmentTable(&w.Index, old.Segments, func() {}), old.Rows(), func(cells [][]byte, _ table.Line) ([][]byte, error) {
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
		s.advance = s.step("compacting", "rows", (&store.Manifest{Segments: s.writer.Segments[lo:hi]}).Rows())
		if err := s.rewrite(lo, hi, nil); err != nil || len(s.writer.Segments) >= before {
			return err
		}
	}
}

// flush writes the rows gathered so far as a segment.
func (s *segmenter) flush() error {
	// A segment fits the budget by its size, so nothing goes to temporary files.
	pool := parallel.Pool{Context: s.pool.Context, Workers: s.pool.Workers}
	w, n := s.writer, len(s.offsets)-1
	file := table.OpenRows(w.Dir, w.Header(), io.NewSectionReader(bytes.NewReader(s.text), 0, int64(len(s.text))), func() {})
	sample, err := (&rows.Reader{File: file, Schema: w.Schema, Rows: n}).Sample(pool, segmentSample, func(int) {})
	if err != nil {
		return err
	}
	m := &Model{rules: compare.Rules{Fields: w.Schema.Fields, Nicknames: compare.NewNicknames(w.Schema.Nicknames)}}
	if err := s.countValues(m, [][]clean.Record{sample.Records}); err != nil {
		return err
	}
	whole := blocking.File{Rows: s.total, Sample: sample.Records}
	if m.plan, err = blocking.NewPlan(pool, m.rules.Fields, m.rules.Frequencies, whole, whole); err != nil {
		return err
	}
	if err := s.sketchRows(pool, m); err != nil {
		return err
	}
	shape, sections, err := blocking.Store(pool, *m.plan, s.sketches)
	if err != nil {
		return err
	}
	facts, err := json.Marshal(segmentFacts{m.rules.Frequencies, m.rules.Features, shape})
	if err != nil {
		return err
	}
	segment, err := w.Write(n, append([][]byte{s.text, memory.Bytes(s.offsets), facts}, sections...))
	s.made, s.text, s.offsets = append(s.made, segment), s.text[:0], s.offsets[:1]
	return err
}

func (s *segmenter) sketchRows(pool parallel.Pool, m *Model) error {
	const piece = 4096
	n := len(s.offsets) - 1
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
		return &tools{table.NewRowParser(s.writer.Dir, len(s.writer.Header())), clean.NewCleaner(s.writer.Schema, 0), blocking.NewSketcher(m.plan.Lanes, m.rules.Frequencies)}
	})
	errs := make([]error, parallel.Pieces(n, piece))
	err := pool.Ranges(n, piece, func(worker, lo, hi int) {
		t := own(worker)
		block, err := t.Parse(s.text[s.offsets[lo]:s.offsets[hi]])
		errs[lo/piece] = err
		var cells [][]byte
		var record clean.Record
		for i := range block.Len() {
			cells = block.Row(i, cells)
			record = t.Append(record[:0], cells)
			t.Sketch(&s.sketches[lo+i], frequency.Blank(m.rules.Frequencies, record))
		}
		s.advance(hi - lo)
	})
	return cmp.Or(err, cmp.Or(errs...))
}

// segmentTable returns the rows of some segments as a table.
func segmentTable(ix *store.Index, segments []*store.Segment, release func()) *table.File {
	return table.OpenRows(ix.Dir, ix.Header(), store.Text(segments), release)
}

// segment is a segment that is open for searching.
type segment struct {
	file   *store.Segment
	rules  compare.Rules
	stored *blocking.Stored
}

// openSegment must run within the index's Guard.
func openSegment(ix *store.Index, file *store.Segment) (*segment, error) {
	var facts segmentFacts
	err := json.Unmarshal(file.Verified(file.Section(factsSection)), &facts)
	s := &segment{file: file, rules: compare.Rules{Fields: ix.Schema.Fields, Frequencies: facts.Frequencies, Features: facts.Features}}
	if err != nil || !s.rules.Restore() {
		return nil, fmt.Errorf("%s: %w: the parts of a segment do not fit together; build it again", ix.Dir, ErrDamaged)
	}
	var sections [][]byte
	for i := searchSections; i < len(file.Sizes); i++ {
		sections = append(sections, file.Section(i))
	}
	s.stored, err = blocking.OpenStored(facts.Shape, sections, file.Verified)
	return s, err
}

// line returns the text of a row.
func (s *segment) line(row uint32) []byte {
	span := memory.Cast[uint32](s.file.Verified(s.file.Section(offsetsSection)[4*row:][:8]))
	return s.file.Verified(s.file.Section(textSection)[span[0]:span[1]])
}
