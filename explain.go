package bloomlink

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/resolve"
)

// Explanation says why a pair of rows is or is not a link.
type Explanation struct {
	Linked bool
	// Why says it in a sentence.
	Why string
	// Probability is zero for a pair that the search did not find, or that has no chance.
	Probability float64
	// Weight is the evidence against strangers, in bits, and the sum of the
	// fields' contributions. Relatives is how much of it they explain as well.
	Weight, Relatives float64
	Fields            []ExplainedField
}

// ExplainedField is one field of a pair, as cleaned, and what it adds to the weight.
type ExplainedField struct {
	Name, A, B    string
	Contributions []Contribution
}

// Explain runs the job that [Link] would, and explains one pair of its rows.
func Explain(ctx context.Context, a, b, idA, idB string, options Options) (_ *Explanation, err error) {
	options.Candidates, options.Keep = false, nil
	j, err := open(ctx, []string{a, b}, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	defer j.budget()(&err)
	j.pin("", linkfile.Label{IDs: [2]string{idA, idB}})
	run, err := j.link()
	if err != nil {
		return nil, err
	}
	pair := &j.pinned.pairs[0]
	edge, rows := j.pinnedEdge(run.candidates, pair), j.pinnedRows(pair)
	records := [2]clean.Record{run.sets[0].Record(edge.X), run.sets[1].Record(edge.Y)}
	pattern := run.judge.Compare(records[0], records[1])
	evidence := run.judge.Weigh(pattern)
	e := &Explanation{Probability: run.resolved.Probability(edge)}
	for f, field := range j.schema.Fields {
		e.Fields = append(e.Fields, ExplainedField{Name: field.Name, A: spell(field.Kind, records[j.place(0)].Field(f)), B: spell(field.Kind, records[j.place(1)].Field(f))})
	}
	for i, outcome := range pattern {
		if feature := &run.judge.Features[i]; outcome.Level != compare.Missing {
			c := contribution(run.judge, i, outcome)
			e.Fields[feature.Field].Contributions, e.Weight = append(e.Fields[feature.Field].Contributions, c), e.Weight+c.Bits
		}
	}
	if evidence.Ratio > 0 {
		e.Relatives = math.Log2(evidence.Ratio / evidence.Net)
	}
	if at := slices.IndexFunc(run.matches, func(m resolve.Match) bool { return m.Rows == rows }); at >= 0 {
		e.Linked, e.Probability = true, float64(run.matches[at].Probability)
	}
	e.Why = j.why(run, e, pair, evidence)
	return e, nil
}

func contribution(judge *model.Judge, feature int, outcome compare.Outcome) Contribution {
	return Contribution{Feature: judge.Features[feature].Label(judge.Fields), Level: outcome.Level.String(), Bits: math.Log2(judge.FeatureRatio(feature, outcome))}
}

func spell(k kind.Kind, value []uint64) string {
	switch {
	case len(value) == 0:
		return ""
	case k.IsName():
		return clean.Name(value).String()
	case k == kind.BirthDate:
		return clean.Date(value[0]).String()
	}
	return string(clean.Text(value))
}

func (j *job) why(run *linkRun, e *Explanation, pair *pin, evidence model.Evidence) string {
	rows := j.pinnedRows(pair)
	if slices.ContainsFunc(j.pinned.pairs[1:], func(p pin) bool { return p.IDs == pair.IDs }) {
		return "a label says so"
	}
	if e.Linked {
		return fmt.Sprintf("its probability reaches the threshold of %.6g, and no rival comes close", run.resolved.Threshold)
	}
	if evidence.Ratio == 0 {
		return "no name, parent's name, number, address or contact agrees, and other fields alone make no link"
	}
	for _, m := range run.matches {
		for place := range rows {
			if m.Rows[place] == rows[place] {
				return fmt.Sprintf("%s is linked to %s, at probability %.6f", idOf(run.sets[place].Label(rows[place])), idOf(run.sets[1-place].Label(m.Rows[1-place])), m.Probability)
			}
		}
	}
	ambiguous := run.resolved.Verdict(0, rows[0]).Fate == resolve.Ambiguous || run.resolved.Verdict(1, rows[1]).Fate == resolve.Ambiguous
	switch likely := evidence.Net >= float64(run.usable[1]); {
	case ambiguous && e.Probability > 0.01:
		return "it is ambiguous: a different person is at least half as probable"
	case likely && !hasEdge(run.edges, j.pinnedEdge(run.candidates, pair)):
		return "the search did not find it, though the evidence is strong; a label can link it"
	case e.Relatives >= 1 && evidence.Ratio >= float64(run.usable[1]):
		return "relatives, such as twins or siblings, explain the agreement better than one person does"
	}
	return fmt.Sprintf("the evidence is too weak for the threshold of %.6g among %d rows", run.resolved.Threshold, run.usable[1])
}
