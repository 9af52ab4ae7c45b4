package report

import (
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	const s = `"><script>`
	page := Page{Title: s, Subtitle: s, Lead: []Block{Figures{{s, s}}}}
	page.Add(s, Paragraph(s), Note(s), Warning(s), Quote(s),
		Beside{Table{Caption: s, Header: []string{s}, Rows: []Row{{Cells: []string{s, s}}}, Axis: &Axis{s, 0, 1}}},
		Histogram{s, s, s, 0, 1, []int{9, 0, 500}, 0.5, s},
		LineChart{
			s, Axis{s, 0, 1}, Axis{s, 0.9, 1}, []Line{{s, []Point{{0, 0}, {1, 1}}, true}}, []Mark{{Point{1, 1}, s}},
		})
	var out strings.Builder
	if err := page.Write(&out); err != nil {
		t.Fatal(err)
	}
	html := out.String()
	if strings.Contains(html, "<script") || strings.Contains(html, "Zgotmpl") || strings.Count(html, "<rect") != 1 {
		t.Errorf("want no script and one bar:\n%s", html)
	}
}
