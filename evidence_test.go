package bloomlink_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/trial"
)

// withRow returns the table with a copy of a row under another id and name.
func withRow(table invent.Table, row []string, id, name string) invent.Table {
	table.Rows = append(table.Rows, slices.Concat([]string{id, name}, row[2:]))
	return table
}

func TestIdenticalRowBeatsANearMiss(t *testing.T) {
	slips := []func(word string) string{
		func(word string) string { return word[:2] + "X" + word[3:] },
		func(word string) string { return word[:1] + "XQ" + word[3:] },
		func(word string) string { return word[:1] },
	}
	for _, noise := range []float64{0.3, 2.5} {
		a, b := invent.Plan{Seed: 3, People: 3000, Overlap: 0.5, Noise: noise}.Tables()
		people, _ := invent.Plan{Seed: 4, People: 300, Noise: 1e-9}.Tables()
		for i, row := range people.Rows {
			words := strings.Fields(row[1])
			at := i / len(slips) % len(words)
			if len(words[at]) < 4 {
				continue
			}
			words[at] = slips[i%len(slips)](words[at])
			a = withRow(a, row, invent.ID("a", 100_000+i, 0), row[1])
			b = withRow(b, row, invent.ID("b", 100_000+i, 0), row[1])
			b = withRow(b, row, "near"+row[0], strings.Join(words, " "))
		}
		for pair := range link(t, save(t, a.CSV()), save(t, b.CSV()), bloomlink.Options{Cardinality: "1:1"}).Pairs() {
			if strings.HasPrefix(pair.B.ID, "near") {
				t.Errorf("noise %v: %s is linked to %s, and not to the identical row", noise, pair.A.ID, pair.B.ID)
			}
		}
	}
}

func TestTwinsWhoShareAFirstNameStayApart(t *testing.T) {
	const pairs = 50
	a, b := invent.Plan{Seed: 5, People: 2000, Overlap: 0.5}.Tables()
	families, _ := invent.Plan{Seed: 8, People: pairs, Noise: 1e-9}.Tables()
	for i, row := range families.Rows {
		_, surnames, _ := strings.Cut(row[1], " ")
		a = withRow(a, row, "clara"+row[0], "ANA CLARA "+surnames)
		b = withRow(b, row, "laura"+row[0], "ANA LAURA "+surnames)
		if i%2 == 0 {
			a = withRow(a, row, "laura"+row[0], "ANA LAURA "+surnames)
		}
	}
	own, promised, made := 0, 0.0, 0.0
	for pair := range link(t, save(t, a.CSV()), save(t, b.CSV()), bloomlink.Options{}).Pairs() {
		if strings.HasPrefix(pair.A.ID, "clara") {
			promised, made = promised+1-pair.Probability, made+1
		} else if pair.A.ID == pair.B.ID {
			own++
		}
	}
	if own != pairs/2 || made > 2*promised+1 {
		t.Errorf("%d twins are linked to their own row, and %v to the other's with %.1f promised", own, made, promised)
	}
}

func TestCommonSurnameAloneIsNoPlaceholder(t *testing.T) {
	a, b := invent.Plan{Seed: 2, People: 3000, Overlap: 0.5}.Tables()
	surnames := func(table invent.Table) invent.Table {
		last := func(row invent.Row) string { return row("name")[strings.LastIndex(row("name"), " ")+1:] }
		return table.Set("surname", last).Select("surname", "birth_date", "city")
	}
	if got := tally(t, trial.Two(surnames(a), surnames(b)), bloomlink.Options{}); got.F1() < 0.85 {
		t.Error(got)
	}
}
