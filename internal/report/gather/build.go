package gather

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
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
		Clustered: decided.People != nil, Cutoffs: report.NewCutoffs(decided.Threshold), Basis: decided.Basis,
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
			Rows: s.Rows, Linked: s.Linked,
		})
	}
	if decided.Candidates == nil { // CLKs have only their scores to show
		decided.EachCandidate(0, figures.Cutoffs.Add)
		return figures, nil
	}
	for _, field := range fieldsOf(decided.Candidates.Model) {
		figures.Fields = append(figures.Fields, field.Name)
	}
	figures.Sealed = decided.Candidates.Model.Sealed != nil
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
	if c.Encoded != nil {
		figures.Pairs = report.NewPairs(fieldsOf(c.Model), c.Encoded.Features(), decided.Scorer)
		for edge := range view.sampleLinks {
			vector, _, err := c.Encoded.Vector(edge.X, edge.Y)
			if err != nil {
				return err
			}
			figures.Pairs.Add(vector, edge.Stage, nil)
		}
		return nil
	}
	rules, comparer := &c.Model.Rules, compare.NewComparer(c.Model.Rules)
	figures.Keys = len(c.Model.Plan.Keys)
	figures.Pairs = report.NewPairs(rules.Fields, comparer.Features, decided.Scorer)
	var unequal []int
	for edge := range view.sampleLinks {
		x, y := c.Records(edge)
		unequal = unequal[:0]
		for f := range rules.Fields {
			if rules.Differ(f, x, y) {
				unequal = append(unequal, f)
			}
		}
		figures.Pairs.Add(comparer.Compare(x, y), rules.Stage(x, y), unequal)
	}
	return nil
}
