// Package tabletest holds the checks and the invented tables that the tests of all formats share.
package tabletest

import (
	"bytes"
	"compress/gzip"
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"pgregory.net/rapid"
)

// Main runs a package's tests with the property tests seeded. The flag -rapid.seed still overrides it.
func Main(m *testing.M) {
	flag.Set("rapid.seed", "1")
	m.Run()
}

// Save writes a file called a.csv, and returns its path.
func Save(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Open opens a file with the content, until the test ends.
func Open(t testing.TB, content string) *table.File {
	t.Helper()
	f, err := table.Open(Save(t, content), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

// Scanned is the cells and the line of each row.
type Scanned struct {
	Rows  [][]string
	Lines []int
}

// ScanAll returns the rows in file order.
func ScanAll(f *table.File, workers int) (all Scanned, err error) {
	var mutex sync.Mutex
	blocks := map[int]Scanned{}
	err = f.Scan(context.Background(), workers, func(_ int, b *table.Block) error {
		var block Scanned
		for i := range b.Len() {
			var row []string
			for _, cell := range b.Row(i, nil) {
				row = append(row, string(cell))
			}
			block.Rows, block.Lines = append(block.Rows, row), append(block.Lines, b.Line(i).Number)
		}
		mutex.Lock()
		defer mutex.Unlock()
		blocks[b.Index] = block
		return nil
	})
	for _, i := range slices.Sorted(maps.Keys(blocks)) {
		all = Scanned{append(all.Rows, blocks[i].Rows...), append(all.Lines, blocks[i].Lines...)}
	}
	return all, err
}

// Show spells a table as "id~name/1~Ana", or gives the error.
func Show(path string, o table.Options) string {
	f, err := table.Open(path, o)
	if err != nil {
		return err.Error()
	}
	defer f.Close()
	all, err := ScanAll(f, 2)
	if err != nil {
		return err.Error()
	}
	rows := []string{strings.Join(f.Header, "~")}
	for _, row := range all.Rows {
		rows = append(rows, strings.Join(row, "~"))
	}
	return strings.Join(rows, "/")
}

// People is a table whose row i, on line i+2, has the id i.
func People(rows int) string {
	var text strings.Builder
	text.WriteString("id,name,mother,born,sex,town\n")
	for i := range rows {
		n := format.Mix(uint64(i))
		own, mother := " DOS SANTOS"[:n%12], " DE OLIVEIRA"[:n%13]
		fmt.Fprintf(&text, "%d,MARIA DA SILVA%s,JOANA PEREIRA%s,1984-03-12,F,3550308\n", i, own, mother)
	}
	return text.String()
}

// OpenContent opens a table called "a", until the test ends.
func OpenContent(t tester, content string, o table.Options) (*table.File, error) {
	f, err := table.OpenReader("a", strings.NewReader(content), o)
	if err == nil {
		t.Cleanup(f.Close)
	}
	return f, err
}

// ShowContent is show, less the file's path.
func ShowContent(t testing.TB, content string, o table.Options) string {
	path := Save(t, content)
	return strings.TrimPrefix(Show(path, o), path+": ")
}

// Gzip compresses the content.
func Gzip(content string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	w.Write([]byte(content))
	w.Close()
	return packed.String()
}

// tester is a test or a run of a property test.
type tester interface {
	Fatalf(string, ...any)
	Cleanup(func())
}

// SameRows reports whether two tables have the same cells.
func SameRows(a, b [][]string) bool { return slices.EqualFunc(a, b, slices.Equal) }

// CheckShares surveys a table, and reads it again in n stretches, each opened anew.
func CheckShares(t tester, content string, n int, want [][]string) {
	f, err := OpenContent(t, content, table.Options{AllowEmpty: true})
	if err != nil {
		t.Fatalf("%v", err)
	}
	count, sample, err := f.Survey(context.Background(), 2, len(want))
	if err != nil || count != len(want) || !SameRows(sample, want) {
		t.Fatalf("the survey gives %d rows of %d, or other cells: %v", count, len(want), err)
	}
	chart, _ := f.Chart(0)
	var got Scanned
	for i := range n {
		shard, err := OpenContent(t, content, table.Options{Chart: chart})
		if err != nil || !shard.Charted() || !slices.Equal(shard.Header, f.Header) {
			t.Fatalf("the chart gives the header %q: %v", shard.Header, err)
		}
		share := chart.Share(i, n)
		shard.Narrow(share)
		part, err := ScanAll(shard, 2)
		if err != nil || len(part.Rows) != share.Rows {
			t.Fatalf("share %d has %d rows of %d: %v", i, len(part.Rows), share.Rows, err)
		}
		got = Scanned{append(got.Rows, part.Rows...), append(got.Lines, part.Lines...)}
	}
	if whole, _ := ScanAll(f, 1); !SameRows(got.Rows, want) || !slices.Equal(got.Lines, whole.Lines) {
		t.Fatalf("the shares give %d rows of %d, or other cells or lines", len(got.Rows), len(want))
	}
}

// CheckAnyContent allows so many bytes of text for each byte of the file.
func CheckAnyContent(t *testing.T, content string, growth int) {
	f, err := OpenContent(t, content, table.Options{})
	if err != nil {
		return
	}
	all, scanErr := ScanAll(f, 1)
	count, sample, err := f.Survey(context.Background(), 1, len(content))
	if fmt.Sprint(err) != fmt.Sprint(scanErr) || err == nil && (count != len(all.Rows) || !SameRows(sample, all.Rows)) {
		t.Fatalf("the survey gives %q, %v, and the scan %q, %v", sample, err, all.Rows, scanErr)
	}
	size := 0
	for _, row := range all.Rows {
		size += len(strings.Join(row, ""))
	}
	if size > growth*len(content) {
		t.Fatalf("%d bytes give %d", len(content), size)
	}
}

// BenchmarkScan times a scan on one core.
func BenchmarkScan(b *testing.B, content string) {
	f := Open(b, content)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		if err := f.Scan(context.Background(), 1, func(int, *table.Block) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}

// PeopleCells is the rows of People.
func PeopleCells(rows int) (cells [][]string) {
	for line := range strings.Lines(People(rows)) {
		cells = append(cells, strings.Split(strings.TrimSpace(line), ","))
	}
	return cells[1:]
}

var pieces = rapid.SampledFrom([]string{"a", "Maria da Silva", "é", "\u00a0", " ", ",", ";", "\t", "|", `"`, `""`, "\n",
	"\r\n", "\r"})

// AnyText draws cells that are full of separators, quotes and line ends.
var AnyText = rapid.Map(rapid.SliceOfN(pieces, 0, 6), func(p []string) string { return strings.Join(p, "") })
