package register

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/register/people"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// batch is a file that was stored.
type batch struct {
	tables *source.Tables
	source int
	// serials has one for each row of the file.
	serials []uint32
}

// Add adds the tables of a spec to the sources that it names, and makes the register if need be.
func Add(j *job.Job, spec source.Spec, dir string) (*Update, error) {
	if err := checkNames(spec); err != nil {
		return nil, err
	}
	spec.Config.Standing = true
	if err := spec.Config.Bind(spec.Names, spec.Paths); err != nil {
		return nil, err
	}
	return commit(j, dir, people.ByBatch, func(c *change) error {
		reconfigured := c.Config.takeIn(spec.Config)
		batches, replacements := make([]batch, len(spec.Paths)), map[people.Place]uint32{}
		for i := range batches {
			t, err := source.OpenUnread(j, c.specOfBatch(spec, i), nil)
			if err != nil {
				return err
			}
			defer t.Close()
			if batches[i], err = c.store(t, replacements); err != nil {
				return err
			}
		}
		if !slices.ContainsFunc(batches, func(b batch) bool { return b.source != batches[0].source }) {
			c.line.Source = uint32(batches[0].source + 1)
		}
		if c.update.Saved = c.update.Added+c.update.Replaced > 0 || reconfigured; c.update.Saved {
			if err := c.regroup(reconfigured || c.outgrown()); err != nil {
				return err
			}
		}
		return c.list(batches, replacements)
	})
}

func checkNames(spec source.Spec) error {
	if len(spec.Paths) == 0 {
		return fault.Option("there is nothing to add; give at least one file")
	}
	for i, name := range spec.Names {
		if name == "" || strings.Contains(name, source.Separator) {
			return fault.Option("%s cannot be the source %q, since a name is not empty and has no colon; "+
				"name it with `source`", spec.Paths[i], name)
		}
	}
	return nil
}

// specOfBatch narrows a spec to one of its tables.
func (c *change) specOfBatch(spec source.Spec, i int) source.Spec {
	options := spec.Reading.For(i, len(spec.Paths))
	spec.Reading = source.Reading{Encoding: options.Encoding, Sheet: options.Sheet}
	spec.Paths, spec.Names, spec.Config = spec.Paths[i:i+1], spec.Names[i:i+1], spec.Config.Only(i)
	spec.Config.Missing = c.Config.Missing
	spec.Unseeded = true // as in any index
	return spec
}

// store puts a file's rows in the index of their source, and notes the new serial of each that was replaced.
func (c *change) store(t *source.Tables, replacements map[people.Place]uint32) (batch, error) {
	t.Readers[0].NeedsIDs = true
	b := batch{tables: t, source: c.sourceNamed(t.Names[0])}
	if b.source < 0 {
		return c.storeFirst(t)
	}
	if err := t.Survey(); err != nil {
		return b, err
	}
	put, err := index.NewEditor(c.job, c.writer, c.files.Sources[b.source]).Put(t)
	if err != nil {
		return b, err
	}
	b.serials = put.Serials
	c.update.Added += put.Added - len(put.Replaced)
	c.update.Replaced += len(put.Replaced)
	c.update.Unchanged += len(put.Serials) - put.Added
	return b, c.read(func() {
		for _, serials := range put.Replaced {
			old := people.Place{Source: uint32(b.source), Serial: serials[0]}
			replacements[old] = serials[1]
			if person := c.rowAt(old).Person; person != 0 {
				c.heirs[people.Place{Source: old.Source, Serial: serials[1]}], c.loose[person] = person, true
			}
		}
	})
}

// storeFirst starts a source.
func (c *change) storeFirst(t *source.Tables) (batch, error) {
	b, reader := batch{tables: t, source: len(c.files.Sources)}, t.Readers[0]
	if b.source == schema.MaxSources {
		return b, fmt.Errorf("%s: the register has %d sources, which is the limit; "+
			"add the file to one of them with `source`", reader.File.Path, b.source)
	}
	if err := t.Infer(); err != nil {
		return b, err
	}
	if t.Schema.Files[0].ID() < 0 {
		return b, fmt.Errorf("%s: found no column of ids, by which a register knows a row that comes again; "+
			"add a column named id, or give one the role id with Options.Config", reader.File.Path)
	}
	stored := index.NewTable(t.Names[0], t.Schema, 0, t.Config.Settings(0, reader.File.Header))
	c.warnOfTwin(stored.Header(), t.Names[0])
	c.files.Sources, c.firstNew = append(c.files.Sources, stored), append(c.firstNew, 0)
	if err := index.NewEditor(c.job, c.writer, stored).Append(reader); err != nil {
		return b, err
	}
	b.serials = slices.Collect(stored.Serials())
	c.update.Added += len(b.serials)
	return b, nil
}

// warnOfTwin speaks up for a new source that may be next month's file of an old one.
func (c *change) warnOfTwin(header []string, name string) {
	for number, t := range c.files.Sources {
		if c.firstNew[number] > 0 && slices.Equal(t.Header(), header) {
			c.warn("%s is a new source, though it has the columns of %s; to add to a source, give its name",
				name, t.Name)
			return
		}
	}
}

// list copies the rows of the batches with their people, so that they outlast the change.
func (c *change) list(batches []batch, replacements map[people.Place]uint32) error {
	var ids intern.List
	var rows []people.Row
	for _, b := range batches {
		file, stored := b.tables.Readers[0].File, c.files.Sources[b.source]
		idColumn := file.Column(stored.Header()[stored.ID()])
		c.update.IDColumns = append(c.update.IDColumns, file.Header[idColumn])
		err := eachID(c.job.Pool.Context, file, idColumn, func(id []byte) error {
			ids.Append(id)
			return nil
		})
		if err != nil {
			return err
		}
		rows = slices.Grow(rows, len(b.serials))
		for _, serial := range b.serials {
			place := people.Place{Source: uint32(b.source), Serial: serial}
			for later, replaced := replacements[place]; replaced; later, replaced = replacements[place] {
				place.Serial = later
			}
			rows = append(rows, people.Row{Place: place})
		}
		if ids.Len() != len(rows) {
			return fmt.Errorf("%s: changed while it was being read; add it again", file.Path)
		}
	}
	c.update.Listed = func(each func(*Member) error) (err error) {
		var m Member
		for i := 0; i < len(rows) && err == nil; i++ {
			row, name := rows[i], c.files.Sources[rows[i].Source].Name
			m = Member{name, ids.At(int32(i)), row.Person.Append(m.Person[:0]), row.Probability}
			err = each(&m)
		}
		return err
	}
	return c.read(func() { c.people().Fill(rows) })
}
