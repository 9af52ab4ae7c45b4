package bloomlink

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/store"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
)

// ErrDamaged marks an error about a stored index whose segments were changed, cut short or lost.
var ErrDamaged = fault.ErrDamaged

// IndexSummary says what was done to a stored index, and what it holds now.
type IndexSummary struct {
	Added, Removed int
	// NotFound lists the ids to remove that the index did not have.
	NotFound       []string
	Rows, Segments int
}

// BuildIndex stores the rows of a file as an index in a new or empty folder. The
// folder can be searched with [OpenIndex], or given to [Link] and the other
// jobs in place of the file. [Options.Config] is kept with it.
func BuildIndex(ctx context.Context, path, dir string, options Options) (*IndexSummary, error) {
	return change(ctx, dir, store.Create, options, func(j *job, w *store.Writer, summary *IndexSummary) error {
		if err := j.open([]string{path}); err != nil {
			return err
		}
		reader := j.readers[0]
		w.Manifest = newManifest(j.schema, j.config.Settings(0, reader.File.Header))
		return j.appendRows(w, reader, summary, func(cells [][]byte, _ table.Line) ([][]byte, error) { return cells, nil })
	})
}

// newManifest returns the manifest of an empty index.
func newManifest(inferred *schema.Schema, settings []schema.Setting) store.Manifest {
	s, columns := *inferred, slices.Clone(inferred.Files[0].Columns)
	m := store.Manifest{Schema: &s, Settings: settings, Numbered: s.Files[0].ID() < 0}
	for i := range columns {
		columns[i].Reason = "" // it may quote a value
	}
	if m.Numbered {
		name := "row"
		for (&table.File{Header: m.Header()}).Column(name) >= 0 {
			name += "_"
		}
		columns, m.Settings = append(columns, schema.Column{Header: name, Role: schema.RoleID}), append(settings, schema.Setting{})
	}
	s.Files = []schema.Layout{{Columns: columns}}
	m.Settings[m.ID()] = schema.Setting{Role: schema.RoleID}
	return m
}

// change runs an edit of an index as its only writer, and commits it.
func change(ctx context.Context, dir string, begin func(string) (*store.Writer, error), options Options, edit func(*job, *store.Writer, *IndexSummary) error) (*IndexSummary, error) {
	j, err := newJob(ctx, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	w, err := begin(dir)
	if err != nil {
		return nil, err
	}
	summary := new(IndexSummary)
	if err = cmp.Or(edit(j, w, summary), ctx.Err()); err == nil {
		err = w.Commit()
	}
	if closing := w.Close(); err != nil {
		return nil, err
	} else if closing != nil {
		return nil, fmt.Errorf("%w; the change was made, but old files may remain until the next one", closing)
	}
	summary.Rows, summary.Segments = w.Rows(), len(w.Segments)
	return summary, nil
}

// appendRows checks a file's ids and adds its rows, which arrange puts in the index's form.
func (j *job) appendRows(w *store.Writer, reader *rows.Reader, summary *IndexSummary, arrange func(cells [][]byte, line table.Line) ([][]byte, error)) error {
	total := w.Rows() + reader.Rows
	if total > MaxRows {
		return fmt.Errorf("%s: the index would have %d rows, and the limit is %d; start another", w.Dir, total, MaxRows)
	}
	if !w.Numbered {
		if _, err := reader.Sample(j.pool, 1, j.step("reading", "rows", reader.Rows)); err != nil {
			return err
		}
	}
	s := j.newSegmenter(w, total)
	s.advance = j.step("indexing", "rows", reader.Rows)
	var numbered [][]byte
	var id []byte
	made, err := s.copyRows(reader.File, reader.Rows, func(cells [][]byte, line table.Line) ([][]byte, error) {
		cells, err := arrange(cells, line)
		if !w.Numbered {
			return cells, err
		}
		w.LastID++
		id = strconv.AppendInt(id[:0], int64(w.LastID), 10)
		numbered = append(append(numbered[:0], cells...), id)
		return numbered, err
	})
	if err != nil {
		return err
	}
	w.Segments, summary.Added = append(w.Segments, made...), reader.Rows
	return s.compact()
}

// RemoveFromIndex erases the rows with some ids. Once it returns without an
// error, no file in the folder holds their values or keys.
func RemoveFromIndex(ctx context.Context, ids []string, dir string, options Options) (*IndexSummary, error) {
	return change(ctx, dir, store.Update, options, func(j *job, w *store.Writer, summary *IndexSummary) error {
		wanted := make(map[string]bool, len(ids))
		for _, id := range ids {
			wanted[id] = true
		}
		advance := j.step("reading", "rows", w.Rows())
		found, rewritten := map[string]bool{}, 0
		var holders []int
		for i, segment := range w.Segments {
			before := len(found)
			err := j.eachID(segmentTable(&w.Index, w.Segments[i:i+1], func() {}), w.ID(), advance, func(id []byte) {
				if wanted[string(id)] {
					found[string(id)] = true
				}
			})
			if err != nil {
				return err
			}
			if len(found) > before {
				holders, rewritten = append(holders, i), rewritten+segment.Rows
			}
		}
		for _, id := range ids {
			if wanted[id] && !found[id] {
				summary.NotFound, wanted[id] = append(summary.NotFound, id), false
			}
		}
		summary.Removed = len(found)
		s := j.newSegmenter(w, w.Rows()-len(found))
		s.advance = j.step("rewriting", "rows", rewritten-len(found))
		for _, i := range slices.Backward(holders) {
			if err := s.rewrite(i, i+1, found); err != nil {
				return err
			}
		}
		return s.compact()
	})
}

// eachID calls do, in order, with the cells of one column.
func (j *job) eachID(file *table.File, column int, advance func(rows int), do func(id []byte)) error {
	var cells [][]byte
	return file.Scan(j.pool.Context, 1, func(_ int, block *table.Block) error {
		for i := range block.Len() {
			cells = block.Row(i, cells)
			do(cells[column])
		}
		advance(block.Len())
		return nil
	})
}

// openTable opens one side of a job: a file, or an index, whose own config then lies under the job's.
func (j *job) openTable(path string, side int, reading table.Options) (*table.File, error) {
	if path == "-" || !store.Exists(path) {
		return table.Open(path, reading)
	}
	ix, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	if ix.Rows() == 0 {
		return nil, fmt.Errorf("%s: the index has no rows; add some with index FILE --add DIR", path)
	}
	j.config.Fill(side, ix.Header(), ix.Settings)
	j.config.Missing, j.config.Nicknames = append(j.config.Missing, ix.Schema.Missing...), append(j.config.Nicknames, ix.Schema.Nicknames...)
	file := segmentTable(ix, ix.Segments, ix.Close)
	file.UseChart(reading.Chart)
	return file, nil
}
