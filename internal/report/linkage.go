package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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
	Encoded bool
	Fields  []string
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
}

// File holds what is reported of one input.
type File struct {
	Name, Checksum                    string
	Rows, Linked, Ambiguous, Unusable int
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

// withholdsTotals reports whether so few rows are linked, or unlinked, that no total of links may be shown.
func (l *Linkage) withholdsTotals() bool {
	return slices.ContainsFunc(l.Files, func(f File) bool { return Small(f.Linked) || Small(f.Rows-f.Linked) })
}

// result writes the number of links or people. It is rounded if subtracting another count would give a small one.
func (l *Linkage) result() string {
	n, near := l.Links, slices.ContainsFunc(l.Files, func(f File) bool { return Small(l.Links - f.Linked) })
	if l.Clustered {
		var f File
		for _, each := range l.Files {
			f.Rows, f.Linked = f.Rows+each.Rows, f.Linked+each.Linked
		}
		n, near = l.People, Small(f.Rows-l.People) || Small(l.People-(f.Rows-f.Linked))
	}
	switch {
	case l.withholdsTotals():
		return Withheld
	case near:
		return about(float64(n))
	}
	return Count(n)
}

func about(amount float64) string {
	if amount < Least {
		return "fewer than " + Number(Least)
	}
	return "about " + Rounded(amount)
}

// Page lays the report out.
func (l *Linkage) Page() *Page {
	var names []string
	for _, f := range l.Files {
		names = append(names, f.Name)
	}
	p := &Page{
		Title:    l.either("Linkage report", "Deduplication report"),
		Subtitle: strings.Join(names, " and ") + " · bloomlink " + l.Version,
	}
	bias, flagged := l.bias()
	p.Lead = l.lead(flagged)
	p.Add("Methods", Quote(l.methods()))
	p.Add("Flow of rows", l.flow()...)
	p.Add("Missing values", l.gaps()...)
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
	p.Add("Linked against unlinked rows", bias...)
	return p
}

func (l *Linkage) lead(flagged []string) []Block {
	figures := Figures{{l.result(), l.either("links", "people")}}
	for i, f := range l.Files {
		share := Percent(f.Linked, f.Rows)
		if l.withholdsTotals() {
			share = Withheld
		}
		label := l.either("of file "+letterOf(i)+" linked", "of rows"+l.ofFile(" in %s", i)+" have a duplicate")
		figures = append(figures, Figure{share, label})
	}
	if l.Scoring == "" {
		figures = append(figures, Figure{Rounded(l.FalseLinks), "false links (modelled)"},
			Figure{Rounded(l.MissedLinks), "missed (modelled; likely more)"})
	}
	blocks := []Block{figures}
	for _, warning := range l.Warnings {
		blocks = append(blocks, Warning("Warning: "+warning+"."))
	}
	if len(flagged) > 0 {
		blocks = append(blocks, Warning("Possible bias: linked and unlinked rows differ by "+
			strings.Join(flagged, ", ")+". See the last section."))
	}
	return append(blocks, Note("This page holds no names or ids. Counts from 1 to 9 are suppressed, and "+Withheld+
		" marks a figure that is one or would give one away. Modelled figures are estimates, rounded to tens."))
}

func (l *Linkage) flow() []Block {
	t := Table{Header: []string{"Rows"}}
	for i, name := range []string{
		"Read", l.either("Linked", "Linked to another row"), "Not linked", "\u2003no likely candidate",
		"\u2003rival candidates that cannot be told apart", "\u2003nothing that a link could rest on",
	} {
		t.Rows = append(t.Rows, Row{Cells: []string{name}})
		if i < 3 {
			t.Rows[i].Style = Strong
		}
	}
	for i, f := range l.Files {
		t.Header = append(t.Header, l.title(i))
		cells := append([]string{Count(f.Rows), Count(f.Linked), Count(f.Rows - f.Linked)},
			Parts(f.Rows-f.Linked-f.Ambiguous-f.Unusable, f.Ambiguous, f.Unusable)...)
		for row, cell := range cells {
			if row > 0 && l.withholdsTotals() {
				cell = Withheld
			}
			t.Rows[row].Cells = append(t.Rows[row].Cells, cell)
		}
	}
	if l.Scoring != "" {
		t.Rows = t.Rows[:3]
		return []Block{t}
	}
	return []Block{t, Note("The search found " + about(float64(l.Candidates)) + " pairs worth comparing.")}
}

// sampled says which rows a table describes.
func (l *Linkage) sampled() string {
	var samples []string
	for _, f := range l.Files {
		if f.Sampled < f.Rows {
			samples = append(samples, about(float64(f.Sampled))+" rows of "+f.Name)
		}
	}
	if len(samples) == 0 {
		return "Every row is counted."
	}
	return "From a random sample of " + strings.Join(samples, " and ") + "."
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
			if g := f.Gaps[i]; Small(f.Sampled - g.Empty - g.Placeholder) {
				cells = append(cells, Withheld, Withheld)
			} else {
				cells = append(cells, Percent(g.Empty, f.Sampled), Percent(g.Placeholder, f.Sampled))
			}
		}
		t.Add(Plain, cells...)
	}
	return []Block{t, Note("A placeholder is a value that says nothing, such as “unknown” or a stock date, " +
		"or one that could not be read. " + l.sampled())}
}

func (l *Linkage) addAgreement(p *Page) {
	if l.Pairs.n < Least {
		p.Add("Weights and patterns of agreement", Paragraph("There are too few links to describe."))
		return
	}
	basis := ""
	if l.Pairs.n < l.Links {
		basis = " From a random sample of " + about(float64(l.Pairs.n)) + " links."
	}
	p.Add("Weights of evidence", l.Pairs.weightTable(),
		Note("In bits: each one doubles the odds that two rows are one person. "+
			"Rare values weigh more than common ones, so these are means over the links. Where links seldom differ, "+
			"the model’s own weight is given; – marks a case too rare to show."+basis))
	p.Add("Commonest patterns of agreement", l.Pairs.patternTable(),
		Note("Values are compared after cleaning. A field is missing if either row lacks it."+basis))
}

func (l *Linkage) addErrors(p *Page) {
	p.Add("Modelled errors",
		Paragraph("These figures follow from the model’s own probabilities. They are not measured, "+
			"and tend to be too low where the model fits badly. A clerical review of a sample measures them."),
		l.Cutoffs.table(l.either("Links", "Rows linked")),
		Note(l.either("Missed links here are among the candidates only.",
			"This table counts rows, whereas links are pairs of rows. "+
				"It approximates other cut-offs without clustering again.")),
		Paragraph("The search itself missed "+about(l.UnfoundLinks)+" true pairs (modelled). "+
			"This is estimated from the errors in the pairs that it found. "+
			"Take it as a lower bound: it cannot see people whose rows have almost nothing in common."))
}

func (l *Linkage) sizes() Block {
	if l.withholdsTotals() {
		return Paragraph("These counts would give a small one away.")
	}
	var tables Beside
	for i, f := range l.Files {
		t := Table{
			Caption: l.title(i),
			Header:  []string{l.either("Links per linked row", "Rows per person"), l.either("Rows", "People")},
		}
		if l.Clustered && i > 0 {
			break // the first file has the sizes of them all
		} else if l.Clustered && len(l.Files) > 1 {
			t.Caption = "All files"
		}
		rest := 0
		for _, n := range f.Sizes {
			rest += n
		}
		for _, size := range slices.Sorted(maps.Keys(f.Sizes)) {
			// Rounding keeps the number of rows from giving the last sizes away.
			if n := f.Sizes[size]; Small(n) || Small(rest-n) || len(t.Rows) == 8 {
				t.Add(Plain, Number(size)+" or more", about(float64(rest)))
				break
			}
			t.Add(Plain, Number(size), about(float64(f.Sizes[size])))
			rest -= f.Sizes[size]
		}
		tables = append(tables, t)
	}
	return tables
}
