package bloomlink

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/bloom"
	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/store"
	"github.com/bloomlink/bloomlink/internal/table"
)

// AddToIndex adds the rows of a file to an index. The file must have the index's
// columns, in any order, and none of its ids. Of [Options.Config], only date_order is used.
func AddToIndex(ctx context.Context, path, dir string, options Options) (*IndexSummary, error) {
	return change(ctx, dir, store.Update, options, func(j *job, w *store.Writer, summary *IndexSummary) error {
		if err := j.addReader(path, j.reading(0, 1)); err != nil {
			return err
		}
		reader := j.readers[0]
		if err := j.checkReading(reader.File); err != nil {
			return err
		}
		sample, err := j.survey(reader)
		if err != nil {
			return err
		}
		sources, err := matchColumns(&w.Index, reader.File)
		if err != nil {
			return err
		}
		if err := j.inferAddition(&w.Index, reader, sample, sources); err != nil {
			return err
		}
		taken, err := j.takenIDs(&w.Index, reader)
		if err != nil {
			return err
		}
		stored, added, id := w.Schema.Files[0].Columns, reader.Schema.Files[reader.Side].Columns, w.ID()
		row := make([][]byte, len(sources))
		return j.appendRows(w, reader, summary, func(cells [][]byte, line table.Line) ([][]byte, error) {
			for i, source := range sources {
				row[i] = cells[source]
				if added[source].Role == schema.RoleBirthDate {
					row[i] = added[source].Numbers.Spell(nil, row[i])
				}
				if stored[i].Role == schema.RoleBirthDate && stored[i].DateOrder != added[source].DateOrder {
					row[i] = respell(row[i], added[source].DateOrder, stored[i].DateOrder)
				}
			}
			if len(taken) > 0 && taken[string(row[id])] {
				return nil, fmt.Errorf("%s: the id %q is in the index already; give the row a new id, or first remove the old one with --remove", line, row[id])
			}
			return row, nil
		})
	})
}

// matchColumns returns the file's column for each of the index's.
func matchColumns(ix *store.Index, file *table.File) (sources []int, err error) {
	header := ix.Header()
	if ix.Numbered {
		header = header[:len(header)-1]
	}
	for _, name := range header {
		if source := file.Column(name); source >= 0 && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if len(sources) != len(header) || len(file.Header) != len(header) {
		return nil, fmt.Errorf("%s: has the columns %s, but the index has %s; give it the same ones, in any order",
			file.Path, strings.Join(file.Header, ", "), strings.Join(header, ", "))
	}
	return sources, nil
}

// inferAddition gives a file the index's roles, and settles the order of its dates as a link to the index would.
func (j *job) inferAddition(ix *store.Index, reader *rows.Reader, sample schema.Sample, sources []int) (err error) {
	given, header := j.config.Settings(0, sample.Header), ix.Header()
	own, added := make([]schema.Setting, len(header)), make([]schema.Setting, len(sources))
	for i, c := range ix.Schema.Files[0].Columns {
		own[i] = (schema.Setting{Role: c.Role, Field: c.Field, DateOrder: c.DateOrder})
		if i < len(sources) {
			added[sources[i]] = schema.Setting{Role: c.Role, Field: c.Field, DateOrder: given[sources[i]].DateOrder}
		}
	}
	config := &schema.Config{Missing: ix.Schema.Missing}
	config.Fill(0, header, own)
	config.Fill(1, sample.Header, added)
	stored := schema.Sample{Path: ix.Dir, Header: header}
	if len(ix.Segments) > 0 {
		if _, stored.Rows, err = rows.Survey(j.pool, segmentTable(ix, ix.Segments[:1], func() {})); err != nil {
			return err
		}
	}
	reader.Side = 1
	if reader.Schema, err = schema.Infer([]schema.Sample{stored, sample}, config); err != nil {
		return err
	}
	// The index's order may have been a guess, which this file would show to be wrong.
	for i, source := range sources {
		was, is := own[i].DateOrder, reader.Schema.Files[1].Columns[source].DateOrder
		if own[i].Role == schema.RoleBirthDate && was != is && was != date.YMD && is != date.YMD && given[source].DateOrder == "" {
			return fmt.Errorf("%s: column %q has dates in the order %s, but the index reads its own as %s; if both are right, set date_order to %q for it under [a] in a file for --config",
				sample.Path, sample.Header[source], is, was, is)
		}
		if own[i].Role == schema.RoleBirthDate && was != is && given[source].DateOrder == "" && ix.Settings[i].DateOrder == "" && stored.LeavesOrderOpen(i) {
			return fmt.Errorf("%s: cannot tell day from month in column %q of the index, which reads it as %s; if that is right, set date_order to %q for it under [a] in a file for --config, and if not, build the index again with its date_order set",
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
func (j *job) takenIDs(ix *store.Index, reader *rows.Reader) (map[string]bool, error) {
	if ix.Numbered {
		return nil, nil
	}
	filter, err := bloom.New(uint64(reader.Rows), bloom.MinErrorRate)
	if err != nil {
		return nil, err
	}
	advance := j.step("checking", "rows", reader.Rows+ix.Rows())
	if err := j.eachID(reader.File, reader.Schema.Files[reader.Side].ID(), advance, filter.Add); err != nil {
		return nil, err
	}
	const plenty = 1000 // far more than the filter can get wrong
	taken := map[string]bool{}
	return taken, j.eachID(segmentTable(ix, ix.Segments, func() {}), ix.ID(), advance, func(id []byte) {
		if len(taken) < plenty && filter.MayContain(id) {
			taken[string(id)] = true
		}
	})
}
