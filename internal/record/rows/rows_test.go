package rows

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// open returns a reader of lines that hold an id and a town.
func open(t *testing.T, lines ...string) (*Reader, parallel.Pool) {
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte("id,town\n"+strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := table.Open(path, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return &Reader{File: file, Rows: len(lines), Keep: []int{1}, Schema: &schema.Schema{
		Fields: []schema.Field{{Name: "town", Kind: kind.Text}},
		Files: []schema.Layout{{Columns: []schema.Column{
			{Role: schema.RoleID}, {Role: schema.RoleText, Field: "town"},
		}}},
	}}, parallel.Pool{Context: t.Context(), Workers: 3}
}

func towns(rows, distinct int) (lines []string) {
	for row := range rows {
		lines = append(lines, fmt.Sprintf("r%d,T%d", row, row%distinct))
	}
	return lines
}

func TestSetKeepsEachRowAndEachRecordOnce(t *testing.T) {
	lines := towns(100_000, 70_000)
	for _, by := range []Order{ByContent, ByRow} {
		reader, pool := open(t, lines...)
		collected := NewCollector(nil)
		collect := func(_ int, b *Batch) error { collected.Add(b, nil); return nil }
		if err := reader.Scan(pool, nil, collect); err != nil {
			t.Fatal(err)
		}
		set, err := collected.Set(pool, 1, by)
		if err != nil || set.Len() != 70_000 || set.RowCount() != len(lines) {
			t.Fatalf("got %d records of %d rows, %v", set.Len(), set.RowCount(), err)
		}
		for row, line := range lines {
			d := set.RecordOf(uint32(row))
			label, number := set.Label(uint32(row))
			town := string(clean.Text(set.Record(d).Field(0)))
			kept := string(slices.Collect(label.Kept(1))[0])
			if string(label.ID())+","+town != line || kept != town || number != row ||
				!slices.Contains(set.Rows(d), uint32(row)) || set.Copied(d) != (row%70_000 < 30_000) {
				t.Fatalf("%s came back as row %d, %s,%s, among the rows %v",
					line, number, label.ID(), town, set.Rows(d))
			}
		}
	}
}

func TestSampleDoesNotDependOnRowOrder(t *testing.T) {
	lines := towns(5000, 5000)
	draw := func() []clean.Record {
		reader, pool := open(t, lines...)
		sample, err := reader.Sample(pool, 500, func(int) {})
		if n := len(sample.Records); err != nil || n < 400 || n > 600 || sample.Distinct != len(lines) {
			t.Fatalf("drew %d of %d, %v", n, sample.Distinct, err)
		}
		return sample.Records
	}
	before := draw()
	slices.Reverse(lines)
	if !slices.EqualFunc(before, draw(), slices.Equal) {
		t.Error("the sample changed")
	}
}

func TestBadIDsAreErrors(t *testing.T) {
	for line, want := range map[string]string{
		"r1,Olinda":       `line 3: the id "r1" is repeated from line 2`,
		",Olinda":         "line 3: the id is empty",
		"=SUM(A1),Olinda": `line 3: a spreadsheet would run the id "=SUM(A1)"`,
	} {
		reader, pool := open(t, "r1,Recife", line)
		if _, err := reader.Sample(pool, 10, func(int) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}
