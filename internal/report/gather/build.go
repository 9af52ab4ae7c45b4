package gather

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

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
		Version: version(), Encoded: r.profiles == nil, Scoring: decided.Scoring, Warnings: decided.Warnings,
		Candidates: decided.Compared, Links: decided.Linked, People: decided.Clusters,
		FalseLinks: decided.FalseLinks, MissedLinks: decided.MissedLinks, UnfoundLinks: decided.UnfoundLinks,
		Clustered: decided.People != nil, Cutoffs: report.NewCutoffs(decided.Threshold),
	}
	for i, s := range decided.Sources {
		sum, err := r.checksums[i]()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
		name := filepath.Base(s.Path)
		if decided.Pooled {
			name = s.Name
		}
		figures.Files = append(figures.Files, report.File{
			Name: name, Checksum: sum, Sizes: map[int]int{},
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
				p.tally(&figures.Files[i], decided.Sources[i], view.isLinked(i))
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
	var features []compare.Feature
	var vectorOf func(x, y uint32) (compare.Vector, error)
	if c.Encoded != nil {
		features = c.Encoded.Features()
		vectorOf = func(x, y uint32) (compare.Vector, error) {
			vector, _, err := c.Encoded.Vector(x, y)
			return vector, err
		}
	} else {
		comparer := compare.NewComparer(c.Model.Rules)
		features, figures.Keys = comparer.Features, len(c.Model.Plan.Keys)
		vectorOf = func(x, y uint32) (compare.Vector, error) {
			return comparer.Compare(c.Records(model.Edge{X: x, Y: y})), nil
		}
	}
	figures.Pairs = report.NewPairs(fieldsOf(c.Model), features, decided.Scorer)
	for x, y := range view.sampleLinks {
		vector, err := vectorOf(x, y)
		if err != nil {
			return err
		}
		figures.Pairs.Add(vector)
	}
	return nil
}
