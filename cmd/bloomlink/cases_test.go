package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestCases runs the command with no options on small files whose answer a clerk would see at once.
//
// A case holds one table to deduplicate or two to link, and the file "want", which lists the pairs of ids
// that are one person. A pair that starts with ? may be linked or not. A line "refusal" also accepts an error.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases found: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runCase(t, path)
		})
	}
}

func runCase(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var tables, want []string
	folder := t.TempDir()
	for _, file := range archive.Files {
		if file.Name == "want" {
			want = strings.Fields(string(file.Data))
			continue
		}
		tables = append(tables, file.Name)
		if err := os.WriteFile(filepath.Join(folder, file.Name), file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	verb := "link"
	if len(tables) == 1 {
		verb = "dedupe"
	}
	// TestMain has put the command on the path.
	run := exec.Command("bloomlink", append([]string{verb, "-q"}, tables...)...)
	var stdout, stderr bytes.Buffer
	run.Dir, run.Stdout, run.Stderr = folder, &stdout, &stderr
	if err := run.Run(); err != nil {
		if run.ProcessState.ExitCode() != 1 || !slices.Contains(want, "refusal") {
			t.Fatalf("%v: %s", err, &stderr)
		}
		return
	}
	rows, err := csv.NewReader(&stdout).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	got := pairsOfResult(rows)
	for _, pair := range got {
		if !slices.Contains(want, pair) && !slices.Contains(want, "?"+pair) {
			t.Errorf("false link %s", pair)
		}
	}
	for _, pair := range want {
		if pair != "refusal" && !strings.HasPrefix(pair, "?") && !slices.Contains(got, pair) {
			t.Errorf("missed %s", pair)
		}
	}
}

// pairsOfResult lists the pairs of ids in a table of links or of clusters.
func pairsOfResult(table [][]string) (pairs []string) {
	header, rows := table[0], table[1:]
	cell := func(row []string, column string) string { return row[slices.Index(header, column)] }
	members := map[string][]string{}
	for _, row := range rows {
		if !slices.Contains(header, "cluster") {
			pairs = append(pairs, cell(row, "id_a")+","+cell(row, "id_b"))
			continue
		}
		cluster, id := cell(row, "cluster"), cell(row, "id")
		for _, earlier := range members[cluster] {
			pairs = append(pairs, earlier+","+id)
		}
		members[cluster] = append(members[cluster], id)
	}
	return pairs
}
