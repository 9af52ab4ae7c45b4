// Package index builds, changes and searches a stored index: the rows of a
// register in segments, each with its own term frequencies and blocking keys.
// Package store keeps the files.
package index

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Summary says what was done to an index, and what it holds now.
type Summary struct {
	Added, Removed int
	NotFound       []string
	Rows, Segments int
}

// change is one edit of an index by its only writer.
type change struct {
	job     *job.Job
	writer  *store.Writer
	summary Summary
}

// commit takes an index by begin, edits it, and commits the edit.
func commit(j *job.Job, dir string, begin beginFunc, edit func(*change) error) (*Summary, error) {
	w, err := begin(dir)
	if err != nil {
		return nil, err
	}
	c := &change{job: j, writer: w}
	if err = cmp.Or(edit(c), j.Pool.Context.Err()); err == nil {
		err = w.Commit()
	}
	closing := w.Close()
	if err != nil {
		return nil, err
	}
	if closing != nil {
		return nil, fmt.Errorf("%w; the change was made, but old files may remain until the next one", closing)
	}
	c.summary.Rows, c.summary.Segments = w.Rows(), len(w.Segments)
	return &c.summary, nil
}

type beginFunc func(dir string) (*store.Writer, error)

// rowEdit returns a row as it is to be stored, or nil to drop it.
type rowEdit func(cells [][]byte, line table.Line) ([][]byte, error)

// Build stores the one table of a spec as an index in a new or empty folder.
func Build(j *job.Job, spec source.Spec, dir string) (*Summary, error) {
	return commit(j, dir, store.Create, func(c *change) error {
		spec.Unseeded = true // the repeats within a table do not show what later queries will agree on
		t, err := source.Open(j, spec)
		if err != nil {
			return err
		}
		defer t.Close()
		reader := t.Readers[0]
		c.writer.Manifest = newManifest(t.Schema, t.Config.Settings(0, reader.File.Header))
		return c.appendRows(reader, func(cells [][]byte, _ table.Line) ([][]byte, error) { return cells, nil })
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
		columns = append(columns, schema.Column{Header: name, Role: schema.RoleID})
		m.Settings = append(settings, schema.Setting{})
	}
	s.Files = []schema.Layout{{Columns: columns}}
	m.Settings[m.ID()] = schema.Setting{Role: schema.RoleID}
	return m
}

// appendRows checks a table's ids and adds its rows, which arrange puts in the index's form.
func (c *change) appendRows(reader *rows.Reader, arrange rowEdit) error {
	w := c.writer
	total := w.Rows() + reader.Rows
	if total > source.MaxRows {
		return fmt.Errorf("%s: the index would have %d rows, and the limit is %d; start another",
			w.Dir, total, source.MaxRows)
	}
	const checkedRows = 1000 // enough to show a column that cannot be read
	if _, err := reader.Sample(c.job.Pool, checkedRows, c.job.Step("reading", "rows", reader.Rows)); err != nil {
		return err
	}
	if w.Numbered {
		arrange = numbering(w, arrange)
	}
	s := newSegmenter(c.job, w, total)
	s.advance = c.job.Step("indexing", "rows", reader.Rows)
	made, err := s.copyRows(reader.File, reader.Rows, arrange)
	if err != nil {
		return err
	}
	w.Segments = append(w.Segments, made...)
	c.summary.Added = reader.Rows
	return s.compact()
}

// numbering adds the index's next id to each arranged row.
func numbering(w *store.Writer, arrange rowEdit) rowEdit {
	var numbered [][]byte
	var id []byte
	return func(cells [][]byte, line table.Line) ([][]byte, error) {
		cells, err := arrange(cells, line)
		w.LastID++
		id = strconv.AppendInt(id[:0], int64(w.LastID), 10)
		numbered = append(append(numbered[:0], cells...), id)
		return numbered, err
	}
}

// eachID calls do, in order, with the cells of one column.
func (c *change) eachID(file *table.File, column int, advance func(rows int), do func(id []byte)) error {
	var cells [][]byte
	return file.Scan(c.job.Pool.Context, 1, func(_ int, block *table.Block) error {
		for i := range block.Len() {
			cells = block.Row(i, cells)
			do(cells[column])
		}
		advance(block.Len())
		return nil
	})
}
