package probabilistic

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/resolve"
)

// constraints returns what the labels and the config say of the rows that are to be clustered.
func (d *Decider) constraints(c *engine.Candidates) (known resolve.Constraints, err error) {
	if d.Known != nil {
		return *d.Known, nil
	}
	if slices.ContainsFunc(c.Sources, func(s *engine.Source) bool { return s.OneRowPerPerson }) {
		known.OneRowSource = func(row uint32) string {
			if s := c.SourceOf(row); s.OneRowPerPerson {
				return s.Name
			}
			return ""
		}
	}
	rowOf, err := locateLabels(c, d.Labels)
	known.Decisions = decisionsOf(d.Labels, rowOf)
	return known, err
}

// locateLabels returns the rows that the labels name, as far as the job has them.
// A label without sources may name a row of any source, if only one has its id.
func locateLabels(c *engine.Candidates, labels []linkfile.Label) (map[linkfile.RowName]uint32, error) {
	wanted, rowOf := map[linkfile.RowName]*linkfile.Label{}, map[linkfile.RowName]uint32{}
	for i, label := range slices.Backward(labels) {
		wanted[label.Row(0)], wanted[label.Row(1)] = &labels[i], &labels[i]
	}
	var id []byte
	for row := uint32(0); len(labels) > 0 && int(row) < c.Held.Set.RowCount(); row++ {
		from := c.SourceOf(row)
		id = from.AppendID(id[:0], row)
		for _, source := range [2]string{from.Name, ""} {
			label := wanted[linkfile.RowName{Source: source, ID: string(id)}]
			if label == nil {
				continue
			}
			name := linkfile.RowName{Source: source, ID: string(id)}
			if other, seen := rowOf[name]; seen && other != row {
				return nil, fmt.Errorf("%s: both %s and %s have a row with the id %q; "+
					"say which is meant in the columns source_a and source_b",
					label.Line, c.SourceOf(other).Name, from.Name, name.ID)
			}
			rowOf[name] = row
		}
	}
	return rowOf, nil
}

// decisionsOf turns sure labels into decisions on the rows that are at hand.
func decisionsOf(labels []linkfile.Label, rowOf map[linkfile.RowName]uint32) (decisions []resolve.Decision) {
	pairs := func(yield func([2]linkfile.RowName, bool) bool) {
		for _, label := range labels {
			if !yield([2]linkfile.RowName{label.Row(0), label.Row(1)}, label.Decision == linkfile.Match) {
				return
			}
		}
	}
	standIn := resolve.StandIns(pairs, func(name linkfile.RowName) bool {
		_, here := rowOf[name]
		return here
	})
	for _, label := range labels {
		x, hasX := standIn[label.Row(0)]
		y, hasY := standIn[label.Row(1)]
		if hasX && hasY {
			decisions = append(decisions, resolve.Decision{
				Rows: [2]uint32{rowOf[x], rowOf[y]}, Match: label.Decision == linkfile.Match,
				Where: label.Line.String(),
			})
		}
	}
	return decisions
}
