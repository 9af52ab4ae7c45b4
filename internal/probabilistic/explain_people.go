package probabilistic

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/source"
)

// ExplainPeople groups the rows of some sources, and explains what became of the two that [source.FindRow] finds.
func (d *Decider) ExplainPeople(supplier engine.Supplier, names [2]string) (e *Explanation, err error) {
	err = engine.Supply(d.Job, supplier, d.Request(), func(c *engine.Candidates) (err error) {
		var pair [2]uint32
		for i, name := range names {
			if pair[i], err = findRow(c, name); err != nil {
				return err
			}
		}
		e, err = d.ExplainRows(c, pair)
		return err
	})
	return e, err
}

func findRow(c *engine.Candidates, name string) (uint32, error) {
	var sources []string
	for _, s := range c.Sources {
		sources = append(sources, s.Name)
	}
	return source.FindRow(name, sources, func(number int, id string) (uint32, bool, error) {
		var own []byte
		for row := range uint32(c.Held.Set.RowCount()) {
			if from := c.SourceOf(row); from.Index == number {
				if own = from.AppendID(own[:0], row); string(own) == id {
					return row, true, nil
				}
			}
		}
		return 0, false, nil
	})
}

// ExplainRows is ExplainPeople for two rows of the candidates.
func (d *Decider) ExplainRows(c *engine.Candidates, pair [2]uint32) (*Explanation, error) {
	if pair[0] == pair[1] {
		return nil, fmt.Errorf("both ids name the row %s; give two different rows", rowName(c, pair[0]))
	}
	if err := d.train(c); err != nil {
		return nil, err
	}
	known, err := d.constraints(c)
	if err != nil {
		return nil, err
	}
	edges, judges, err := d.weigh(c)
	if err != nil {
		return nil, err
	}
	clustering, err := resolve.Cluster(d.Job.Pool, judges, c.Held.Set, edges, d.Cutoff, known)
	if err != nil {
		return nil, err
	}
	own, set := c.EdgeOf(pair), c.Held.Set
	found := own.X == own.Y || slices.ContainsFunc(c.Edges, func(edge model.Edge) bool {
		return edge.X == min(own.X, own.Y) && edge.Y == max(own.X, own.Y)
	})
	x, y := c.Records(own)
	judge := judges(0).Between(set.Source(own.X), set.Source(own.Y))
	e, evidence := explainFields(c, judge, x, y)
	r := clustering.Why(judges(0), pair, found)
	e.OfPeople, e.Linked, e.Probability = true, r.Together(), r.Alone
	e.Paths = []string{c.SourceOf(pair[0]).Path, c.SourceOf(pair[1]).Path}
	if e.Why = whyPlaced(c, r, clustering.Threshold); r.Cause == resolve.Weak {
		e.Why = whyWeak(evidence, max(d.Population, c.Held.Usable), e.Why)
	}
	return e, nil
}

func rowName(c *engine.Candidates, row uint32) string {
	from := c.SourceOf(row)
	if len(c.Sources) > 1 {
		return from.Name + source.Separator + from.ID(row)
	}
	return from.ID(row)
}

func whyPlaced(c *engine.Candidates, r resolve.Reason, threshold float64) string {
	bar := fmt.Sprintf("the threshold of %.6g", threshold)
	first, second := rowName(c, r.Rows[0]), rowName(c, r.Rows[1])
	switch r.Cause {
	case resolve.SharedID:
		return "they have the same person id"
	case resolve.Decided:
		return "the labels say so"
	case resolve.Identical:
		return "they are identical, and say enough to tell one person from others"
	case resolve.Direct:
		return "their evidence reaches " + bar
	case resolve.Indirect:
		return "their own evidence does not reach " + bar + ", but other rows of the person join them"
	case resolve.Kept:
		return "their own evidence does not reach " + bar + " now, but other rows or an earlier model " +
			"joined them, and a person stays whole until a decision, a removal or a rebuild"
	case resolve.Barred:
		if r.Decision != nil {
			return fmt.Sprintf("%s and %s are different people according to %s", first, second, r.Decision.Where)
		}
		return fmt.Sprintf("%s has one row for each person, and %s and %s would be two", r.Source, first, second)
	case resolve.Vague:
		return first + " has identical rows, and says too little to be one person even with those"
	case resolve.Torn:
		return "it is ambiguous: " + first + " fits another person about as well, and joins neither"
	case resolve.Outweighed:
		return fmt.Sprintf("their own evidence reaches %s, but with their other rows the probability is %.6f",
			bar, r.Wholes)
	case resolve.Settled:
		return "their evidence reaches " + bar + ", but they were not joined when they came, " +
			"and two people are merged only by a new row, a decision or a rebuild"
	case resolve.Unfound:
		return "the search did not find the pair, though the evidence is strong; a label can join them"
	case resolve.Rivalled:
		return "their evidence reaches " + bar + ", but rival claims on them, or on their other rows, kept them apart"
	}
	return "their evidence is too weak for " + bar
}
