package bloomlink_test

import (
	"fmt"
	"html"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

// shownPage is a report, to be checked against the figures of the job that wrote it.
type shownPage struct {
	*testing.T
	html string
}

var (
	rowPattern  = regexp.MustCompile(`<tr[^>]*>(<td.*?)</tr>`)
	cellPattern = regexp.MustCompile(`<td[^>]*>([^<]*)</td>`)
)

// rows returns the cells of each line of the page's tables.
func (p shownPage) rows() (rows [][]string) {
	for _, row := range rowPattern.FindAllStringSubmatch(p.html, -1) {
		var cells []string
		for _, cell := range cellPattern.FindAllStringSubmatch(row[1], -1) {
			cells = append(cells, strings.TrimSpace(html.UnescapeString(cell[1])))
		}
		rows = append(rows, cells)
	}
	return rows
}

// row returns the other cells of the first line whose label matches.
func (p shownPage) row(label string) []string {
	p.Helper()
	pattern := regexp.MustCompile(label)
	for _, cells := range p.rows() {
		if pattern.MatchString(cells[0]) {
			return cells[1:]
		}
	}
	p.Fatalf("the page has no line %q", label)
	return nil
}

// find returns what the pattern's group matches.
func (p shownPage) find(pattern string) string {
	p.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.html)
	if match == nil {
		p.Fatalf("the page lacks %q", pattern)
	}
	return html.UnescapeString(match[1])
}

func (p shownPage) headline(label string) string { return p.find(`<b>([^<]*)</b> ` + label) }

var figureSigns = strings.NewReplacer("about ", "≈", "fewer than ", "<", "more than ", ">", ",", "", "%", "", "−", "-")

// holds checks that a figure is true of a value: to within the precision, or the slack if it is approximate.
func (p shownPage) holds(figure string, value, precision, slack float64) {
	p.Helper()
	figure = figureSigns.Replace(figure)
	digits := strings.TrimLeft(figure, "≈<>")
	shown, err := strconv.ParseFloat(digits, 64)
	holds := map[string]bool{
		"":  math.Abs(shown-value) <= precision*1.001,
		"≈": math.Abs(shown-value) <= slack,
		"<": value < shown,
		">": value > shown,
	}
	if err != nil || !holds[strings.TrimSuffix(figure, digits)] {
		p.Errorf("the page has %s for %v", figure, value)
	}
}

// slack is how far an approximate count may be off: by its rounding, and by the small counts that it takes in.
const slack = 20

func (p shownPage) count(figure string, n int) {
	p.Helper()
	if p.holds(figure, float64(n), 0, slack); n > 0 && n < 10 && figure == strconv.Itoa(n) {
		p.Errorf("the page shows the small count %d", n)
	}
}

func (p shownPage) share(figure string, part, whole int) {
	p.Helper()
	p.holds(figure, 100*float64(part)/float64(whole), 0.05, 100*slack/float64(whole))
}

// checkSummary checks what the page has in common with the terminal.
func (p shownPage) checkSummary(s bloomlink.Summary) {
	shares := regexp.MustCompile(`<b>([^<]*)</b> of (?:rows|file)`).FindAllStringSubmatch(p.html, -1)
	linked := 0
	for i, f := range s.Files {
		linked += f.Linked
		p.count(p.row("^Read")[i], f.Rows)
		p.count(p.row("^Linked")[i], f.Linked)
		p.count(p.row("^Not linked")[i], f.Rows-f.Linked)
		p.count(p.row(`\(ambiguous`)[i], f.Ambiguous)
		p.share(html.UnescapeString(shares[i][1]), f.Linked, f.Rows)
	}
	p.count(p.headline("(?:links|people)"), max(s.Links, s.Clusters))
	p.count(p.find(`This gave (.*?) (?:links|people)`), max(s.Links, s.Clusters))
	if s.Method == bloomlink.CIDACS {
		return
	}
	wantIn(p.T, p.html, s.Model)
	for pattern, expected := range map[string]float64{
		`<b>([^<]*)</b> false`: s.FalseLinks, `expects (.*?) false`: s.FalseLinks,
		`<b>([^<]*)</b> missed`: s.MissedLinks, `false links and (.*?) missed`: s.MissedLinks,
		`missed, (.*?) of which`: s.UnfoundLinks, `missed links, (.*?) were never`: s.UnfoundLinks,
	} {
		p.holds(p.find(pattern), expected, 0.5, 0)
	}
	if used := p.row(fmt.Sprintf(`^%.6g \(used`, s.Threshold)); s.Clusters > 0 {
		p.count(used[0], linked)
	} else {
		p.count(used[0], s.Links)
		p.holds(used[1], s.FalseLinks, 0.5, 0)
		p.holds(used[2], s.MissedLinks, 0.5, 0)
	}
}

// checkLink links two files, and checks the page against the summary, the links and the unlinked rows.
func checkLink(t *testing.T, a, b string, options bloomlink.Options) shownPage {
	var page strings.Builder
	reasons, stages := map[bloomlink.Reason]map[string]int{}, map[string]int{}
	options.Report, options.Unlinked = &page, func(u bloomlink.Unlinked) error {
		if reasons[u.Reason] == nil {
			reasons[u.Reason] = map[string]int{}
		}
		reasons[u.Reason][u.File]++
		return nil
	}
	linkage := link(t, a, b, options)
	p := shownPage{t, page.String()}
	p.checkSummary(linkage.Summary)
	for reason, counts := range reasons {
		for i, figure := range p.row(`\(` + string(reason)) {
			p.count(figure, counts["ab"[i:i+1]])
		}
	}
	for pair := range linkage.Pairs() {
		stages[pair.Stage]++
	}
	for _, stage := range []string{"exact", "semi-exact", "fuzzy"} {
		p.count(p.row("^" + stage)[0], stages[stage])
		p.share(p.row("^" + stage)[1], stages[stage], linkage.Summary.Links)
	}
	return p
}

func TestReportAgreesWithEachKindOfLinkage(t *testing.T) {
	t.Parallel()
	first, second := invent.Plan{Seed: 8, People: 2000, Overlap: 0.6, Noise: 2, Repeats: [2]float64{0, 0.2}}.Pair()
	a, b := saveRegister(t, first), saveRegister(t, second)
	decisions := []byte("id_a,id_b,label\n")
	for i, pair := range slices.Collect(link(t, a, b, bloomlink.Options{}).Pairs())[:200] {
		decisions = fmt.Appendf(decisions, "%s,%s,%s\n", pair.A.ID, pair.B.ID, []string{"match", "not"}[i%2])
	}
	labels := save(t, decisions)
	for name, options := range map[string]bloomlink.Options{
		"plain":      {},
		"one to one": {Cardinality: "1:1"},
		"threshold":  {Threshold: 0.9999},
		"precision":  {Precision: 0.9995},
		"labels":     {Labels: labels},
		"cidacs":     {Method: bloomlink.CIDACS},
	} {
		t.Run(name, func(t *testing.T) { checkLink(t, a, b, options) })
	}
	t.Run("sealed", func(t *testing.T) {
		x, lookupX := seal(t, a, bloomlink.Options{})
		y, _ := seal(t, b, bloomlink.Options{})
		var page strings.Builder
		linkage := link(t, x, y, bloomlink.Options{Report: &page})
		p := shownPage{t, page.String()}
		for i, f := range linkage.Summary.Files {
			p.count(p.row("^Read")[i], f.Rows)
		}
		// The linker sees no rows, so it can only estimate the links that the owners get.
		links := float64(len(lookUp(t, linkage, lookupX)))
		p.holds(p.headline("links"), links, links/10, links/10)
	})
}

func TestReportOfACohortThatIsNearlyAllLinked(t *testing.T) {
	register, strangers := invent.Pair(9, 3000, 0)
	cohort := append(register[:1997:1997], strangers[:3]...)
	p := checkLink(t, saveRegister(t, cohort), saveRegister(t, register), bloomlink.Options{})
	got := fmt.Sprint(p.headline("of file A"), p.row("^Linked"), p.row("^Not linked"))
	if want := ">99.5%[>1,990 ≈2,000] [<10 ≈1,000]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReportAgreesWithTheRowsOfEachGroup(t *testing.T) {
	first, second := invent.Pair(10, 2000, 0.5)
	content := withGroups(first, "scheme", schemes, 0.4)
	var page strings.Builder
	linkage := link(t, save(t, content), saveRegister(t, second),
		bloomlink.Options{Report: &page, BiasBy: []string{"scheme"}, Keep: []string{"scheme"}})
	p, linked := shownPage{t, page.String()}, map[string]int{}
	for pair := range linkage.Pairs() {
		linked[pair.A.Kept[0]]++
	}
	for _, scheme := range schemes {
		cells, rows := p.row("^"+scheme), strings.Count(string(content), ","+scheme+"\n")
		p.count(cells[0], linked[scheme])
		p.count(cells[1], rows-linked[scheme])
		p.share(cells[2], linked[scheme], rows)
	}
	motherless := len(regexp.MustCompile(`(?m)^([^,\n]*,){4},`).FindAll(content, -1))
	p.share(p.row("^mother$")[0], motherless, len(first))
}

func TestReportAgreesWithADeduplication(t *testing.T) {
	var page strings.Builder
	clusters := dedupe(t, saveRegister(t, invent.Duplicated(11, 3000)), bloomlink.Options{Report: &page})
	p, rowsOf, people := shownPage{t, page.String()}, map[string]int{}, map[int]int{}
	p.checkSummary(clusters.Summary)
	p.count(p.row(`\(unlinked`)[0], clusters.Summary.Files[0].Unlinked)
	for member := range clusters.Members() {
		rowsOf[member.Cluster]++
	}
	for _, size := range rowsOf {
		people[size]++
	}
	for size := 1; size <= 3; size++ {
		p.count(p.row(fmt.Sprintf("^%d$", size))[0], people[size])
	}
}

func TestReportAgreesWithADeduplicationOfSeveralFiles(t *testing.T) {
	var page strings.Builder
	register, sources, names := invent.Duplicated(13, 3000), t.TempDir(), []string{"births", "visits", "deaths"}
	for i, name := range names {
		names[i] = filepath.Join(sources, name+".csv")
		if err := os.WriteFile(names[i], register[1000*i:][:1000].AppendCSV([]byte(invent.Header)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	clusters := must(bloomlink.DedupeSources(t.Context(), names, bloomlink.Options{Report: &page}))
	shownPage{t, page.String()}.checkSummary(clusters.Summary)
}

func TestPageOfAPairAgreesWithItsExplanation(t *testing.T) {
	var page strings.Builder
	e := must(bloomlink.Explain(t.Context(), "examples/patients.csv", "examples/vaccinations.csv", "P05", "V04",
		bloomlink.Options{}))
	if err := e.WriteReport(&page); err != nil {
		t.Fatal(err)
	}
	p := shownPage{t, page.String()}
	p.holds(p.headline("probability"), e.Probability, 5e-7, 0)
	p.holds(p.row("^Weight")[1], e.Weight, 0.005, 0)
	p.holds(p.row("^Net")[1], e.Weight-e.Relatives, 0.005, 0)
	for _, field := range e.Fields {
		wantIn(t, p.html, field.A, field.B)
	}
	steps := shownPage{t, p.html[strings.Index(p.html, "<h2>Evidence"):]}
	for _, field := range e.Fields {
		for _, c := range field.Contributions {
			p.holds(steps.row("^" + c.Feature + "$")[1], c.Bits, 0.005, 0)
		}
	}
}

func TestPageOfAnEvaluationAgreesWithItsBestCutOff(t *testing.T) {
	first, second := invent.Plan{Seed: 12, People: 3000, Overlap: 0.5, Noise: 4}.Pair()
	a, b, truth := saveRegister(t, first), saveRegister(t, second), []byte("id,entity\n")
	for _, id := range append(first.Table().IDs(), second.Table().IDs()...) {
		truth = fmt.Appendf(truth, "%s,%s\n", id, invent.PersonOf(id))
	}
	links := save(t, written(t, link(t, a, b, bloomlink.Options{Candidates: true})))
	e := must(bloomlink.Evaluate(t.Context(), links, a, b, bloomlink.Reference{Truth: save(t, truth)},
		bloomlink.Options{}))
	var page strings.Builder
	if err := e.WriteReport(&page); err != nil {
		t.Fatal(err)
	}
	p := shownPage{t, page.String()}
	p.count(p.row("^True links")[0], int(e.TrueLinks))
	p.count(p.row("^False links")[0], int(e.FalseLinks))
	p.count(p.row("^Missed")[0], int(e.Missed))
	p.holds(p.row("^F1")[0], 100*float64(e.F1.Value), 0.005, 0)
	line := func(c bloomlink.CutOff) []string { return p.row("^" + strconv.FormatFloat(c.Score, 'f', -1, 64) + "$") }
	best := must(strconv.ParseFloat(strings.Trim(line(*e.Best)[6], ">%"), 64))
	for _, c := range e.CutOffs {
		cells := line(c)
		p.holds(cells[0], float64(c.TrueLinks), 5, 0)
		p.holds(cells[6], 100*float64(c.F1), 0.5, 0)
		if must(strconv.ParseFloat(strings.Trim(cells[6], ">%"), 64)) > best {
			t.Errorf("the cut-off %v shows an F1 of %s, above the best one's %v", c.Score, cells[6], best)
		}
	}
}
