package report

import (
	"fmt"
	"strings"

	"github.com/bloomlink/bloomlink/internal/compare"
)

// Linkage holds what is reported of linking two files, or of deduplicating one.
type Linkage struct {
	// Clustered is true if rows were grouped into people, and not linked across two files.
	Clustered bool
	Version   string
	Files     []File
	// Settings lists the choices that could change the result, and Basis says what the weights rest on.
	Settings []string
	Basis    string
	// Warnings are reasons to doubt the result.
	Warnings []string
	// Encoded is true for sealed files and CLKs, which show no values.
	Encoded, Sealed bool
	Fields          []string
	// Scoring, if set, describes a method that gives scores. It has no model, so no Pairs and no expected errors.
	Scoring string
	// Keys counts the blocking keys, and Candidates the pairs that they found.
	Keys, Candidates int
	// Links counts linked pairs of rows, and People the clusters of a deduplication.
	Links, People int
	// UnfoundLinks are those of the MissedLinks that were never candidates.
	FalseLinks, MissedLinks, UnfoundLinks float64
	Cutoffs                               *Cutoffs
	Pairs                                 *Pairs
	// Stages counts the links of each [compare.Stage], if the result has those.
	Stages []int

	totals totals
}

// File holds what is reported of one input.
type File struct {
	Name, Checksum string
	Rows, Linked   int
	// Reasons accounts for the other rows. It has the reasons that this kind of job can know.
	Reasons map[Reason]int
	// Sizes counts people by their number of rows in a deduplication, or else linked rows by their number of links.
	Sizes map[int]int
	// Sampled is how many rows Gaps and Variables describe. Gaps has an entry for each field.
	Sampled   int
	Gaps      []Gaps
	Variables []Variable
}

// Gaps counts the rows that lack a field.
type Gaps struct{ Empty, Placeholder int }

// ofFile returns some words that name a file, unless it is the only one.
func (l *Linkage) ofFile(format string, file int) string {
	switch {
	case len(l.Files) == 1:
		return ""
	case l.Clustered:
		return fmt.Sprintf(strings.Replace(format, "file ", "", 1), l.Files[file].Name)
	}
	return fmt.Sprintf(format, letterOf(file))
}

func letterOf(file int) string { return string(rune('A' + file)) }

// either returns the wording for links between two files, or for clusters.
func (l *Linkage) either(two, one string) string {
	if l.Clustered {
		return one
	}
	return two
}

func (l *Linkage) title(file int) string {
	return l.either(letterOf(file)+": ", "") + l.Files[file].Name
}

// listed joins items as a sentence would.
func listed(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

func subtitle(files []string, version string) string {
	return listed(files) + " · bloomlink " + version
}

// Page lays the report out.
func (l *Linkage) Page() *Page {
	l.totals = l.newTotals()
	var names []string
	for _, f := range l.Files {
		names = append(names, f.Name)
	}
	p := &Page{
		Title:    l.either("Linkage report", "Deduplication report"),
		Subtitle: subtitle(names, l.Version),
	}
	bias, flagged := l.bias()
	p.Lead = l.lead(flagged)
	p.Add("Methods", Quote(l.methods()))
	p.Add("Flow of rows", l.flow()...)
	p.Add("Missing values", l.gaps()...)
	if l.Stages != nil {
		p.Add("Stages of agreement", l.stages())
	}
	if l.Scoring != "" {
		p.Add("Scores", l.Cutoffs.histogram("Rows", "score"),
			Note("Each row of the smaller file counts once, by its best candidate; of CLKs, only the linked ones. "+
				"Bars under 10 are left out. A score is no probability, so errors cannot be modelled; "+
				"a clerical review of a sample measures them."))
	} else {
		l.addAgreement(p)
		p.Add("Probabilities", l.Cutoffs.histogram(l.either("Candidate pairs", "Rows"), "probability"),
			Note(l.either("Pairs", "Each row counts once, by how likely it is to belong with another. Rows")+
				" below 0.0001 are left out, and so are bars under 10. The fewer that lie near the cut-off, "+
				"the less its choice matters."))
		l.addErrors(p)
		p.Add("Cluster sizes", l.sizes())
	}
	p.Add("Check for bias", bias...)
	return p
}

func (l *Linkage) lead(findings []string) []Block {
	figures := Figures{{l.totals.result.String(), l.either("links", "people")}}
	for i, f := range l.Files {
		label := l.either("of file "+letterOf(i)+" linked", "of rows"+l.ofFile(" in %s", i)+" have a duplicate")
		figures = append(figures, Figure{l.totals.linked[i].of(f.Rows), label})
	}
	if l.Scoring == "" {
		figures = append(figures, Figure{modelled(l.FalseLinks).String(), "false links (modelled)"},
			Figure{modelled(l.MissedLinks).String(), "missed (modelled; likely more)"})
	}
	blocks := []Block{figures}
	for _, warning := range l.Warnings {
		blocks = append(blocks, Warning("Warning: "+warning+"."))
	}
	const mostFindings = 6
	if more := len(findings) - mostFindings; more > 0 {
		findings = append(findings[:mostFindings], "and there are others")
	}
	if len(findings) > 0 {
		blocks = append(blocks, Warning("Possible bias: "+strings.Join(findings, "; ")+". See the last section."))
	}
	return append(blocks, Note("This page holds no names or ids, and no count from 1 to 9. A figure that would give "+
		"one away is approximate (≈), is a bound (< or >), or is withheld ("+Withheld+")."))
}

func (l *Linkage) stages() Table {
	meanings := [...]string{"every field is the same", "all fields but one are the same", "two or more fields differ"}
	t := Table{Header: []string{"Stage", "Links", "Share of links"}}
	for stage, count := range split(l.totals.result, l.Stages...) {
		t.Add(Plain, fmt.Sprintf("%s: %s", compare.Stage(stage), meanings[stage]),
			count.String(), count.of(l.totals.result.n))
	}
	return t
}

// sampled says which rows a table describes.
func (l *Linkage) sampled() string {
	var samples []string
	for _, f := range l.Files {
		if f.Sampled < f.Rows {
			samples = append(samples, roughly(f.Sampled).inWords()+" rows of "+f.Name)
		}
	}
	if len(samples) == 0 {
		return "Every row is counted."
	}
	return "From a random sample of " + listed(samples) + "."
}

const encodingHides = Paragraph("Encoded files do not show this. Each owner can work it out from its own file, " +
	"given the links.")

func (l *Linkage) gaps() []Block {
	if l.Encoded {
		return []Block{encodingHides}
	}
	t := Table{Header: []string{"Field"}}
	for i := range l.Files {
		file := l.ofFile(" in %s", i)
		t.Header = append(t.Header, "Empty"+file, "Placeholder"+file)
	}
	for i, field := range l.Fields {
		cells := []string{field}
		for _, f := range l.Files {
			g := f.Gaps[i]
			parts := split(exactly(f.Sampled), g.Empty, g.Placeholder, f.Sampled-g.Empty-g.Placeholder)
			cells = append(cells, parts[0].of(f.Sampled), parts[1].of(f.Sampled))
		}
		t.Add(Plain, cells...)
	}
	return append(t.cutToFit(), Note("A placeholder is a value that says nothing, such as “unknown” or a stock date, "+
		"or one that could not be read. "+l.sampled()))
}

func (l *Linkage) addAgreement(p *Page) {
	if l.Pairs.n < Least {
		p.Add("Weights and patterns of agreement", Paragraph("There are too few links to describe."))
		return
	}
	basis := ""
	if l.Pairs.n < l.Links {
		basis = " From a random sample of " + roughly(l.Pairs.n).inWords() + " links."
	}
	p.Add("Weights of evidence", l.Pairs.weightTable(),
		Note("In bits: each one doubles the odds that two rows are one person. The bars show the same (dark), "+
			"partly the same (light) and different (amber). "+
			"Rare values weigh more than common ones, so these are means over the links. Where links seldom differ, "+
			"the model’s own weight is given; – marks a case too rare to show."+basis))
	if patterns := l.Pairs.patternTable(); len(patterns.Rows) > 0 {
		p.Add("How links differ", patterns, Note("Exact links are left out. Values are compared after cleaning. "+
			"A field is missing if either row lacks it."+basis))
	}
}

func (l *Linkage) addErrors(p *Page) {
	p.Add("Modelled errors",
		Paragraph("These figures follow from the model’s own probabilities. They are not measured, "+
			"and tend to be too low where the model fits badly. A clerical review of a sample measures them."),
		l.cutoffTable(),
		Note(l.either("The other cut-offs are approximate.",
			"This table counts rows, whereas false and missed links are pairs of rows. "+
				"It approximates other cut-offs without clustering again.")),
		Paragraph("Of the missed links, "+modelled(l.UnfoundLinks).inWords()+" were never found by the search, "+
			"so no cut-off would link them. This is estimated from the errors in the pairs that it found. "+
			"Take it as a lower bound: it cannot see people whose rows have almost nothing in common."))
}
