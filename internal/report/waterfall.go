package report

import (
	"cmp"
	"fmt"
	"strings"
)

// Explanation holds the evidence about one pair of rows.
type Explanation struct {
	Version string
	// Files names the inputs, and IDs the two rows.
	Files, IDs []string
	Verdict    string
	Why        string
	// Weight is the sum of the steps, and Relatives how much of it look-alikes explain as well.
	Probability, Weight, Relatives float64
	Fields                         []ExplainedField
}

// ExplainedField is the two values of a field, and what its features add to the weight.
type ExplainedField struct {
	Name   string
	Values []string
	Steps  []Step
}

// Step is the weight of one feature at one level of agreement.
type Step struct {
	Feature, Level string
	Bits           float64
}

// Page lays the explanation out. Unlike other pages, it shows ids and values.
func (e *Explanation) Page() *Page {
	pair := strings.Join(e.IDs, " and ")
	p := &Page{Title: "Evidence for one pair", Subtitle: subtitle(e.Files, e.Version)}
	p.Lead = []Block{
		Warning("Private: this page shows the ids and personal details of two rows. " +
			"Keep it as you keep the files, and do not publish it."),
		Figures{
			{e.Verdict, pair},
			{fmt.Sprintf("%.6f", e.Probability), "probability"},
			{signed(e.Weight, 2), "weight, in bits"},
		},
		Paragraph(fmt.Sprintf("%s are %s: %s.", pair, e.Verdict, e.Why)),
	}
	values := Table{Left: 1 + len(e.IDs), Header: append([]string{"Field"}, e.IDs...)}
	for _, field := range e.Fields {
		cells := []string{field.Name}
		for _, value := range field.Values {
			cells = append(cells, cmp.Or(value, MissingLabel))
		}
		values.Add(Plain, cells...)
	}
	p.Add("Values, as cleaned", values)
	p.Add("Evidence", e.waterfall(), Note("Each bar starts where the one above it ends. A bit doubles the odds "+
		"that the rows are one person, and a missing value weighs nothing. The probability also allows for the "+
		"size and overlap of the files, and for rival candidates."))
	return p
}

func (e *Explanation) waterfall() Table {
	t, reached := Table{Left: 2, Header: []string{"Compared", "Agreement", "Bits"}}, 0.0
	step := func(s Step) {
		kind := Gain
		if s.Bits < 0 {
			kind = Loss
		}
		t.Add(Plain, s.Feature, s.Level, signed(s.Bits, 2))
		t.Draw(Shape{kind, reached, reached + s.Bits})
		reached += s.Bits
	}
	total := func(name, against string, bits float64) {
		t.Add(Strong, name, against, signed(bits, 2))
		t.Draw(Shape{Total, 0, bits})
	}
	for _, field := range e.Fields {
		if len(field.Steps) == 0 {
			step(Step{Feature: field.Name, Level: "no evidence"})
		}
		for _, s := range field.Steps {
			step(s)
		}
	}
	total("Weight", "against strangers", e.Weight)
	step(Step{"relatives", "would explain as much", -e.Relatives})
	total("Net evidence", "against anyone else", e.Weight-e.Relatives)
	t.fitAxis("Running total (bits)")
	t.WidePlot = true
	return t
}
