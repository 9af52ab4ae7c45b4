// Package report writes one self-contained HTML page of text, tables and
// charts. All text is escaped, and the page has no scripts or outside resources.
package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"sync"
)

//go:embed page.html
var source string

// templates is parsed on first use, so that other commands start no slower.
var templates = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(source)) })

// Page is a whole document.
type Page struct {
	Title, Subtitle string
	// Lead comes before the first section.
	Lead     []Block
	Sections []Section
}

// Section is a numbered part of a Page.
type Section struct {
	Title  string
	Blocks []Block
}

// Add appends a section.
func (p *Page) Add(title string, blocks ...Block) {
	p.Sections = append(p.Sections, Section{title, blocks})
}

// Write writes the page. The same page gives the same bytes.
func (p *Page) Write(w io.Writer) error { return templates().ExecuteTemplate(w, "page", p) }

// Block is a part of a Section.
type Block interface{ View() View }

// View names the template that shows a Block, and gives it its data.
type View struct {
	Kind string
	Data any
}

type (
	// Paragraph is running text.
	Paragraph string
	// Note is small print.
	Note string
	// Warning is a finding that the reader must not miss.
	Warning string
	// Quote is text to be copied; one click selects it all.
	Quote string
	// Figures is a row of headline numbers.
	Figures []Figure
	// Beside lays blocks out side by side.
	Beside []Block
)

// Figure is a headline number.
type Figure struct{ Value, Label string }

// Table has Left columns of text, at least one, and then columns of numbers.
type Table struct {
	Caption string
	Left    int
	Header  []string
	Rows    []Row
	// Axis, if set, makes the table a chart: a last column shows the shapes of each row.
	Axis *Axis
	// WidePlot gives that column nearly half of the page.
	WidePlot bool
}

// Row is a row of a Table.
type Row struct {
	Cells  []string
	Style  Style
	Shapes []Shape
}

// Style sets a Row apart.
type Style string

// The styles.
const (
	Plain   Style = ""
	Strong  Style = "strong"
	Flagged Style = "flagged"
	// Heading names the rows below it.
	Heading Style = "heading"
)

// Add appends a row.
func (t *Table) Add(style Style, cells ...string) {
	t.Rows = append(t.Rows, Row{Cells: cells, Style: style})
}

// cutToFit cuts a table that has columns for many files into several that fit a printed page.
func (t Table) cutToFit() (tables []Block) {
	const most = 4
	for from := 1; from < len(t.Header); from += most {
		cut := func(cells []string) []string { return slices.Concat(cells[:1], cells[from:min(from+most, len(cells))]) }
		part := Table{Header: cut(t.Header)}
		for _, row := range t.Rows {
			part.Add(row.Style, cut(row.Cells)...)
		}
		tables = append(tables, part)
	}
	return tables
}

// IsText reports whether a column is one of text.
func (t Table) IsText(column int) bool { return column < max(t.Left, 1) }

func (p Paragraph) View() View { return View{"paragraph", p} }
func (n Note) View() View      { return View{"note", n} }
func (w Warning) View() View   { return View{"warning", w} }
func (q Quote) View() View     { return View{"quote", q} }
func (f Figures) View() View   { return View{"figures", f} }
func (b Beside) View() View    { return View{"beside", b} }
func (t Table) View() View     { return View{"table", t} }
