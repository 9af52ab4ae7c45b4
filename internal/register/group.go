package register

import (
	"fmt"
	"runtime"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/register/people"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/table"
)

// regroup finds the people of the new rows and of the loose people's, and obeys the decisions.
// If it retrains, it reads every row. Either way, all other people stay whole.
func (c *change) regroup(retrain bool) error {
	if c.Rows() == 0 {
		c.Training, c.files.Attached[modelFile] = nil, nil
		return c.settle(nil, nil)
	}
	bonds, err := c.bonds()
	if err != nil {
		return err
	}
	joining, err := c.heed(bonds)
	if err != nil {
		return err
	}
	if retrain {
		return c.regroupAll(bonds)
	}
	return c.regroupSome(joining, bonds)
}

func (c *change) regroupAll(bonds []bond) error {
	rows, err := c.gatherAll()
	if err != nil {
		return err
	}
	now := &training{Rows: len(rows)}
	for number, t := range c.files.Sources {
		if t.Rows() > 0 {
			now.Sources, now.SourceRows = append(now.Sources, number), append(now.SourceRows, t.Rows())
		}
	}
	t, err := c.openSources(c.job, now.Sources, func(number int) (*table.File, error) {
		return index.Whole(c.files, c.files.Sources[number]), nil
	})
	if err != nil {
		return err
	}
	defer t.Close()
	if err := t.Infer(); err != nil {
		return err
	}
	m := &saved{schema: t.Schema}
	r, err := engine.Run(c.job, pairing.Supplier{Tables: t}, c.decider(rows, bonds), func(r *engine.Result) error {
		m.model, now.Prior = r.Candidates.Model, r.Prior
		return nil
	})
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(r) // it may lie in files that go with it
	c.update.Model, c.update.Warnings = r.Basis, append(c.update.Warnings, r.Warnings...)
	if err := c.settle(rows, r.Placings); err != nil || !c.update.Saved {
		return err
	}
	c.Training, now.People = now, c.People
	if err := c.saveModel(m); err != nil {
		return err
	}
	return c.reindex(m.schema)
}

func (c *change) regroupSome(joining map[people.ID]bool, bonds []bond) error {
	m, err := c.loadModel()
	if err != nil {
		return err
	}
	rows, err := c.gather(joining, m)
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return c.settle(nil, nil)
	}
	return c.overRows(rows, bonds, m, func(supplier engine.Supplier, d *probabilistic.Decider) error {
		r, err := engine.Run(c.job, supplier, d)
		if err != nil {
			return err
		}
		defer runtime.KeepAlive(r)
		return c.settle(rows, r.Placings)
	})
}

// overRows gives do what it takes to group some rows, which are in order, by the saved model.
func (c *change) overRows(
	rows []people.Row, bonds []bond, m *saved, do func(engine.Supplier, *probabilistic.Decider) error,
) error {
	serials := make([][]uint32, len(c.files.Sources))
	for _, row := range rows {
		serials[row.Source] = append(serials[row.Source], row.Serial)
	}
	readers := c.readers()
	t, err := c.openSources(c.job, c.Training.Sources, func(number int) (*table.File, error) {
		return readers[number].Table(serials[number])
	})
	if err != nil {
		return err
	}
	defer t.Close()
	for side, number := range c.Training.Sources {
		t.Readers[side].Rows = len(serials[number])
	}
	if err := t.Adopt(m.schema); err != nil {
		return err
	}
	// These rows were chosen for resembling each other, so they cannot show how rare a match is.
	d := c.decider(rows, bonds)
	d.Known.Prior, d.Population = c.Training.odds(c.Rows()-c.update.Added+c.update.Removed, c.People)
	return do(pairing.Supplier{Tables: t, Saved: m.model}, d)
}

// openSources returns the rows that open gives for each of some sources, as the tables of a job.
func (r *Register) openSources(
	j *job.Job, sources []int, open func(number int) (*table.File, error),
) (*source.Tables, error) {
	spec := source.Spec{Openers: map[string]source.Opener{}, Config: r.configOf(sources)}
	for _, number := range sources {
		name := r.files.Sources[number].Name
		spec.Paths, spec.Names = append(spec.Paths, name), append(spec.Names, name)
		spec.Openers[name] = func(string, table.Options) (*table.File, error) {
			file, err := open(number)
			if err == nil {
				file.Path = fmt.Sprintf("%s (source %s)", r.files.Dir, name)
			}
			return file, err
		}
	}
	t, err := source.OpenUnread(j, spec, nil)
	if err != nil {
		return nil, err
	}
	for _, reader := range t.Readers {
		reader.Stored = true
	}
	return t, nil
}

// decider returns one that keeps the settled people among some rows whole, and obeys the bonds.
func (c *change) decider(rows []people.Row, bonds []bond) *probabilistic.Decider {
	known := &resolve.Constraints{Decisions: decisionsAmong(rows, bonds), OnlyThroughOthers: true}
	if c.People > 0 && c.line.Cause != people.ByRebuild {
		known.Person = func(row uint32) uint32 { return uint32(c.settled(rows[row])) }
	}
	if len(c.Config.OneRowPerPerson) > 0 {
		known.OneRowSource = func(row uint32) string { return c.oneRowSource(rows[row].Source) }
	}
	return &probabilistic.Decider{Job: c.job, Cutoff: resolve.Cutoff{Threshold: 0.5}, Known: known}
}
