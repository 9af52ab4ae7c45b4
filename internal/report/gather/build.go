package gather

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/report"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Consumer writes the report of a result to w. The settings list the options that could change it.
func (r *Reporter) Consumer(w io.Writer, settings []string) engine.Consumer {
	return func(decided *engine.Result) error {
		figures, err := r.build(decided)
		if err != nil {
			return err
		}
		figures.Settings = settings
		return figures.Page().Write(w)
	}
}

func (r *Reporter) build(decided *engine.Result) (*report.Linkage, error) {
	figures := &report.Linkage{
		Version: version(), Encoded: r.profiles == nil, Scoring: decided.Scoring, Objection: decided.Objection,
		Candidates: decided.Compared, Links: decided.Linked, People: decided.Clusters,
		FalseLinks: decided.FalseLinks, MissedLinks: decided.MissedLinks, Cutoffs: report.NewCutoffs(decided.Threshold),
	}
	for i, s := range decided.Sources {
		sum, err := r.checksums[i]()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
		figures.Files = append(figures.Files, report.File{
			Name: filepath.Base(s.Path), Checksum: sum, Sizes: map[int]int{},
			Rows: s.Rows, Linked: s.Linked, Ambiguous: s.Ambiguous, Unusable: s.Unusable,
		})
	}
	if decided.Candidates == nil { // CLKs have only their scores to show
		decided.EachCandidate(0, figures.Cutoffs.Add)
		return figures, nil
	}
	for _, field := range fieldsOf(decided.Candidates.Model) {
		figures.Fields = append(figures.Fields, field.Name)
	}
	view := newView(r.job.Pool.Space, decided)
	var comparing error
	tallies := []func(){
		func() {
			view.tally(figures)
			for i, p := range r.profiles {
				p.tally(&figures.Files[i], decided.Sources[i].Set, view.isLinked(i))
			}
		},
		func() { comparing = compareLinks(figures, decided, view) },
	}
	err := r.job.Pool.Each(len(tallies), func(_, i int) { tallies[i]() })
	return figures, cmp.Or(err, comparing)
}

func fieldsOf(m *trained.Model) (fields []schema.Field) {
	if m.Sealed == nil {
		return m.Rules.Fields
	}
	for _, field := range m.Sealed {
		fields = append(fields, schema.Field{Name: field.Name, Kind: field.Kind})
	}
	return fields
}

// compareLinks adds the comparison vectors of a sample of the links, if the model made them.
func compareLinks(figures *report.Linkage, decided *engine.Result, view view) error {
	if decided.Scored() {
		return nil
	}
	c := decided.Candidates
	figures.Basis = "weights trained without labels"
	if !c.Model.Weights.Trained {
		figures.Basis = "built-in weights, as none could be trained"
	}
	var comparer pairComparer = c.Encoded
	if c.Encoded == nil {
		comparer, figures.Keys = newRecordComparer(c), len(c.Model.Plan.Keys)
	}
	figures.Pairs = report.NewPairs(fieldsOf(c.Model), comparer.Features(), decided.Scorer)
	for x, y := range view.sampleLinks {
		vector, keys, err := comparer.Vector(x, y)
		if err != nil {
			return err
		}
		figures.Pairs.Add(vector, keys)
	}
	return nil
}

// pairComparer compares a held record with a probing one, and counts the blocking keys that they share.
type pairComparer interface {
	Features() []compare.Feature
	Vector(x, y uint32) (vector compare.Vector, keys int, err error)
}

// recordComparer is the pairComparer for records in the clear.
type recordComparer struct {
	candidates *engine.Candidates
	comparer   *compare.Comparer
	sketcher   *blocking.Sketcher
}

func newRecordComparer(c *engine.Candidates) recordComparer {
	rules := c.Model.Rules
	return recordComparer{c, compare.NewComparer(rules), blocking.NewSketcher(c.Model.Plan.Lanes, rules.Frequencies)}
}

func (r recordComparer) Features() []compare.Feature { return r.comparer.Features }

func (r recordComparer) Vector(x, y uint32) (vector compare.Vector, keys int, _ error) {
	held, probing := r.candidates.Records(model.Edge{X: x, Y: y})
	if plan := r.candidates.Model.Plan; len(plan.Keys) > 1 { // a lone key allows no recapture
		var a, b blocking.Sketch
		r.sketcher.Sketch(&a, held)
		r.sketcher.Sketch(&b, probing)
		keys = plan.SharedKeys(&a, &b)
	}
	return r.comparer.Compare(held, probing), keys, nil
}
