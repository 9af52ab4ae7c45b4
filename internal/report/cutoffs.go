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

func (c *Cutoffs) table(unit string) Table {
	t := Table{Header: []string{"Cut-off", unit, "False (modelled)", "Missed (modelled)", "Precision (modelled)"}}
	for _, o := range c.outcomes {
		style, name, precision := Plain, decimal(o.cutoff), "–"
		if o.cutoff == c.used {
			style, name = Strong, name+" (used)"
		}
		if o.links >= Least {
			precision = strconv.FormatFloat(min(100*(1-o.wrong/o.links), 99.99), 'f', 2, 64) + "%"
		}
		t.Add(style, name, Rounded(o.links), Rounded(o.wrong), Rounded(o.missed), precision)
	}
	return t
}
