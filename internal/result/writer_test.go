package result

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/bloomlink/bloomlink/internal/table"
)

var (
	extensions = []string{
		".csv", ".tsv", ".jsonl", ".parquet", ".xlsx", ".csv.gz", ".tsv.zst", ".jsonl.gz", ".jsonl.zst",
	}
	typed = []Column{
		{Name: "id", Kind: ID}, {Name: "p", Kind: Number, Decimals: 2}, {Name: "linked", Kind: Bool}, {Name: "note"},
	}
)

func format(extension string) Format {
	f, _, _ := FormatOf(extension)
	return f
}

func written(t testing.TB, extension string, columns []Column, workers, n int, fill func(*Row, int)) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, format(extension), columns, workers, n, fill); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func fillNumbered(r *Row, i int) {
	r.Text(fmt.Appendf(r.Scratch(), "%07d", i))
	r.Number(float64(i) + 0.251)
	r.Bool(i%3 == 0)
	r.String([]string{"", "São Paulo, SP"}[i%2])
}

func fillAwkward(r *Row, i int) {
	r.String([]string{"007", "-5"}[i])
	r.Number([]float64{-0.126, math.NaN()}[i])
	r.Bool(i == 0)
	r.String([]string{"=1+1", ""}[i])
}

func TestText(t *testing.T) {
	for extension, want := range map[string]string{
		".csv": "id,p,linked,note\n007,-0.13,true,'=1+1\n-5,,false,\n",
		".tsv": "id\tp\tlinked\tnote\n007\t-0.13\ttrue\t'=1+1\n-5\t\tfalse\t\n",
		".jsonl": `{"id":"007","p":-0.13,"linked":true,"note":"=1+1"}` + "\n" +
			`{"id":"-5","p":null,"linked":false,"note":null}` + "\n",
	} {
		if got := string(written(t, extension, typed, 1, 2, fillAwkward)); got != want {
			t.Errorf("%s: got %q, want %q", extension, got, want)
		}
	}
}

func TestFixed(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0.00", -0.004: "0.00", -0.005: "-0.01", 0.999: "1.00", 0.07: "0.07", -120.5: "-120.50",
	} {
		if got := string(fixed(make([]byte, 32), value, 2)); got != want {
			t.Errorf("%v: got %s, want %s", value, got, want)
		}
	}
}

func TestParquetTypes(t *testing.T) {
	type row struct {
		ID     string   `parquet:"id,optional"`
		P      *float64 `parquet:"p"`
		Linked bool     `parquet:"linked,optional"`
		Note   *string  `parquet:"note"`
	}
	file := written(t, ".parquet", typed, 1, 2, fillAwkward)
	rows, err := parquet.Read[row](bytes.NewReader(file), int64(len(file)))
	got, _ := json.Marshal(rows)
	want := `[{"ID":"007","P":-0.13,"Linked":true,"Note":"=1+1"},{"ID":"-5","P":null,"Linked":false,"Note":null}]`
	if string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestParquetHoldsOneRowGroupAtATime(t *testing.T) {
	const n, cellBytes = 50, 1 << 20
	cell := bytes.Repeat([]byte("a"), cellBytes)
	content := written(t, ".parquet", []Column{{Name: "note"}}, 1, n, func(r *Row, _ int) { r.Text(cell) })
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	if groups := len(file.RowGroups()); file.NumRows() != n || groups != n*cellBytes/rowGroupBytes+1 {
		t.Errorf("%d rows in %d groups", file.NumRows(), groups)
	}
}

func TestJSONStringReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, got := rapid.String().Draw(t, "text"), ""
		if err := json.Unmarshal(appendJSONString(nil, []byte(want)), &got); got != want || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestSheetText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1":          "=1+1",
		"a<b>&é😀":       "a&lt;b&gt;&amp;é😀",
		"a\tb\nc\rd":    "a\tb\nc_x000D_d",
		"\x00\uffff":    "_x0000__xFFFF_",
		"_x0041_":       "_x005F_x0041_",
		"_x0041_x0042_": "_x005F_x0041_x005F_x0042_",
		"_x0041\x01":    "_x005F_x0041_x0001_",
		"row_x1":        "row_x1",
	} {
		if got := string(appendSheetText(nil, []byte(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestColumnLetters(t *testing.T) {
	for i, want := range map[int]string{0: "A", 25: "Z", 26: "AA", 701: "ZZ", 702: "AAA", maxSheetColumns - 1: "XFD"} {
		if got := columnLetters(i); got != want {
			t.Errorf("%d: got %s, want %s", i, got, want)
		}
	}
}

func TestSheetLimits(t *testing.T) {
	for _, c := range []struct {
		rows int
		cell string
		fits bool
	}{
		{1, strings.Repeat("é", 32767), true},
		{1, strings.Repeat("a", 32768), false},
		{1, strings.Repeat("😀", 16384), false},
		{1048575, "", true},
		{1048576, "", false},
	} {
		columns, fill := []Column{{Name: "note"}}, func(r *Row) { r.String(c.cell) }
		whole := Write(io.Discard, format(".xlsx"), columns, 2, c.rows, func(r *Row, _ int) { fill(r) })
		w, added := NewWriter(io.Discard, format(".xlsx"), columns)
		for i := 0; i < c.rows && added == nil; i++ {
			added = w.Add(fill)
		}
		for _, err := range []error{whole, added} {
			if (err == nil) != c.fits || err != nil && !strings.Contains(err.Error(), ".parquet") {
				t.Errorf("%d rows of %d bytes: %v", c.rows, len(c.cell), err)
			}
		}
	}
}

func TestRepeatedNames(t *testing.T) {
	columns := []Column{{Name: "id_a"}, {Name: "ID_a"}, {Name: "id_a"}}
	for extension, want := range map[string][]Column{
		".csv":     {{Name: "id_a"}, {Name: "ID_a"}, {Name: "id_a_2"}},
		".parquet": {{Name: "id_a"}, {Name: "ID_a_2"}, {Name: "id_a_3"}},
	} {
		if got := distinct(columns, format(extension)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", extension, got)
		}
	}
}

func TestReadsBackWhateverTheWorkers(t *testing.T) {
	const n = 40_000
	for _, extension := range extensions {
		t.Run(extension, func(t *testing.T) {
			content := written(t, extension, typed, 1, n, fillNumbered)
			if !bytes.Equal(content, written(t, extension, typed, 5, n, fillNumbered)) {
				t.Error("the bytes depend on the workers")
			}
			i := 0
			err := reopened(t, extension, content).EachRow(t.Context(), func(cells [][]byte, _ table.Line) error {
				want := fmt.Sprintf("%07d|%d.25|%t|%s", i, i, i%3 == 0, []string{"", "São Paulo, SP"}[i%2])
				if i++; !strings.EqualFold(string(bytes.Join(cells, []byte("|"))), want) {
					return fmt.Errorf("got %q, want %s", cells, want)
				}
				return nil
			})
			if err != nil || i != n {
				t.Errorf("%d rows, %v", i, err)
			}
		})
	}
}

func reopened(t *testing.T, extension string, content []byte) *table.File {
	path := filepath.Join(t.TempDir(), "links"+extension)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := table.Open(path, table.Options{AllowEmpty: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(file.Close)
	return file
}

// smallDisk holds so many bytes.
type smallDisk int

func (d *smallDisk) Write(p []byte) (int, error) {
	if *d -= smallDisk(len(p)); *d < 0 {
		return 0, syscall.ENOSPC
	}
	return len(p), nil
}

func TestFullDisk(t *testing.T) {
	const n = 20_000
	for _, extension := range extensions {
		size := smallDisk(len(written(t, extension, typed, 2, n, fillNumbered)))
		for _, room := range []smallDisk{0, size / 2, size - 1} {
			if err := Write(&room, format(extension), typed, 2, n, fillNumbered); err != syscall.ENOSPC {
				t.Errorf("%s: got %v", extension, err)
			}
		}
	}
}

func TestHolds(t *testing.T) {
	for cell, want := range map[string]bool{
		"": true, "1": true, "-0.25": true, "1e-2": true, "0.125": false, "0,5": false, "NaN": false, "1e30": false,
		"high": false,
	} {
		if got := typed[1].Holds([]byte(cell)); got != want {
			t.Errorf("%q: got %v", cell, got)
		}
	}
}

func BenchmarkMillionLinks(b *testing.B) {
	columns := []Column{
		{Name: "id_a", Kind: ID}, {Name: "id_b", Kind: ID}, {"probability", Number, 6}, {"weight", Number, 2},
		{Name: "stage"},
	}
	ids := make([][]byte, 1<<12)
	for i := range ids {
		ids[i] = fmt.Appendf(nil, "a%07d", i*2441)
	}
	for _, extension := range extensions {
		b.Run(extension, func(b *testing.B) {
			for b.Loop() {
				err := Write(io.Discard, format(extension), columns, 2, 1_000_000, func(r *Row, i int) {
					r.Text(ids[i%len(ids)])
					r.Text(ids[i/7%len(ids)])
					r.Number(1 - float64(i%977)/1e5)
					r.Number(float64(i%5003) / 100)
					r.String("semi-exact")
				})
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
