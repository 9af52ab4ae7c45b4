package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/mechanism"
)

func TestFilesAreLinkedWorseWithoutTheMechanismThatTheyNeed(t *testing.T) {
	const leastWorth = 5
	for _, s := range invented {
		t.Run(s.name, func(t *testing.T) {
			effects, err := measure(t.Context(), s, []mechanism.Mechanism{s.needs})
			if err != nil {
				t.Fatal(err)
			}
			e := effects[0]
			t.Logf("with %s: %v; without: %v", s.needs, e.with, e.without)
			if e.worth() < leastWorth {
				t.Fail()
			}
		})
	}
}

func TestFolderIsJudgedByItsTruth(t *testing.T) {
	a, b := invent.Plan{Seed: 1, People: 300, Overlap: 0.5, Repeats: [2]float64{0, 0.3}}.Tables()
	truth := "id,entity\n"
	for _, id := range append(a.IDs(), b.IDs()...) {
		truth += id + ",person " + invent.PersonOf(id) + "\n"
	}
	folder := t.TempDir()
	for name, content := range map[string][]byte{"a.csv": a.CSV(), "b.csv": b.CSV(), "truth.csv": []byte(truth)} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	s, err := readStudy(folder)
	if err == nil {
		err = report(t.Context(), &out, []mechanism.Mechanism{mechanism.Repeats}, []study{s}, false)
	}
	_, row, _ := strings.Cut(out.String(), "| repeats | "+filepath.Base(folder)+" | ")
	if cells := strings.Split(row, " | "); err != nil || len(cells) < 2 || cells[0] < "0.99" || cells[1] > "0.9" {
		t.Errorf("%v\n%s", err, &out)
	}
}
