package index

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/bloom"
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
	return commit(j, dir, store.Update, func(c *change) error {
		t, err := source.OpenUnread(j, spec, nil)
		if err != nil {
			return err
		}
		defer t.Close()
		if err := t.Survey(); err != nil {
			return err
		}
		return c.add(t)
	})
}

func (c *change) add(t *source.Tables) error {
	ix, reader := &c.writer.Index, t.Readers[0]
	places, err := matchColumns(ix, reader.File)
	if err != nil {
		return err
	}
	if err := c.inferAddition(t, places); err != nil {
		return err
	}
	if ix.Numbered {
		if err := t.CountBlankRows(reader); err != nil {
			return err
		}
	}
	taken, err := c.takenIDs(reader)
	if err != nil {
		return err
	}
	own, added, id := ix.Schema.Files[0].Columns, reader.Schema.Files[reader.Side].Columns, ix.ID()
	row := make([][]byte, len(places))
	return c.appendRows(reader, func(cells [][]byte, line table.Line) ([][]byte, error) {
		for i, place := range places {
			row[i] = cells[place]
			if added[place].Role == schema.RoleBirthDate {
				row[i] = added[place].Numbers.Spell(nil, row[i])
			}
			if own[i].Role == schema.RoleBirthDate && own[i].DateOrder != added[place].DateOrder {
				row[i] = respell(row[i], added[place].DateOrder, own[i].DateOrder)
			}
		}
		if len(taken) > 0 && taken[string(row[id])] {
			return nil, fmt.Errorf("%s: the id %q is in the index already; "+
				"give the row a new id, or first remove the old one with bloomlink.RemoveFromIndex", line, row[id])
		}
		return row, nil
	})
}

// matchColumns returns the file's column for each of the index's.
func matchColumns(ix *store.Index, file *table.File) (places []int, err error) {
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
		return nil, fmt.Errorf("%s: has the columns %s, but the index has %s; give it the same ones, in any order",
			file.Path, schema.ListHeader(file.Header), schema.ListHeader(header))
	}
	return places, nil
}

// inferAddition gives a table the index's roles, and settles the order of its dates as a link to the index would.
func (c *change) inferAddition(t *source.Tables, places []int) (err error) {
	ix, reader, sample := &c.writer.Index, t.Readers[0], t.Samples[0]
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
	indexed := schema.Sample{Path: ix.Dir, Header: header}
	if len(ix.Segments) > 0 {
		if _, indexed.Rows, err = rows.Survey(c.job.Pool, segmentTable(ix, ix.Segments[:1])); err != nil {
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
			return fmt.Errorf("%s: column %q has dates in the order %s, but the index reads its own as %s; "+
				"if both are right, "+setOrder, sample.Path, sample.Header[place], is, was, is)
		case ix.Settings[i].DateOrder == "" && indexed.LeavesOrderOpen(i):
			return fmt.Errorf("%s: cannot tell day from month in column %q of the index, which reads it as %s; "+
				"if that is right, "+setOrder+", and if not, build the index again with its date_order set",
				sample.Path, header[i], was, was)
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

// takenIDs returns ids of the index that a file probably has too. If it has any, one is among them.
func (c *change) takenIDs(reader *rows.Reader) (map[string]bool, error) {
	ix := &c.writer.Index
	if ix.Numbered {
		return nil, nil
	}
	filter, err := bloom.New(uint64(reader.Rows), bloom.MinErrorRate)
	if err != nil {
		return nil, err
	}
	advance := c.job.Step("checking", "rows", reader.Rows+ix.Rows())
	if err := c.eachID(reader.File, reader.Schema.Files[reader.Side].ID(), advance, filter.Add); err != nil {
		return nil, err
	}
	const plenty = 1000 // far more than the filter can get wrong
	taken := map[string]bool{}
	return taken, c.eachID(segmentTable(ix, ix.Segments), ix.ID(), advance, func(id []byte) {
		if len(taken) < plenty && filter.MayContain(id) {
			taken[string(id)] = true
		}
	})
}
