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
	Linked      bool
	Why         string
	Probability float64
	// Weight is the evidence against strangers, in bits, and Relatives how much of it they explain as well.
	Weight, Relatives float64
	Fields            []ExplainedField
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

func (l *linkage) explain(c *engine.Candidates, pair [2]uint32) *Explanation {
	edge := c.EdgeOf(pair)
	e := &Explanation{Probability: l.Probability(edge)}
	for f, field := range c.Tables.Schema.Fields {
		explained := ExplainedField{Name: field.Name}
		for _, s := range c.Sources {
			record := s.Set.Record(s.Set.RecordOf(pair[c.End(s)]))
			explained.Values = append(explained.Values, spell(field.Kind, record.Field(f)))
		}
		e.Fields = append(e.Fields, explained)
	}
	vector, explainer := l.judge.Compare(c.Records(edge)), trained.NewExplainer(l.judge)
	for i, outcome := range vector {
		if outcome.Level == compare.Missing {
			continue
		}
		added, field := explainer.Contribution(i, outcome), &e.Fields[l.judge.Features[i].Field]
		field.Contributions = append(field.Contributions, added)
		e.Weight += added.Bits
	}
	evidence := l.judge.Weigh(vector)
	if evidence.Ratio > 0 {
		e.Relatives = math.Log2(evidence.Ratio / evidence.Net)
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
		return "no name, parent's name, number, address or contact agrees, and other fields alone make no link"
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
	case e.Relatives >= 1 && evidence.Ratio >= population:
		return "relatives, such as twins or siblings, explain the agreement better than one person does"
	}
	return fmt.Sprintf("the evidence is too weak for the threshold of %.6g among %d rows",
		l.Threshold, c.Probing.Usable)
}
