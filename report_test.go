package bloomlink_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/browsertest"
	"github.com/bloomlink/bloomlink/internal/invent"
)

// withGroups adds a column that puts rows in groups at random. On average it replaces the share noise
// of the letters in the first group's names.
func withGroups(register invent.Register, header string, groups []string, noise float64) []byte {
	random, text := rand.New(rand.NewPCG(1, 2)), []byte(strings.TrimSpace(invent.Header)+","+header+"\n")
	for line := range bytes.Lines(register.AppendCSV(nil)) {
		cells, group := bytes.Split(bytes.TrimSpace(line), []byte(",")), random.IntN(len(groups))
		rate := 2 * noise * random.Float64()
		for _, name := range [][]byte{cells[1], cells[4]} {
			for i := range name {
				if groups[group] == groups[0] && name[i] != ' ' && random.Float64() < rate {
					name[i] = byte('A' + random.IntN(26))
				}
			}
		}
		text = fmt.Appendf(text, "%s,%s\n", bytes.Join(cells, []byte(",")), groups[group])
	}
	return text
}

func linkReport(t *testing.T, a, b string, options bloomlink.Options) string {
	t.Helper()
	var page strings.Builder
	options.Report = &page
	link(t, a, b, options)
	return page.String()
}

func wantIn(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("the report lacks %q", text)
		}
	}
}

var schemes = []string{"rural", "urban", "private", "military"}

// flaggedGroups returns the labels of the flagged lines of a page.
func flaggedGroups(page string) (labels []string) {
	for _, match := range regexp.MustCompile(`<tr class="flagged"><td[^>]*>([^<]*)`).FindAllStringSubmatch(page, -1) {
		labels = append(labels, match[1])
	}
	return labels
}

func TestReportFlagsADamagedGroupAndSeldomASoundOne(t *testing.T) {
	t.Parallel()
	const runs = 20
	falseAlarms := 0
	for seed := range uint64(runs) {
		// The damaged group has about 350 rows, or a third of the file.
		groups := append(slices.Clone(schemes), []string{"rural", "urban"}[seed%2], "private")
		a, b := invent.Pair(seed, 2100, 0.5)
		page := linkReport(t, save(t, withGroups(a, "scheme", groups, 0.9)), saveRegister(t, b),
			bloomlink.Options{BiasBy: []string{"scheme"}})
		flagged := flaggedGroups(page)
		if !slices.Contains(flagged, "rural") || !strings.Contains(page, "scheme “rural” in file A links at") {
			t.Errorf("seed %d: the damaged group is not named; flagged %v", seed, flagged)
		}
		if len(flagged) > 1 {
			t.Logf("seed %d: flagged %v", seed, flagged)
			falseAlarms++
		}
	}
	if falseAlarms > 2 {
		t.Errorf("a sound group is flagged in %d of %d runs", falseAlarms, runs)
	}
}

func TestReportHoldsNoNamesOrIDs(t *testing.T) {
	a, b := invent.Pair(2, 2000, 0.5)
	lone := invent.Duplicated(2, 2000)
	var deduped strings.Builder
	dedupe(t, saveRegister(t, lone), bloomlink.Options{Report: &deduped})
	pages := linkReport(t, saveRegister(t, a), saveRegister(t, b), bloomlink.Options{}) + deduped.String()
	wantIn(t, pages, "Linkage report", "Deduplication report", "Decade of birth", "Region (city)")
	// Places may be called after people.
	rows, words := string(lone.AppendCSV(a.AppendCSV(b.AppendCSV(nil)))), map[string]bool{}
	for _, word := range regexp.MustCompile(`[\w-]+`).FindAllString(pages, -1) {
		words[word] = true
	}
	for line := range strings.Lines(rows) {
		for word := range strings.FieldsSeq(strings.Split(line, ",")[5]) {
			delete(words, word)
		}
	}
	for line := range strings.Lines(rows) {
		cells := strings.Split(line, ",")
		for word := range strings.FieldsSeq(cells[0] + " " + cells[1] + " " + cells[4]) {
			if len(word) > 3 && words[word] {
				t.Fatalf("the report holds %q", word)
			}
		}
	}
}

func TestReportIsTheSameWhateverTheThreadsAndMemory(t *testing.T) {
	first, second := invent.Pair(3, 5000, 0.5)
	content := first.AppendCSV([]byte(invent.Header))
	page := linkReport(t, save(t, content), saveRegister(t, second), bloomlink.Options{Threads: 1, Memory: 1 << 20})
	if page != linkReport(t, save(t, content), saveRegister(t, second), bloomlink.Options{Threads: 3}) {
		t.Error("the reports differ")
	}
	wantIn(t, page, fmt.Sprintf("file (5,000 rows; SHA-256 %x)", sha256.Sum256(content)))
}

func TestReportOfCIDACS(t *testing.T) {
	a, b := invent.Pair(1, 2000, 0.8)
	page := linkReport(t, save(t, withGroups(a, "scheme", schemes, 0.4)), saveRegister(t, b),
		bloomlink.Options{Method: bloomlink.CIDACS, BiasBy: []string{"scheme"}})
	wantIn(t, page, "CIDACS-RL", "cut-off 0.896", `<tr class="flagged"><td class="text">rural`)
}

func TestReportOfSealedFiles(t *testing.T) {
	first, second := invent.Pair(4, 2000, 0.5)
	a, _ := seal(t, saveRegister(t, first), bloomlink.Options{})
	b, _ := seal(t, saveRegister(t, second), bloomlink.Options{})
	page := linkReport(t, a, b, bloomlink.Options{})
	wantIn(t, page, "shared secret key", "name: surname", "0.5 (used)", "merged the rows of one person")
	if strings.Contains(page, "unusable") {
		t.Error("the linker cannot know how many records are unusable")
	}
}

func TestReportRefusesToGroupByPeople(t *testing.T) {
	a, b := invent.Pair(5, 500, 0.5)
	paths := [2]string{save(t, withGroups(a, "father_name", []string{"JOSE SILVA", "JOAO SOUZA", "PEDRO LIMA"}, 0)),
		saveRegister(t, b)}
	for column, want := range map[string]string{
		"id":          "points to people",
		"NAME":        "points to people",
		"birth_date":  "points to people",
		"father_name": "points to people",
		"height":      "there is no column",
	} {
		_, err := bloomlink.Link(t.Context(), paths[0], paths[1],
			bloomlink.Options{Report: io.Discard, BiasBy: []string{column}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", column, err, want)
		}
	}
}

func TestReportKnowsNamesUnderAnyHeader(t *testing.T) {
	a, b := invent.Pair(5, 500, 0.5)
	for values, refused := range map[string]bool{
		"Ana Maria John James Pedro Paulo Mary Jose Carlos David Laura Lucas": true,
		"White Black Brown Asian":    false,
		"Dr.Okonkwo Dr.Tanaka":       true,
		"Silva^Maria Zwolinski^John": true,
	} {
		path := save(t, withGroups(a, "x1", strings.Fields(values), 0))
		_, err := bloomlink.Link(t.Context(), path, saveRegister(t, b),
			bloomlink.Options{Report: io.Discard, BiasBy: []string{"x1"}})
		if (err != nil) != refused {
			t.Errorf("%s: got %v", values, err)
		}
	}
}

func TestReportPrintsNoNamesOrIDsOfOtherPeople(t *testing.T) {
	a, b := invent.Pair(5, 600, 0.5)
	var households []string
	for i := range 150 {
		households = append(households, fmt.Sprint("XQZ", i))
	}
	few, other := []string{"XQZ Adeyemi", "XQZ Kowalczyk", "XQZ Tanaka"}, saveRegister(t, b)
	for header, values := range map[string][]string{
		"physician_name": few, "attendingDoctor": few, "NM_MEDICO": few, "household_id": households[:20],
		"x1": households, "hospital_no": households,
	} {
		var page strings.Builder
		_, err := bloomlink.Link(t.Context(), save(t, withGroups(a, header, values, 0)), other,
			bloomlink.Options{Report: &page, BiasBy: []string{header}})
		if said := fmt.Sprint(page.String(), err); strings.Contains(said, "XQZ") ||
			!strings.Contains(said, "points to people") && !strings.Contains(said, "may be ids") {
			t.Errorf("%s is not kept off the page: %v", header, err)
		}
	}
	for _, header := range []string{"region_name", "household_type"} {
		wantIn(t, linkReport(t, save(t, withGroups(a, header, schemes, 0)), other,
			bloomlink.Options{BiasBy: []string{header}}), "military")
	}
}

func TestReportRunsNoScriptInABrowser(t *testing.T) {
	const header, value, name = "<script>alert(1)</script>", "<script>alert(2)</script>", "<script>alert(3)</script>"
	a, b := invent.Pair(6, 1000, 0.5)
	content := append(withGroups(a, header, []string{value, "plain"}, 0), "a9999-0,"+name+",1980-01-02,F,,,plain\n"...)
	long := filepath.Join(t.TempDir(), strings.Repeat("cohort_", 14)+".csv")
	if err := os.WriteFile(long, content, 0o600); err != nil {
		t.Fatal(err)
	}
	page := linkReport(t, long, saveRegister(t, b), bloomlink.Options{BiasBy: []string{header}})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	defer server.Close()
	tab := browsertest.Start(t)
	// Inside its margins, this window is as wide as the text on a sheet of A4.
	if err := chromedp.Do(tab, chromedp.EmulateViewport(740, 1000), chromedp.Navigate(server.URL)); err != nil {
		t.Fatal(err)
	}
	for _, claim := range []string{
		`document.querySelectorAll("script, [src], [href]").length == 0`,
		`document.body.innerText.includes("` + header + `")`,
		`document.body.innerText.includes("` + value + `")`,
		`!document.body.innerText.includes("alert(3)")`,
		`document.querySelector("svg rect").getBoundingClientRect().height > 0`,
		`document.documentElement.scrollWidth <= innerWidth`,
		`[...document.querySelectorAll(".table")].every(table => table.scrollWidth <= table.clientWidth)`,
		`document.querySelector(".plot .gain").getBoundingClientRect().width > 0`,
		`document.querySelector(".plot .whisker").getBoundingClientRect().width > 0`,
	} {
		if holds, err := chromedp.Run(tab, chromedp.Evaluate[bool](claim)); !holds || err != nil {
			t.Errorf("%s: got %v, %v", claim, holds, err)
		}
	}
}

func BenchmarkReport(b *testing.B) {
	first, second := invent.Pair(1, 1_000_000, 0.5)
	x, y := saveRegister(b, first), saveRegister(b, second)
	run := func(options bloomlink.Options) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				if _, err := bloomlink.Link(b.Context(), x, y, options); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	b.Run("without", run(bloomlink.Options{}))
	b.Run("with", run(bloomlink.Options{Report: io.Discard}))
}
