package table_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
)

func TestEncodings(t *testing.T) {
	for _, c := range []struct{ content, encoding, want string }{
		{"a\nJos\xe9\n", "windows-1252", "a/José"},
		{"a\nJos\xe9\n", "Latin1", "a/José"},
		{"a\nJos\x82\n", "cp850", "a/José"},
		{"a\nJosé\n", "utf8", "a/José"},
		{"\ufeffa\nJosé\ufffd\n", "latin1", "a/José\ufffd"},
		{"\xff\xfea\x00\n\x00\xe9\x00", "", "a/é"},
		{"\xfe\xff\x00a\x00\n\x00\xe9", "", "a/é"},
		{"a\x00\n\x00\xe9\x00", "utf-16le", "a/é"},
		{"a\x00\n\x00\xe9\x00", "", "pass Options.Encoding utf-16le"},
		{"\xff\xfea\x00\n\x00\x00\xd8x\x00", "", "line 2: some bytes do not fit"},
		{"a\nb\n\x81\n", "windows-1252", "line 3: some bytes do not fit"},
		{"a\nb\nJos\xe9\n", "", "line 3: the text is not UTF-8; name its encoding, for example Options.Encoding"},
		{"a\n\"b\nJos\xe9\"\n", "utf-8", "line 3: the text is not UTF-8"},
		{"\nm\xe3e\nb\n", "", "line 2: the text is not UTF-8"},
		{"a\nb\n", "klingon", `unknown encoding "klingon"`},
	} {
		got := tabletest.Show(tabletest.Save(t, c.content), table.Options{Encoding: c.encoding})
		if !strings.Contains(got, c.want) {
			t.Errorf("%q as %q gives %q, want %q", c.content, c.encoding, got, c.want)
		}
	}
}

func TestBadPaths(t *testing.T) {
	folder := t.TempDir()
	_, err := table.Open(filepath.Join(folder, "b.csv"), table.Options{})
	if !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "b.csv") {
		t.Errorf("a missing file gives %v", err)
	}
	if got := tabletest.Show(folder, table.Options{}); !strings.Contains(got, "this folder holds no table") {
		t.Errorf("a folder gives %q", got)
	}
}

func TestStandardInput(t *testing.T) {
	content, temporary := tabletest.People(30_000), t.TempDir()
	want := tabletest.Show(tabletest.Save(t, content), table.Options{})
	t.Setenv("TMPDIR", temporary)
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func(stdin *os.File) { os.Stdin = stdin; r.Close() }(os.Stdin)
	os.Stdin = r
	go func() { w.WriteString(content); w.Close() }()
	if got := tabletest.Show("-", table.Options{}); got != want {
		t.Errorf("got %.100q", got)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestEarliestErrorWins(t *testing.T) {
	f := tabletest.Open(t, tabletest.People(5000)+"ragged\n"+tabletest.People(5000)+"\xff\n")
	for _, c := range []struct {
		failFrom int
		want     string
	}{
		{3000, "refused 3000"},
		{5001, "refused 5001"},
		{5002, "line 5002: the row has 1 cell"},
	} {
		err := f.Scan(t.Context(), 8, func(_ int, b *table.Block) error {
			for i := range b.Len() {
				if b.Line(i).Number >= c.failFrom {
					return fmt.Errorf("refused %d", b.Line(i).Number)
				}
			}
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, _, err := f.Survey(t.Context(), 8, 20_000); err == nil || !strings.Contains(err.Error(), "line 5002") {
		t.Errorf("Survey gives %v", err)
	}
}

func TestCancel(t *testing.T) {
	f := tabletest.Open(t, tabletest.People(5000))
	ctx, cancel := context.WithCancel(t.Context())
	err := f.Scan(ctx, 2, func(int, *table.Block) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("Scan gives %v", err)
	}
	if _, _, err := f.Survey(ctx, 2, 10); !errors.Is(err, context.Canceled) {
		t.Errorf("Survey gives %v", err)
	}
}

func TestChangedFile(t *testing.T) {
	f := tabletest.Open(t, tabletest.People(10))
	if err := os.WriteFile(f.Path, []byte(tabletest.People(20)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := tabletest.ScanAll(f, 1); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("got %v", err)
	}
}

func TestNoAllocationForEachRow(t *testing.T) {
	f, cells := tabletest.Open(t, tabletest.People(20_000)), make([][]byte, 6)
	allocations := testing.AllocsPerRun(1, func() {
		f.Scan(t.Context(), 1, func(_ int, b *table.Block) error {
			for i := range b.Len() {
				cells = b.Row(i, cells)
			}
			return nil
		})
	})
	if allocations > 200 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestVersionedFoldersAreRefused(t *testing.T) {
	for marks, want := range map[string]string{
		"_delta_log":                       "a Delta table",
		".hoodie":                          "a Hudi table",
		"uf=BA/.hoodie_partition_metadata": "a Hudi table",
		"data metadata":                    "an Iceberg table",
	} {
		folder := filepath.Dir(tabletest.Save(t, "id\n1\n"))
		for mark := range strings.FieldsSeq(marks) {
			if err := os.MkdirAll(filepath.Join(folder, mark), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		if got := tabletest.Show(folder, table.Options{}); !strings.Contains(got, "this is "+want) {
			t.Errorf("%s gives %q", marks, got)
		}
	}
}

func TestOpenReader(t *testing.T) {
	f, err := table.OpenReader("upload", strings.NewReader(tabletest.Gzip(tabletest.People(3000))), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	want, _ := tabletest.ScanAll(tabletest.Open(t, tabletest.People(3000)), 1)
	for range 2 {
		got, err := tabletest.ScanAll(f, 2)
		if err != nil || f.Path != "upload" || !tabletest.SameRows(got.Rows, want.Rows) {
			t.Errorf("%s has %d rows, or other cells: %v", f.Path, len(got.Rows), err)
		}
	}
}

func TestFromRows(t *testing.T) {
	f, err := table.FromRows("rows", []string{"a", " a", ""}, [][]string{{" 1", `"x", y`, "p\nq"}, {"", "", ""}},
		table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := tabletest.ScanAll(f, 2)
	if err != nil ||
		!tabletest.SameRows(append(got.Rows, f.Header), [][]string{{"1", `"x", y`, "p\nq"}, {"a", "a_2", "column 3"}}) {
		t.Errorf("got %q under %q: %v", got.Rows, f.Header, err)
	}
	for want, rows := range map[string][][]string{
		"rows: row 2 has 1 cell but the header has 2": {{"1", "2"}, {"3"}},
		"rows: the header has no rows":                nil,
	} {
		_, err := table.FromRows("rows", []string{"a", "b"}, rows, table.Options{})
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
