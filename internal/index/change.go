// Package index builds, changes and searches a stored index: the rows of a
// register in segments, each with its own term frequencies and blocking keys.
// Package store keeps the files.
package index

import (
	"cmp"
	"fmt"
	"math"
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

// Editor changes one table of an index or a register. Nothing shows until the writer commits.
type Editor struct {
	job    *job.Job
	writer *store.Writer
	table  *store.Table
}

// NewEditor returns an Editor for a table of the writer's manifest.
func NewEditor(j *job.Job, w *store.Writer, t *store.Table) *Editor { return &Editor{j, w, t} }

// commit takes an index by begin, edits it, and commits the edit.
func commit(j *job.Job, dir string, begin beginFunc, edit func(*Editor, *Summary) error) (*Summary, error) {
	w, err := begin(dir)
	if err != nil {
		return nil, err
	}
	summary := new(Summary)
	if w.Register != nil {
		err = fmt.Errorf("%s: this is a register, not an index; change it as a register", dir)
	} else if err = cmp.Or(edit(NewEditor(j, w, &w.Table), summary), j.Pool.Context.Err()); err == nil {
		err = w.Commit()
	}
	closing := w.Close()
	if err != nil {
		return nil, err
	}
	if closing != nil {
		return nil, fmt.Errorf("%w; the change was made, but old files may remain until the next one", closing)
	}
	summary.Rows, summary.Segments = w.Rows(), len(w.Segments)
	return summary, nil
}

type beginFunc func(dir string) (*store.Writer, error)

// rowEdit returns a row as it is to be stored, or nil to drop it.
type rowEdit func(cells [][]byte, line table.Line) ([][]byte, error)

// Build stores the one table of a spec as an index in a new or empty folder.
func Build(j *job.Job, spec source.Spec, dir string) (*Summary, error) {
	return commit(j, dir, store.Create, func(e *Editor, summary *Summary) error {
		spec.Unseeded = true // the repeats within a table do not show what later queries will agree on
		t, err := source.Open(j, spec)
		if err != nil {
			return err
		}
		defer t.Close()
		reader := t.Readers[0]
		*e.table = *NewTable("", t.Schema, 0, t.Config.Settings(0, reader.File.Header))
		summary.Added = reader.Rows
		return e.Append(reader)
	})
}

// NewTable returns an empty table with the columns of one file of a schema.
func NewTable(name string, inferred *schema.Schema, side int, settings []schema.Setting) *store.Table {
	s, columns := *inferred, slices.Clone(inferred.Files[side].Columns)
	s.Files = []schema.Layout{{Columns: columns}}
	m := &store.Table{Name: name, Schema: &s, Settings: settings, Numbered: s.Files[0].ID() < 0}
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
	s.Files[0].Columns = columns
	m.Settings[m.ID()] = schema.Setting{Role: schema.RoleID}
	return m
}

// Append adds the rows of a reader, whose columns must be the table's and whose ids must be new to it.
func (e *Editor) Append(reader *rows.Reader) error {
	if err := e.appendRows(reader, keepRow); err != nil {
		return err
	}
	return e.compact(reader.Rows)
}

// appendRows checks a table's ids and adds its rows, which arrange puts in the index's form.
func (e *Editor) appendRows(reader *rows.Reader, arrange rowEdit) error {
	t := e.table
	total := t.Rows() + reader.Rows
	if total > source.MaxRows || int(t.NextSerial)+reader.Rows > math.MaxUint32 {
		return fmt.Errorf("%s: the index would have %d rows, and the limit is %d; start another",
			e.writer.Dir, max(total, int(t.NextSerial)+reader.Rows), source.MaxRows)
	}
	const sampled = 1000 // enough to show a column that cannot be read
	if _, err := reader.Sample(e.job.Pool, sampled, e.job.Step("reading", "rows", reader.Rows)); err != nil {
		return err
	}
	if t.Numbered {
		arrange = numbering(t, arrange)
	}
	s := e.newSegmenter(total)
	s.advance = e.job.Step("indexing", "rows", reader.Rows)
	made, err := s.copyRows(reader.File, reader.Rows, arrange, func() uint32 {
		t.NextSerial++
		return t.NextSerial - 1
	})
	t.Segments = append(t.Segments, made...)
	return err
}

// numbering adds the index's next id to each arranged row.
func numbering(t *store.Table, arrange rowEdit) rowEdit {
	var numbered [][]byte
	var id []byte
	return func(cells [][]byte, line table.Line) ([][]byte, error) {
		cells, err := arrange(cells, line)
		t.LastID++
		id = strconv.AppendInt(id[:0], int64(t.LastID), 10)
		numbered = append(append(numbered[:0], cells...), id)
		return numbered, err
	}
}
