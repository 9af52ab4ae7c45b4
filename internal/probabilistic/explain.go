package probabilistic

import (
	"fmt"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Explanation says why a pair of rows is or is not a link.
type Explanation struct {
	// OfPeople is true if the rows were grouped into people. Probability then rests on the two rows alone.
	OfPeople bool
	// Paths has the table of each row.
	Paths       []string
	Linked      bool
	Why         string
	Probability float64
	// Weight is the evidence against strangers, in bits, and Relatives how much of it they explain as well.
	Weight, Relatives float64
	Fields            []ExplainedField
}

// Verdict says what the two rows are.
func (e *Explanation) Verdict() string {
	switch {
	case e.OfPeople && e.Linked:
		return "one person"
	case e.OfPeople:
		return "different people"
	case e.Linked:
		return "a link"
	}
	return "not a link"
}

// ExplainedField is one field of a pair, and what it adds to the weight.
type ExplainedField struct {
	Name string
	// Values has that of each source, as cleaned.
	Values        []string
	Contributions []trained.Contribution
}

// Explain links two tables, and explains the pair with one id from each.
func (d *Decider) Explain(supplier engine.Supplier, ids []string) (e *Explanation, err error) {
	request := d.Request()
	request.Pins = append(request.Pins, engine.Pin{IDs: ids})
	err = engine.Supply(d.Job, supplier, request, func(c *engine.Candidates) error {
		if err := d.train(c); err != nil {
			return err
		}
		l, err := d.link(c)
		if err != nil {
			return err
		}
		pair, labelled := c.Pinned[len(d.Labels)], c.Pinned[:len(d.Labels)]
		e = l.explain(c, pair)
		if slices.Contains(labelled, pair) {
			e.Why = "a label says so"
		}
		return nil
	})
	return e, err
}

// explainFields sets out the evidence of two records, whose values go in that order.
func explainFields(c *engine.Candidates, judge *model.Judge, x, y clean.Record) (*Explanation, model.Evidence) {
	e := new(Explanation)
	for f, field := range c.Tables.Schema.Fields {
		values := []string{spell(field.Kind, x.Field(f)), spell(field.Kind, y.Field(f))}
		e.Fields = append(e.Fields, ExplainedField{Name: field.Name, Values: values})
	}
	vector, explainer := judge.Compare(x, y), trained.NewExplainer(judge)
	for i, outcome := range vector {
		if outcome.Level == compare.Missing {
			continue
		}
		added, field := explainer.Contribution(i, outcome), &e.Fields[judge.Features[i].Field]
		field.Contributions = append(field.Contributions, added)
		e.Weight += added.Bits
	}
	evidence := judge.Weigh(vector)
	if evidence.Ratio > 0 {
		e.Relatives = math.Log2(evidence.Ratio / evidence.Net)
	}
	return e, evidence
}

func (l *linkage) explain(c *engine.Candidates, pair [2]uint32) *Explanation {
	edge := c.EdgeOf(pair)
	x, y := c.Records(edge)
	e, evidence := explainFields(c, l.judge, x, y)
	e.Probability, e.Paths = l.Probability(edge), []string{c.Sources[0].Path, c.Sources[1].Path}
	if c.Held != c.Sources[0] {
		for _, field := range e.Fields {
			slices.Reverse(field.Values)
		}
	}
	if at := slices.IndexFunc(l.matches, func(m resolve.Match) bool { return m.Rows == pair }); at >= 0 {
		e.Linked, e.Probability = true, float64(l.matches[at].Probability)
		e.Why = fmt.Sprintf("its probability reaches the threshold of %.6g, and no rival comes close", l.Threshold)
	} else {
		e.Why = l.whyUnlinked(c, pair, e, evidence)
	}
	return e
}

func spell(k kind.Kind, value []uint64) string {
	switch {
	case len(value) == 0:
		return ""
	case k.IsName():
		return clean.Name(value).String()
	case k == kind.Event:
		return clean.Event(value[0]).String()
	case k == kind.BirthDate:
		return clean.Date(value[0]).String()
	}
	return string(clean.Text(value))
}

func (l *linkage) whyUnlinked(c *engine.Candidates, pair [2]uint32, e *Explanation, evidence model.Evidence) string {
	if evidence.Ratio == 0 {
		return unidentified
	}
	ends := c.Ends()
	for _, m := range l.matches {
		for end, row := range pair {
			if m.Rows[end] == row {
				partner := ends[1-end].ID(m.Rows[1-end])
				return fmt.Sprintf("%s is linked to %s, at probability %.6f", ends[end].ID(row), partner, m.Probability)
			}
		}
	}
	own, population := c.EdgeOf(pair), float64(c.Probing.Usable)
	found := slices.ContainsFunc(c.Edges, func(edge model.Edge) bool { return edge.X == own.X && edge.Y == own.Y })
	ambiguous := l.Verdict(0, pair[0]).Fate == resolve.Ambiguous || l.Verdict(1, pair[1]).Fate == resolve.Ambiguous
	switch {
	case ambiguous && e.Probability > 0.01:
		return "it is ambiguous: a different person is at least half as probable"
	case evidence.Net >= population && !found:
		return "the search did not find it, though the evidence is strong; a label can link it"
	}
	return whyWeak(evidence, c.Probing.Usable,
		fmt.Sprintf("the evidence is too weak for the threshold of %.6g among %d rows", l.Threshold, c.Probing.Usable))
}

const unidentified = "no name, parent's name, number, address or contact agrees, and other fields alone make no link"

// whyWeak says what makes some evidence too weak among so many rows, if anything in particular does.
func whyWeak(evidence model.Evidence, population int, otherwise string) string {
	switch {
	case evidence.Ratio == 0:
		return unidentified
	case evidence.Ratio >= 2*evidence.Net && evidence.Ratio >= float64(population):
		return "relatives, such as twins or siblings, explain the agreement better than one person does"
	}
	return otherwise
}
