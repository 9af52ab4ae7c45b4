package bloomlink_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/mechanism"
)

func tallyTables(t *testing.T, a, b invent.Table) *invent.Tally {
	t.Helper()
	tally := invent.NewTally(a, b)
	for pair := range link(t, save(t, a.CSV()), save(t, b.CSV()), bloomlink.Options{}).Pairs() {
		tally.Link(pair.A.ID, pair.B.ID, pair.Probability)
	}
	return tally
}

func tallyOneTable(t *testing.T, table invent.Table) *invent.Tally {
	t.Helper()
	var members []invent.Member
	for m := range dedupe(t, save(t, table.CSV()), bloomlink.Options{}).Members() {
		members = append(members, invent.Member{ID: m.ID, Cluster: m.Cluster, Probability: m.Probability})
	}
	return invent.TallyClusters(members)
}

// checkGain fails unless a job is honest and reaches an F1 that it misses without the mechanism.
func checkGain(t *testing.T, m mechanism.Mechanism, f1 float64, job func() *invent.Tally) {
	t.Helper()
	t.Log(job())
	m.Without(func() { t.Log(job()) })
if with := job(); with.F1() < f1 || !with.Honest() {
		t.Errorf("with %s: %v", m, with)
	}
	m.Without(func() {
		if without := job(); without.F1() >= f1 && without.Honest() {
			t.Errorf("nothing is lost without %s: %v", m, without)
		}
	})
}

func TestCodesThatDependOnEachOtherAreLinkedHonestly(t *testing.T) {
	for shared, f1 := range map[int]float64{3000: 0.955, 600: 0.935} {
		a, b := invent.SurveyWaves(1, 6000, shared)
		checkGain(t, mechanism.Tree, f1, func() *invent.Tally { return tallyTables(t, a, b) })
	}
}

func TestCodesThatDependOnEachOtherAreDeduplicatedHonestly(t *testing.T) {
	a, b := invent.SurveyWaves(1, 4000, 1500)
	a.Rows = slices.Concat(a.Rows, b.Rows)
	checkGain(t, mechanism.Tree, 0.93, func() *invent.Tally { return tallyOneTable(t, a) })
}

func TestChangedCodesDoNotCountAgainstALink(t *testing.T) {
	a, b := invent.SurveyWaves(1, 6000, 3000)
	for _, column := range []string{"tenure", "grade", "sector"} {
		b = b.Set(column, func(row invent.Row) string {
			code, _ := strconv.Atoi(row(column))
			if code > 4 {
				code += 20
			}
			return strconv.Itoa(code)
		})
	}
	checkGain(t, mechanism.Recoding, 0.9, func() *invent.Tally { return tallyTables(t, a, b) })
}

func TestWordsThatGoTogetherCountOnce(t *testing.T) {
	stems := []string{"Bel", "Cor", "Dun", "Fen", "Gal", "Lor", "Mir", "Nev", "Pol", "Rus"}
	echo := func(row invent.Row) string {
		name := row("name")
		n := int(name[0])*7 + int(name[1])*31
		return fmt.Sprintf("%s %s%sa %[3]s%[2]so %[2]s%[2]s%[3]s", name, stems[n%10], stems[n/10%10])
	}
	x, y := invent.Pair(1, 6000, 0.3)
	a, b := x.Table().Select("name", "sex").Set("name", echo), y.Table().Select("name", "sex").Set("name", echo)
	checkGain(t, mechanism.Customs, 0.85, func() *invent.Tally { return tallyTables(t, a, b) })
}

func TestSiblingsAreNotTakenForMatchesByNameAlone(t *testing.T) {
	// Each child has a given name and then the parent's whole name.
	a, b := invent.Pair(1, 5000, 0.15)
	table := slices.Concat(a, b).Table().Where(func(row invent.Row) bool { return row("mother_name") != "" })
	table = table.Set("name", func(row invent.Row) string {
		given, _, _ := strings.Cut(row("name"), " ")
		return given + " " + row("mother_name")
	}).Select("name")
	checkGain(t, mechanism.GivenNamePin, 0.99, func() *invent.Tally { return tallyOneTable(t, table) })
}
