package report

import (
	"slices"
	"strconv"
	"strings"
)

// Cutoffs tallies probabilities, to show the links and errors that other cut-offs would give.
type Cutoffs struct {
	used     float64
	outcomes []outcome
	bins     [40]float64
}

type outcome struct{ cutoff, links, wrong, missed float64 }

// NewCutoffs returns an empty tally for a job that used a cut-off.
func NewCutoffs(used float64) *Cutoffs {
	c, cutoffs := &Cutoffs{used: used}, []float64{0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999, used}
	slices.Sort(cutoffs)
	for _, cutoff := range slices.Compact(cutoffs) {
		c.outcomes = append(c.outcomes, outcome{cutoff: cutoff})
	}
	return c
}

// Add counts n candidates of a probability. Those with a close rival are linked at no cut-off.
func (c *Cutoffs) Add(probability, n float64, rivalled bool) {
	c.bins[min(max(int(probability*float64(len(c.bins))), 0), len(c.bins)-1)] += n
	right := float64(probability * n)
	for i := range c.outcomes {
		if o := &c.outcomes[i]; probability >= o.cutoff && !rivalled {
			o.links, o.wrong = o.links+n, o.wrong+(n-right)
		} else {
			o.missed += right
		}
	}
}

func decimal(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }

func (c *Cutoffs) histogram(unit, measure string) Histogram {
	h := Histogram{
		Caption:  unit + ", by " + measure,
		XLabel:   strings.ToUpper(measure[:1]) + measure[1:],
		YLabel:   unit + " (log scale)",
		Max:      1,
		Cut:      c.used,
		CutLabel: "cut-off " + decimal(c.used),
		Counts:   make([]int, len(c.bins)),
	}
	for bin, n := range c.bins {
		if n >= Least {
			h.Counts[bin] = tens(n)
		}
	}
	return h
}

// cutoffTable shows what other cut-offs would change. Its line for the cut-off that was used is the summary's.
func (l *Linkage) cutoffTable() Table {
	c := l.Cutoffs
	tallied := c.outcomes[slices.IndexFunc(c.outcomes, func(o outcome) bool { return o.cutoff == c.used })]
	header := []string{"Cut-off", "Links", "False (modelled)", "Missed (modelled)", "Precision (modelled)"}
	actual, made := outcome{c.used, float64(l.Links), l.FalseLinks, l.MissedLinks}, l.totals.result
	if l.Clustered {
		copy(header[1:], []string{"Rows linked", "Wrongly (modelled)", "Rows left out (modelled)"})
		rows, alone := l.rows()
		actual, made = tallied, exactly(rows-alone)
		if actual.links = float64(rows - alone); l.totals.blurred {
			made = roughly(rows - alone + l.totals.shift)
		}
	}
	t := Table{Header: header}
	for _, o := range c.outcomes {
		links := actual.links + (o.links - tallied.links)
		wrong, missed := actual.wrong+(o.wrong-tallied.wrong), actual.missed+(o.missed-tallied.missed)
		style, name, count := Plain, decimal(o.cutoff), roughly(int(links)+l.totals.shift)
		errors := [2]shown{roughly(int(wrong)), roughly(int(missed))}
		if o.cutoff == c.used {
			style, name, count, errors = Strong, name+" (used)", made, [2]shown{modelled(wrong), modelled(missed)}
		}
		precision := "–"
		if count.n >= Least {
			precision = strconv.FormatFloat(min(100*(1-wrong/float64(count.n)), 99.99), 'f', 2, 64) + "%"
		}
		t.Add(style, name, count.String(), errors[0].String(), errors[1].String(), precision)
	}
	return t
}
