package evaluate

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/report"
)

// personFigure is a measure by person, with its name in a table of results and its title for a reader.
type personFigure struct {
	name, title string
	Estimate
}

func (b *ByPerson) counts() []personFigure {
	count := func(name, title string, n int) personFigure {
		return personFigure{name, title, withoutInterval(float64(n))}
	}
	return []personFigure{
		count("rows", "Rows", b.Rows),
		count("people", "True people", b.People),
		count("clusters", "Clusters", b.Clusters),
		count("wrongly_merged", "Clusters wrongly merged", b.Merged),
		count("wrongly_split", "People wrongly split", b.Split),
	}
}

func (b *ByPerson) shares() []personFigure {
	return []personFigure{
		{"b_cubed_precision", "B-cubed precision", b.Precision},
		{"b_cubed_recall", "B-cubed recall", b.Recall},
		{"b_cubed_f1", "B-cubed F1", b.F1},
	}
}

// tables returns the shares and the counts.
func (b *ByPerson) tables(d disclosure) (shares, counts report.Table) {
	// The three totals differ by the errors, and the shares count them, so all would give a small number away.
	surplus := max(b.People, b.Clusters) - min(b.People, b.Clusters)
	small := []int{b.Merged, b.Split, b.Rows - b.People, b.Rows - b.Clusters, surplus}
	coarse := d == suppressed && slices.ContainsFunc(small, report.Small)
	counts = report.Table{Left: 1, Header: []string{"By person", "Count"}}
	const totals = 3
	for i, f := range b.counts() {
		text := d.count(f.Value)
		if coarse && i < totals && f.Value >= report.Least {
			text = "≈" + d.count(tens(f.Value))
		}
		counts.Add(report.Plain, f.title, text)
	}
	shares = report.Table{Left: 1, Header: []string{"By person", "Value", "95% interval"}}
	for _, f := range b.shares() {
		if coarse && f.Value < 1 {
			shares.Add(report.Plain, f.title, b.bound(f.Value), report.Withheld)
		} else {
			shares.Add(report.Plain, f.title, percent(f.Value), f.interval())
		}
	}
	return shares, counts
}

// bound shows a mean over rows as if what it lacks were a whole number of tens of rows.
func (b *ByPerson) bound(share float64) string {
	step := report.Least / max(tens(float64(b.Rows)), report.Least)
	least := 1 - float64(step*(math.Floor((1-share)/step)+1))
	if least <= 0 {
		return report.Withheld
	}
	return ">" + percent(math.Floor(least*1e4)/1e4)
}

const methodForClusters = "Specificity counts the people who have one row, and should be left alone. " +
	"Intervals are Wilson's, with a variance that allows for the pairs of one person being right or wrong together."

// addTo adds the section of a page.
func (b *ByPerson) addTo(page *report.Page) {
	shares, counts := b.tables(suppressed)
	page.Add("People", report.Beside{shares, counts},
		report.Note("A cluster is wrongly merged if it has rows of several people, and a person is wrongly split if "+
			"their rows are in several clusters. B-cubed precision is the mean, over rows, of the share of its "+
			"cluster that is the row's person, and recall that of the share of its person that is in its cluster."))
}
