package linkfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/table"
)

func TestLinksAreReadAsWrittenInEveryFormat(t *testing.T) {
	lines := []string{"007 b,1 0.25 true", "007 b,1 0.75 false"}
	for _, extension := range []string{".csv", ".tsv.zst", ".jsonl", ".jsonl.gz", ".parquet", ".xlsx"} {
		for _, n := range []int{0, len(lines)} {
			path := filepath.Join(t.TempDir(), "links"+extension)
			format, _, _ := result.FormatOf(path)
			var content bytes.Buffer
			columns := Columns("id_a", "id_b", "probability", "linked")
			err := result.Write(&content, format, columns, 1, n, func(r *result.Row, i int) {
				r.String("007")
				r.String("b,1")
				r.Number(0.25 + 0.5*float64(i))
				r.Bool(i == 0)
			})
			if err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, content.Bytes(), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := readLinks(t, path); !slices.Equal(got, lines[:n]) {
				t.Errorf("%s: got %q, want %q", extension, got, lines[:n])
			}
		}
	}
}

func readLinks(t *testing.T, path string) (lines []string) {
	opened, err := OpenTable(path, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	file, err := LinksOf(opened)
	if err != nil {
		t.Fatal(err)
	}
	err = file.Each(t.Context(), nil, func(l Link) error {
		lines = append(lines, fmt.Sprintf("%s %s %v %t", l.IDs[0], l.IDs[1], l.Score, l.Linked))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}
