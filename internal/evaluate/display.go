package evaluate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/report"
)

// disclosure says how figures are shown: exactly, or with small counts suppressed for publication.
type disclosure bool

const (
	exact      disclosure = false
	suppressed disclosure = true
)

func (d disclosure) count(n float64) string {
	switch {
	case math.IsNaN(n):
		return "n/a"
	case d == suppressed:
		return report.Count(whole(n))
	}
	return report.Number(whole(n))
}

// shown is a measure as text. It is not exact if it was withheld or replaced by a bound.
type shown struct {
	text  string
	exact bool
}

// measure shows a measure of some counts, of which right are the correct decisions that it counts.
// If that would give away a small count of errors, it shows the bound that ten errors would give.
func (d disclosure) measure(c Counts, measure func(Counts) float64, right float64) shown {
	value, worse := measure(c), c
	for _, n := range [...]*float64{&worse.FalseLinks, &worse.Missed, &worse.FalseRows} {
		if report.Small(whole(*n)) {
			*n = report.Least
		}
	}
	switch bound := measure(worse); {
	case d == exact || math.IsNaN(value):
	case report.Small(whole(right)) || bound != value && right == 0:
		return shown{text: report.Withheld}
	case bound != value:
		return shown{text: ">" + percent(math.Floor(bound*1e4)/1e4)}
	}
	return shown{text: percent(value), exact: true}
}

// show returns sensitivity, specificity, PPV and F1 as text.
func (r *Result) show(c Counts, d disclosure) []shown {
	if !r.knows(Specificity) {
		c.TrueNonLinks = math.NaN()
	}
	return []shown{
		d.measure(c, Counts.Sensitivity, c.TrueLinks),
		d.measure(c, Counts.Specificity, c.TrueNonLinks),
		d.measure(c, Counts.PPV, c.TrueLinks),
		d.measure(c, Counts.F1, c.TrueLinks),
	}
}

var measureTitles = [measures]string{"Sensitivity", "Specificity", "PPV", "F1", "AUC"}

func (r *Result) measureTable(d disclosure) report.Table {
	auc := shown{text: percent(r.Estimates[AUC].Value), exact: true}
	if d == suppressed && r.knows(AUC) && r.fewRows() {
		auc = shown{text: report.Withheld}
	}
	t := report.Table{Left: 1, Header: []string{"Measure", "Value", "95% interval"}}
	for m, value := range append(r.show(r.Counts, d), auc) {
		interval := r.Estimates[m].interval()
		if !value.exact {
			interval = report.Withheld
		}
		if Measure(m) != AUC || r.ByPerson == nil {
			t.Add(report.Plain, measureTitles[m], value.text, interval)
		}
	}
	return t
}

func (e Estimate) interval() string {
	if math.IsNaN(e.Low) {
		return percent(e.Low)
	}
	return percent(e.Low) + " to " + percent(e.High)
}

func (r *Result) countTable(d disclosure) report.Table {
	t := report.Table{Left: 1, Header: []string{"Outcome", "Count"}}
	t.Add(report.Plain, "True links", d.count(r.TrueLinks))
	t.Add(report.Plain, "False links", d.count(r.FalseLinks))
	t.Add(report.Plain, "Missed pairs", d.count(r.Missed))
	t.Add(report.Plain, "True non-links", d.count(r.TrueNonLinks))
	return t
}

func (r *Result) cutOffTable(d disclosure) report.Table {
	header := append([]string{"Cut-off", "True links", "False links", "Missed"}, measureTitles[:AUC]...)
	t := report.Table{Left: 1, Header: header}
	for _, c := range r.Cuts {
		f1 := c.F1()
		if d == suppressed {
			for _, n := range [...]*float64{&c.TrueLinks, &c.FalseLinks, &c.Missed, &c.FalseRows, &c.TrueNonLinks} {
				*n = tens(*n)
			}
		}
		cells := []string{decimal(c.Score), d.count(c.TrueLinks), d.count(c.FalseLinks), d.count(c.Missed)}
		values := r.show(c.Counts, d)
		if d == suppressed && values[F1].text != report.Withheld {
			values[F1].text = coarse(f1, r.Best.TrueLinks+r.Best.Missed)
		}
		for _, value := range values {
			cells = append(cells, value.text)
		}
		style := report.Plain
		if c.Score == r.Best.Score {
			style = report.Strong
		}
		t.Add(style, cells...)
	}
	return t
}

// coarse rounds a measure of so many pairs to a step that hides a small count. It keeps the order of the
// values, which a measure of rounded counts would not.
func coarse(share, pairs float64) string {
	steps := []float64{0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2}
	at := slices.IndexFunc(steps, func(step float64) bool { return step*pairs >= report.Least })
	switch {
	case math.IsNaN(share):
		return percent(share)
	case at < 0:
		return report.Withheld
	case share > 1-steps[at]/2:
		return ">" + percent(1-steps[at])
	}
	return percent(math.Round(share/steps[at]) * steps[at])
}

func (r *Result) bestCutOff() string {
	return fmt.Sprintf("The best cut-off, by F1, is a %s of %s.", r.scoreName, decimal(r.Best.Score))
}

// fewRows reports whether there are too few positive or negative rows to publish their ranking.
func (r *Result) fewRows() bool {
	return min(r.FoundRows+r.MissedRows, r.FalseRows+r.TrueNonLinks) < report.Least
}

func percent(share float64) string {
	switch {
	case math.IsNaN(share):
		return "n/a"
	case share < 1 && share > 0.9999:
		return ">99.99%"
	}
	return fmt.Sprintf("%.2f%%", 100*share)
}

func decimal(score float64) string { return strconv.FormatFloat(score, 'f', -1, 64) }

func whole(n float64) int { return int(math.Round(n)) }

// tens rounds a count to tens, unless it is suppressed anyway.
func tens(n float64) float64 {
	if n < report.Least {
		return n
	}
	return math.Round(n/10) * 10
}
