package bloomlink_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/trial"
)

func tally(t *testing.T, files trial.Files, options bloomlink.Options) *invent.Tally {
	t.Helper()
	tally, err := files.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Log(tally)
	return tally
}

// In each of these layouts, siblings agree in what usually tells people apart.
var familyLayouts = map[string]struct {
	change  func(invent.Table) invent.Table
	leastF1 float64
}{
	"no own name":         {func(t invent.Table) invent.Table { return t.Drop("name") }, 0.97},
	"surname first":       {func(t invent.Table) invent.Table { return t.SurnameFirst("name") }, 0.99},
	"the mother's number": {func(t invent.Table) invent.Table { return t.Numbers("ssn", 1) }, 0.99},
}

func TestOneFamilyIsNotOnePerson(t *testing.T) {
	const people = 5000
	for name, layout := range familyLayouts {
		files := trial.Two(invent.Plan{Seed: 1, People: people, Overlap: 0.5}.Tables()).Each(layout.change)
		for job, files := range map[string]trial.Files{
			"link": files, "dedupe": {layout.change(invent.Duplicated(1, people).Table())},
		} {
			t.Run(name+"/"+job, func(t *testing.T) {
				if got := tally(t, files, bloomlink.Options{}); got.F1() < layout.leastF1 || !got.Honest() {
					t.Error("the result is inaccurate or dishonest")
				}
			})
		}
		t.Run(name+"/encode", func(t *testing.T) {
			key, options := save(t, bloomlink.GenerateKey()), files.Options(bloomlink.Options{})
			sealing, err := bloomlink.Encode(t.Context(), "a", key, io.Discard, io.Discard, options)
			if err != nil {
				t.Fatal(err)
			}
			if merged := people - sealing.Records; merged > people/250 {
				t.Errorf("%d of %d different people were merged with others", merged, people)
			}
		})
	}
}

// planted links the files with one more row in each, which take these cells, and returns that pair's probability.
func planted(t *testing.T, files trial.Files, a, b string) float64 {
	files = files.Each(func(t invent.Table) invent.Table { return t.Select(t.Header[1:]...) })
	for side, cells := range []string{"a999999-0," + a, "b999999-0," + b} {
		files[side].Rows = append(files[side].Rows, strings.Split(cells, ","))
	}
	for pair := range link(t, "a", "b", files.Options(bloomlink.Options{Threshold: 0.001})).Pairs() {
		if pair.A.ID == "a999999-0" && pair.B.ID == "b999999-0" {
			return pair.Probability
		}
	}
	return 0
}

func TestDifferentNumbersCountAsTheFileShows(t *testing.T) {
	files := trial.Two(invent.Plan{Seed: 2, People: 5000, Overlap: 0.8}.Tables())
	odds := func(borrowed float64) float64 {
		numbered := files.Each(func(t invent.Table) invent.Table {
			return t.Select("name", "city").Numbers("cpf", borrowed)
		})
		const person = "ODETE VALADARES QUINTELA,ARARIPE,"
		p := planted(t, numbered, person+invent.Number(-1), person+invent.Number(-2))
		return p / (1 - p)
	}
	if reliable, unreliable := odds(0), odds(0.2); unreliable < 1 || reliable > unreliable/100 {
		t.Errorf("the odds are %.3g where numbers are reliable, and %.3g where they are not", reliable, unreliable)
	}
}

func TestBorrowedNumberDoesNotCarryALink(t *testing.T) {
	files := trial.Two(invent.Plan{Seed: 2, People: 3000, Overlap: 0.8}.Tables()).Each(
		func(t invent.Table) invent.Table { return t.Select("name", "birth_date", "sex").Numbers("cpf", 0) })
	number := invent.Number(-1)
	for borrower, linked := range map[string]bool{
		"ODETE VALADARES QUINTELA,1961-04-17,F,":  true,
		"IRINEU BASTOS FALCAO,1988-10-02,M,":      false,
		"JUREMA VALADARES QUINTELA,1988-10-02,F,": false,
		"JUREMA BASTOS FALCAO,,F,":                false,
	} {
		p := planted(t, files, "ODETE VALADARES QUINTELA,1961-04-17,F,"+number, borrower+number)
		if p >= 0.5 != linked {
			t.Errorf("%s has the probability %v", borrower, p)
		}
	}
}

// Most babies have no name on their birth records, so nothing but the other columns can tell a match from a twin.
func TestBabiesWithoutNamesAreSurelyLinked(t *testing.T) {
	files := trial.Two(invent.Plan{Seed: 3, People: 3000, Overlap: 1}.Tables())
	name := slices.Index(files[0].Header, "name")
	for i, row := range files[0].Rows {
		if i%10 != 0 {
			row[name] = ""
		}
	}
	if got := tally(t, files, bloomlink.Options{Threshold: 0.9}); got.F1() < 0.9 {
		t.Error("many links are doubtful")
	}
}
