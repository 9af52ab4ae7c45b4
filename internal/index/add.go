package index

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Add adds the rows of the one table of a spec to an index.
func Add(j *job.Job, spec source.Spec, dir string) (*Summary, error) {
	return commit(j, dir, store.Update, func(e *Editor, summary *Summary) error {
		t, err := source.OpenUnread(j, spec, nil)
		if err != nil {
			return err
		}
		defer t.Close()
		if err := t.Survey(); err != nil {
			return err
		}
		put, err := e.put(t, false)
		if err == nil {
			summary.Added = put.Added
		}
		return err
	})
}

// Put says what became of the rows of a file.
type Put struct {
	// Serials has one for each row of the file.
	Serials []uint32
	// Added counts the rows that were stored, whose serials run from First.
	First uint32
	Added int
	// Replaced has the old serial and the new of each row that came again with other values.
	Replaced [][2]uint32
}

// Put stores the rows of one surveyed table. A row that is there already is
// left alone, or is retired in favour of the new one if its values differ.
func (e *Editor) Put(t *source.Tables) (*Put, error) { return e.put(t, true) }

func (e *Editor) put(t *source.Tables, mayReplace bool) (*Put, error) {
	arrange, err := e.arrangement(t)
	if err != nil {
		return nil, err
	}
	put, stored, id := &Put{First: e.table.NextSerial}, NewReader(&e.writer.Index, e.table), e.table.ID()
	var old []uint32
	err = e.appendRows(t.Readers[0], func(cells [][]byte, line table.Line) ([][]byte, error) {
		row, serial := arrange(cells), put.First+uint32(put.Added)
		if !e.table.Numbered {
			was, found, err := stored.Serial(row[id])
			switch {
			case err != nil:
				return nil, err
			case found && !mayReplace:
				return nil, fmt.Errorf("%s: the id %q is in the index already; give the row a new id, "+
					"or first remove the old one with bloomlink.RemoveFromIndex", line, row[id])
			case found && slices.EqualFunc(stored.cells, row, bytes.Equal):
				put.Serials = append(put.Serials, was)
				return nil, nil
			case found:
				put.Replaced, old = append(put.Replaced, [2]uint32{was, serial}), append(old, was)
			}
		}
		put.Serials = append(put.Serials, serial)
		put.Added++
		return row, nil
	})
	if err != nil || put.Added == 0 {
		return put, err
	}
	if err := e.Retire(old); err != nil {
		return nil, err
	}
	return put, e.compact(put.Added)
}

// arrangement returns a function that puts the rows of a table in the index's form.
func (e *Editor) arrangement(t *source.Tables) (func(cells [][]byte) [][]byte, error) {
	reader := t.Readers[0]
	places, err := matchColumns(e.table, reader.File)
	if err != nil {
		return nil, err
	}
	if err := e.inferAddition(t, places); err != nil {
		return nil, err
	}
	if e.table.Numbered {
		if err := t.CountBlankRows(reader); err != nil {
			return nil, err
		}
	}
	own, added := e.table.Schema.Files[0].Columns, reader.Schema.Files[reader.Side].Columns
	row := make([][]byte, len(places))
	return func(cells [][]byte) [][]byte {
		for i, place := range places {
			row[i] = cells[place]
			if added[place].Role == schema.RoleBirthDate {
				row[i] = added[place].Numbers.Spell(nil, row[i])
			}
			if own[i].Role == schema.RoleBirthDate && own[i].DateOrder != added[place].DateOrder {
				row[i] = respell(row[i], added[place].DateOrder, own[i].DateOrder)
			}
		}
		return row
	}, nil
}

// describe names a table in a message.
func describe(t *store.Table) string {
	if t.Name != "" {
		return "the source " + t.Name
	}
	return "the index"
}

// matchColumns returns the file's column for each of the index's.
func matchColumns(ix *store.Table, file *table.File) (places []int, err error) {
	header := ix.Header()
	if ix.Numbered {
		header = header[:len(header)-1]
	}
	for _, name := range header {
		if place := file.Column(name); place >= 0 && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	if len(places) != len(header) || len(file.Header) != len(header) {
		return nil, fmt.Errorf("%s: has the columns %s, but %s has %s; give it the same ones, in any order",
			file.Path, schema.ListHeader(file.Header), describe(ix), schema.ListHeader(header))
	}
	return places, nil
}

// inferAddition gives a table the index's roles, and settles the order of its dates as a link to the index would.
func (e *Editor) inferAddition(t *source.Tables, places []int) (err error) {
	ix, reader, sample := e.table, t.Readers[0], t.Samples[0]
	given, header := t.Config.Settings(0, sample.Header), ix.Header()
	own, added := make([]schema.Setting, len(header)), make([]schema.Setting, len(places))
	for i, column := range ix.Schema.Files[0].Columns {
		own[i] = schema.Setting{
			Role: column.Role, Field: column.Field, DateOrder: column.DateOrder, Reading: column.Reading,
			Further: column.Further, List: &column.List,
		}
		if i < len(places) {
			added[places[i]] = own[i]
			added[places[i]].DateOrder = given[places[i]].DateOrder
		}
	}
	config := &schema.Config{Missing: ix.Schema.Missing}
	config.Fill(0, header, own)
	config.Fill(1, sample.Header, added)
	indexed := schema.Sample{Path: e.writer.Dir, Header: header}
	if ix.Rows() > 0 {
		const surveyed = 2000
		stored := NewReader(&e.writer.Index, ix)
		some, err := stored.Table(stored.Sample(surveyed))
		if err != nil {
			return err
		}
		if _, indexed.Rows, err = rows.Survey(e.job.Pool, some); err != nil {
			return err
		}
	}
	reader.Side = 1
	if reader.Schema, err = schema.Infer([]schema.Sample{indexed, sample}, config); err != nil {
		return err
	}
	// The index's order may have been a guess, which this table would show to be wrong.
	const setOrder = "set date_order to %q for it under [a] in a file for Options.Config"
	for i, place := range places {
		was, is := own[i].DateOrder, reader.Schema.Files[1].Columns[place].DateOrder
		switch {
		case own[i].Role != schema.RoleBirthDate || was == is || given[place].DateOrder != "":
		case was != date.YMD && is != date.YMD:
			return fmt.Errorf("%s: column %q has dates in the order %s, but %s reads its own as %s; "+
				"if both are right, "+setOrder, sample.Path, sample.Header[place], is, describe(ix), was, is)
		case ix.Settings[i].DateOrder == "" && indexed.LeavesOrderOpen(i):
			return fmt.Errorf("%s: cannot tell day from month in column %q of %s, which reads it as %s; "+
				"if that is right, "+setOrder+", and if not, build it again with its date_order set",
				sample.Path, header[i], describe(ix), was, was)
		}
	}
	return nil
}

// respell writes a whole date in another order, so that a column keeps to one.
func respell(cell []byte, from, to date.Order) []byte {
	parts, _ := date.Parse(cell, from)
	if parts.Year == 0 || parts.Month == 0 && parts.Day == 0 {
		return cell
	}
	layout := "%04d-%02d-%02d"
	switch to {
	case date.DMY:
		layout = "%02[3]d/%02[2]d/%04[1]d"
	case date.MDY:
		layout = "%02[2]d/%02[3]d/%04[1]d"
	}
	return fmt.Appendf(nil, layout, parts.Year, parts.Month, parts.Day)
}
