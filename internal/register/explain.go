package register

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/register/people"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// SourceNames returns the names of the sources, in the order of their numbers.
func (r *Register) SourceNames() (names []string) {
	for _, t := range r.files.Sources {
		names = append(names, t.Name)
	}
	return names
}

// Explain says why two rows are one person or are not, by the model and the decisions that the register has now.
// It reads only the rows of their people.
func (r *Register) Explain(j *job.Job, names [2]string) (e *probabilistic.Explanation, _ error) {
	sources := r.SourceNames()
	find := func(number int, id string) (people.Row, bool, error) {
		row, err := r.FindID(sources[number], id)
		return row, row.Person != 0, err
	}
	var named, rows []people.Row
	for _, name := range names {
		row, err := source.FindRow(name, sources, find)
		if err != nil {
			return nil, err
		}
		own, err := r.RowsOf(row.Person)
		if err != nil {
			return nil, err
		}
		named, rows = append(named, row), append(rows, own...)
	}
	people.Sort(rows)
	rows = slices.Compact(rows)
	var pair [2]uint32
	for i, row := range named {
		pair[i] = uint32(slices.IndexFunc(rows, func(other people.Row) bool { return other.Place == row.Place }))
	}

	// A change that adds no row leaves every person as they are.
	c := &change{Register: *r, job: j}
	if err := c.loadDecisions(); err != nil {
		return nil, err
	}
	bonds, err := c.bonds()
	if err != nil {
		return nil, err
	}
	m, err := c.loadModel()
	if err != nil {
		return nil, err
	}
	err = c.overRows(rows, bonds, m, func(supplier engine.Supplier, d *probabilistic.Decider) error {
		return engine.Supply(j, supplier, d.Request(), func(candidates *engine.Candidates) (err error) {
			e, err = d.ExplainRows(candidates, pair)
			return err
		})
	})
	return e, err
}
