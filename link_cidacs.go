package bloomlink

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/cidacs"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Method says how [Link] decides.
type Method string

// The methods.
const (
	// Probabilistic learns a model from the files, and gives each link a probability.
	Probabilistic Method = "probabilistic"
	// CIDACS is the published CIDACS-RL method, which gives a score: a weighted mean of similarities.
	CIDACS Method = "cidacs"
)

// measure names what the method gives a pair.
func (m Method) measure() string {
	if m == CIDACS {
		return "score"
	}
	return "probability"
}

func (o *Options) checkMethod() error {
	var needless string
	switch {
	case o.Method == "" || o.Method == Probabilistic:
		return nil
	case o.Method != CIDACS:
		return fmt.Errorf("%w: the method must be %s or %s, not %q", ErrOption, Probabilistic, CIDACS, o.Method)
	case o.Model != nil:
		needless = "model"
	case o.Precision != 0:
		needless = "precision"
	case o.Labels != "":
		needless = "labels"
	case o.Cardinality != "" && o.Cardinality != OneToOne:
		needless = "cardinality"
	default:
		return nil
	}
	return fmt.Errorf("%w: the cidacs method links one to one by a fixed score, so it takes no %s; leave that out", ErrOption, needless)
}

// linkCIDACS takes the rows of the held file as the queries.
func (j *job) linkCIDACS() (*Linkage, error) {
	weights, err := j.config.Weights(j.schema.Fields)
	if err != nil {
		return nil, err
	}
	scorer, err := cidacs.NewScorer(j.schema.Fields, weights)
	if err != nil {
		return nil, err
	}
	m, err := j.prepare()
	if err != nil {
		return nil, err
	}
	// The score ignores how common a name is, so it accepts pairs that the screen thinks faint.
	const leniency = 16 // half bits
	m.plan.Floor -= leniency
	heldKeep, probingKeep := j.held.Keep, j.probing.Keep
	spellers := [2]*cidacs.Speller{scorer.NewSpeller(j.held), scorer.NewSpeller(j.probing)}
	c, err := j.search(m)
	if err != nil {
		return nil, err
	}
	j.held.Keep, j.probing.Keep = heldKeep, probingKeep // the spellers' columns are no part of the result
	// Tiny files have every pair compared, and a nameless row could score 0.92.
	c.edges = slices.DeleteFunc(c.edges, func(edge model.Edge) bool {
		return !m.rules.Usable(c.sets[0].Record(edge.X)) || !m.rules.Usable(c.sets[1].Record(edge.Y))
	})
	threshold := cmp.Or(j.Threshold, cidacs.Threshold)
	chosen, err := scorer.Link(j.pool, c.sets, spellers, c.edges, threshold, j.step("comparing", "pairs", len(c.edges)))
	if err != nil {
		return nil, err
	}
	if j.Unlinked != nil {
		if err := j.listUnlinked(m, c.sets, chosen.Verdict); err != nil {
			return nil, err
		}
	}
	matches, spurned := j.listChoices(chosen, c.sets[0].RowCount())
	l := &Linkage{
		Summary: Summary{Files: j.countUnusable(j.fileSummaries(), c), Method: CIDACS, Model: scorer.String(), Threshold: threshold, Candidates: len(c.edges), Links: len(matches)},
		links:   j.sortLinks(matches, spurned), candidates: j.Candidates, workers: j.pool.Workers,
	}
	for side := range l.sets {
		l.sets[side], l.Summary.Files[side].Linked = c.sets[j.place(side)], len(matches)
	}
	l.Summary.finish(j.started)
	return l, cmp.Or(j.pool.Context.Err(), j.reportCIDACS(l, chosen))
}

// listChoices returns the links and, if they are wanted, the other queries' best candidates.
func (j *job) listChoices(chosen *cidacs.Linkage, queries int) (matches, spurned []resolve.Match) {
	matches = memory.Make[resolve.Match](j.pool.Space, queries)[:0]
	for row := range uint32(queries) {
		choice := chosen.Choice(0, row)
		match := resolve.Match{Rows: [2]uint32{row, choice.Row}, Probability: choice.Score, Edge: model.Edge{Stage: choice.Stage}}
		if fate := chosen.Verdict(0, row).Fate; fate == resolve.Linked {
			matches = append(matches, match)
		} else if j.Candidates && fate != resolve.NoCandidate {
			spurned = append(spurned, match)
		}
	}
	return matches, spurned
}
