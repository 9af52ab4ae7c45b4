package gather

import (
	"path/filepath"

	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/report"
)

// ExplanationPage lays out the page of one pair, which has these ids.
func ExplanationPage(e *probabilistic.Explanation, ids []string) *report.Page {
	figures := report.Explanation{
		Version: version(), IDs: ids, Verdict: e.Verdict(), Why: e.Why,
		Probability: e.Probability, Weight: e.Weight, Relatives: e.Relatives,
	}
	for _, path := range e.Paths {
		figures.Files = append(figures.Files, filepath.Base(path))
	}
	for _, field := range e.Fields {
		explained := report.ExplainedField{Name: field.Name, Values: field.Values}
		for _, c := range field.Contributions {
			explained.Steps = append(explained.Steps, report.Step(c))
		}
		figures.Fields = append(figures.Fields, explained)
	}
	return figures.Page()
}
