package bloomlink

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/bloomlink/bloomlink/internal/evaluate"
	"github.com/bloomlink/bloomlink/internal/report"
)

var evaluationBases = map[string]string{
	"truth":  "Measured against a truth file. True pairs that the search never found count as missed.",
	"labels": "Measured against the labelled pairs.",
	"sample": "Estimated from a labelled sample, weighted by stratum. Counts are estimates.",
}

// WriteText writes the evaluation as tables for a terminal.
func (e *Evaluation) WriteText(w io.Writer) error {
	var text bytes.Buffer
	fmt.Fprintln(&text, evaluationBases[e.Basis])
	for _, table := range e.tables(false) {
		text.WriteByte('\n')
		columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(columns, strings.Join(table.Header, "\t"))
		for _, row := range table.Rows {
			fmt.Fprintln(columns, strings.Join(row.Cells, "\t"))
		}
		_ = columns.Flush() // into memory
	}
	if e.Best != nil {
		fmt.Fprintln(&text, "\n"+e.bestCutOff())
	}
	for _, note := range e.Notes {
		fmt.Fprintln(&text, "\n"+note)
	}
	_, err := text.WriteTo(w)
	return err
}

// WriteReport writes the evaluation as one HTML page, with the ROC curve. The page
// holds no names or ids. It hides counts under 10, and shares that would give them away.
func (e *Evaluation) WriteReport(w io.Writer) error {
	page, tables := report.Page{Title: "Linkage accuracy", Subtitle: evaluationBases[e.Basis]}, e.tables(true)
	for _, note := range e.Notes {
		page.Lead = append(page.Lead, report.Warning(note))
	}
	method := "Intervals are Wilson's, with DeLong's variance for the AUC."
	if e.result.Weighted {
		method = "Intervals are from a Bayesian bootstrap within strata."
	}
	page.Add("Measures", report.Beside{tables[0], tables[1]},
		report.Note("Sensitivity, PPV and F1 count pairs. Specificity and AUC count rows of the smaller file, each with its best candidate; a row with none scores zero. "+method),
		report.Note(fmt.Sprintf("Counts under %d are suppressed. A figure that would give one away is shown as a bound, or as %s.", report.Least, report.Withheld)))
	if e.AUC.Value.Known() && !e.fewRows() {
		page.Add("ROC curve", e.rocCharts()...)
	}
	if len(e.CutOffs) > 0 {
		blocks := []report.Block{tables[2], report.Note("Each line links every listed pair with that " + e.scoreName + " or more, ambiguous or not. Counts are rounded to tens and shares follow them, so that no two lines differ by a small count.")}
		if e.Best != nil {
			blocks = append(blocks, report.Paragraph(e.bestCutOff()))
		}
		page.Add("Cut-offs", blocks...)
	}
	return page.Write(w)
}

func (e *Evaluation) bestCutOff() string {
	return fmt.Sprintf("The best cut-off, by F1, is a %s of %s.", e.scoreName, strconv.FormatFloat(e.Best.Score, 'f', -1, 64))
}

// figures spells numbers. If it is true they are for publication, and keep small counts hidden.
type figures bool

func (public figures) count(n Measure) string {
	switch {
	case !n.Known():
		return "n/a"
	case bool(public):
		return report.Count(whole(n))
	}
	return report.Number(whole(n))
}

// share spells a measure of some counts, and reports whether it could be given exactly.
// If a small count of errors would show through, it gives the bound that ten errors would.
func (public figures) share(c evaluate.Counts, measure func(evaluate.Counts) float64, right float64) (text string, exact bool) {
	value, worse := measure(c), c
	for _, n := range [...]*float64{&worse.FalseLinks, &worse.Missed, &worse.FalseRows} {
		if report.Small(whole(Measure(*n))) {
			*n = report.Least
		}
	}
	switch bound := measure(worse); {
	case !bool(public) || math.IsNaN(value):
	case report.Small(whole(Measure(right))) || bound != value && right == 0:
		return report.Withheld, false
	case bound != value:
		return ">" + percent(Measure(math.Floor(bound*1e4)/1e4)), false
	}
	return percent(Measure(value)), true
}

func percent(share Measure) string {
	switch {
	case !share.Known():
		return "n/a"
	case share < 1 && share > 0.9999:
		return ">99.99%"
	}
	return fmt.Sprintf("%.2f%%", 100*share)
}

// shares spells sensitivity, specificity, PPV and F1, leaving out what the evaluation cannot know.
func (e *Evaluation) shares(c evaluate.Counts, public figures) (texts [4]string, exact [4]bool) {
	if !e.Specificity.Value.Known() {
		c.TrueNonLinks = math.NaN()
	}
	texts[0], exact[0] = public.share(c, evaluate.Counts.Sensitivity, c.TrueLinks)
	texts[1], exact[1] = public.share(c, evaluate.Counts.Specificity, c.TrueNonLinks)
	texts[2], exact[2] = public.share(c, evaluate.Counts.PPV, c.TrueLinks)
	texts[3], exact[3] = public.share(c, evaluate.Counts.F1, c.TrueLinks)
	return texts, exact
}

func whole(n Measure) int { return int(math.Round(float64(n))) }

// tens rounds a count to tens, unless it is suppressed anyway.
func tens(n float64) float64 {
	if n < report.Least {
		return n
	}
	return math.Round(n/10) * 10
}

// tables returns the measures, the counts and, if there are any, the cut-offs.
func (e *Evaluation) tables(public figures) []report.Table {
	measures := report.Table{Left: 1, Header: []string{"Measure", "Value", "95% interval"}}
	add := func(name string, m Estimate, value string, exact bool) {
		interval := percent(m.Low)
		if !exact {
			interval = report.Withheld
		} else if m.Low.Known() {
			interval += " to " + percent(m.High)
		}
		measures.Add(report.Plain, name, value, interval)
	}
	values, exact := e.shares(e.result.Counts, public)
	add("Sensitivity", e.Sensitivity, values[0], exact[0])
	add("Specificity", e.Specificity, values[1], exact[1])
	add("PPV", e.PPV, values[2], exact[2])
	add("F1", e.F1, values[3], exact[3])
	if bool(public) && e.AUC.Value.Known() && e.fewRows() {
		add("AUC", e.AUC, report.Withheld, false)
	} else {
		add("AUC", e.AUC, percent(e.AUC.Value), true)
	}

	counts := report.Table{Left: 1, Header: []string{"Outcome", "Count"}}
	counts.Add(report.Plain, "True links", public.count(e.TrueLinks))
	counts.Add(report.Plain, "False links", public.count(e.FalseLinks))
	counts.Add(report.Plain, "Missed pairs", public.count(e.Missed))
	counts.Add(report.Plain, "True non-links", public.count(e.TrueNonLinks))
	if len(e.CutOffs) == 0 {
		return []report.Table{measures, counts}
	}

	cuts := report.Table{Left: 1, Header: []string{"Cut-off", "True links", "False links", "Missed", "Sensitivity", "Specificity", "PPV", "F1"}}
	for _, c := range e.result.Cuts {
		if public {
			for _, n := range [...]*float64{&c.TrueLinks, &c.FalseLinks, &c.Missed, &c.FalseRows, &c.TrueNonLinks} {
				*n = tens(*n)
			}
		}
		style, o := report.Plain, outcomeOf(c.Counts)
		if c.Score == e.result.Best.Score {
			style = report.Strong
		}
		values, _ := e.shares(c.Counts, public)
		cuts.Add(style, append([]string{strconv.FormatFloat(c.Score, 'f', -1, 64), public.count(o.TrueLinks), public.count(o.FalseLinks), public.count(o.Missed)}, values[:]...)...)
	}
	return []report.Table{measures, counts, cuts}
}

// fewRows reports whether there are too few positive or negative rows to publish their ranking.
func (e *Evaluation) fewRows() bool {
	return min(e.result.FoundRows+e.result.MissedRows, e.result.FalseRows+e.result.TrueNonLinks) < report.Least
}

// rocCharts draws the curve whole, and its corner, where a good linkage has all its detail.
func (e *Evaluation) rocCharts() []report.Block {
	all := e.result.Curve[len(e.result.Curve)-1]
	point := func(falseRows, foundRows float64) report.Point {
		round := func(n, total float64) float64 { return min(math.Round(n/10)/math.Round(total/10), 1) }
		return report.Point{X: 100 * round(falseRows, all.FalseRows), Y: 100 * round(foundRows, all.FoundRows)}
	}
	var curve report.Line
	for _, cut := range e.result.Curve {
		curve.Points = append(curve.Points, point(cut.FalseRows, cut.FoundRows))
	}
	made := point(e.result.FalseRows, e.result.FoundRows)
	chart := report.LineChart{
		Caption: "Rows of the smaller file, at every cut-off",
		X:       report.Axis{Label: "1 − specificity (%)", Max: 100},
		Y:       report.Axis{Label: "Sensitivity (%)", Max: 100},
		Lines:   []report.Line{curve, {Points: []report.Point{{}, {X: 100, Y: 100}}, Dashed: true}},
		Marks:   []report.Mark{{Point: made, Label: "as linked"}},
	}
	corner, span := chart, min(math.Ceil(2*max(made.X, 100-made.Y, 0.5)), 100)
	corner.Caption, corner.X.Max, corner.Y.Min, corner.Lines = "The top left corner, enlarged", span, 100-span, []report.Line{{Points: clip(curve.Points, span)}}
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
