package evaluate

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/bloomlink/bloomlink/internal/report"
)

// Inputs has the paths of what was measured, for the page to name.
type Inputs struct {
	Links, Reference string
	Files            []string
}

func (in Inputs) sentence() string {
	var files []string
	for _, path := range in.Files {
		files = append(files, filepath.Base(path))
	}
	return fmt.Sprintf("%s, made from %s, judged by %s", filepath.Base(in.Links), strings.Join(files, " and "),
		filepath.Base(in.Reference))
}

// WriteReport writes the result as one HTML page, with the ROC curve and with small counts suppressed.
func (r *Result) WriteReport(w io.Writer) error {
	page := report.Page{Title: "Linkage accuracy", Subtitle: r.Inputs.sentence()}
	page.Lead = []report.Block{report.Paragraph(r.Basis.sentence())}
	for _, note := range r.Notes {
		page.Lead = append(page.Lead, report.Warning(note))
	}
	method := "Intervals are Wilson's, with DeLong's variance for the AUC."
	if r.Basis == BasisSample {
		method = "Intervals are from a Bayesian bootstrap within strata."
	}
	method = "Specificity and AUC count rows of the smaller file, " +
		"each with its best candidate; a row with none scores zero. " + method
	if r.ByPerson != nil {
		method = methodForClusters
	}
	page.Add("Measures", report.Beside{r.measureTable(suppressed), r.countTable(suppressed)},
		report.Note("Sensitivity, PPV and F1 count pairs. "+method),
		report.Note(fmt.Sprintf("Counts under %d are suppressed. "+
			"A figure that would give one away is shown as a bound, or as %s.", report.Least, report.Withheld)))
	if r.ByPerson != nil {
		r.ByPerson.addTo(&page)
	}
	if r.knows(AUC) && !r.fewRows() {
		page.Add("ROC curve", r.rocCharts()...)
	}
	if len(r.Cuts) > 0 {
		note := report.Note("Each line links every listed pair with that " + r.scoreName +
			" or more, ambiguous or not. " +
			"Counts are rounded to tens and shares follow them, so that no two lines differ by a small count. " +
			"F1 is rounded from its true value, in steps of at least ten pairs, so lines may tie with the best.")
		blocks := []report.Block{r.cutOffTable(suppressed), note}
		if r.hasBest() {
			blocks = append(blocks, report.Paragraph(r.bestCutOff()))
		}
		page.Add("Cut-offs", blocks...)
	}
	return page.Write(w)
}

// rocCharts draws the curve whole, and its corner, where a good linkage has all its detail.
func (r *Result) rocCharts() []report.Block {
	all := r.Curve[len(r.Curve)-1]
	point := func(falseRows, foundRows float64) report.Point {
		round := func(n, total float64) float64 { return min(math.Round(n/10)/math.Round(total/10), 1) }
		return report.Point{X: 100 * round(falseRows, all.FalseRows), Y: 100 * round(foundRows, all.FoundRows)}
	}
	var curve report.Line
	for _, cut := range r.Curve {
		curve.Points = append(curve.Points, point(cut.FalseRows, cut.FoundRows))
	}
	made := point(r.FalseRows, r.FoundRows)
	chart := report.LineChart{
		Caption: "Rows of the smaller file, at every cut-off",
		X:       report.Axis{Label: "1 − specificity (%)", Max: 100},
		Y:       report.Axis{Label: "Sensitivity (%)", Max: 100},
		Lines:   []report.Line{curve, {Points: []report.Point{{}, {X: 100, Y: 100}}, Dashed: true}},
		Marks:   []report.Mark{{Point: made, Label: "as linked"}},
	}
	corner, span := chart, min(math.Ceil(2*max(made.X, 100-made.Y, 0.5)), 100)
	corner.Caption = "The top left corner, enlarged"
	corner.X.Max, corner.Y.Min = span, 100-span
	corner.Lines = []report.Line{{Points: clip(curve.Points, span)}}
	return []report.Block{chart, corner, report.Note("The curve is drawn from counts rounded to tens.")}
}

// clip ends a rising curve where it passes x.
func clip(points []report.Point, x float64) []report.Point {
	for i, p := range points {
		if p.X > x {
			last := points[i-1]
			return append(points[:i:i], report.Point{X: x, Y: last.Y + (p.Y-last.Y)*(x-last.X)/(p.X-last.X)})
		}
	}
	return points
}
