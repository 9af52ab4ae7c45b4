package invent

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestSeedDecidesTheRows(t *testing.T) {
	if !slices.Equal(Duplicated(1, 500), Duplicated(1, 500)) || slices.Equal(Duplicated(1, 500), Duplicated(2, 500)) {
		t.Error("the rows do not follow from the seed")
	}
}

func TestScores(t *testing.T) {
	type ids = map[string]string
	for i, test := range [][2]float64{
		{LinkF1(maps.All(ids{"a1-0": "b1-0", "a2-0": "b3-0"}), 2), 0.5},
		{LinkF1(maps.All(ids{}), 0), 1},
		{ClusterF1(maps.All(ids{"a1-0": "x", "a1-1": "x", "a2-0": "y"})), 1},
		{ClusterF1(maps.All(ids{"a1-0": "x", "a1-1": "x", "a2-0": "x"})), 0.5},
	} {
		if test[0] != test[1] {
			t.Errorf("case %d scores %v, want %v", i, test[0], test[1])
		}
	}
}

func TestTablesChangeOnlyTheirCopies(t *testing.T) {
	a, _ := Pair(1, 50, 0.5)
	table := a.Table()
	changed := table.SurnameFirst("name").Numbers("cpf", 0).Drop("sex").Rename("city", "town")
	if got := strings.Join(changed.Header, ","); got != "id,name,birth_date,mother_name,town,cpf" {
		t.Errorf("the header is %s", got)
	}
	if words := strings.Fields(table.Rows[0][1]); !strings.HasPrefix(changed.Rows[0][1], words[len(words)-1]+" ") {
		t.Errorf("%s became %s", table.Rows[0][1], changed.Rows[0][1])
	}
	if string(table.CSV()) != string(a.AppendCSV([]byte(Header))) {
		t.Error("the table no longer holds its register")
	}
}

func TestTallyKnowsOverconfidence(t *testing.T) {
	for probability, honest := range map[float64]bool{0.9: true, 0.999: false, 0.5: false} {
		tally := NewTally(Plan{People: 1000, Overlap: 1}.Tables())
		for i := range 1000 {
			tally.Link("a1-0", map[bool]string{true: "b1-0", false: "b2-0"}[i < 900], probability)
		}
		if tally.Honest() != honest || tally.F1() != 0.9 {
			t.Errorf("at %v: %v", probability, tally)
		}
	}
}
