package equivalent

import (
	"fmt"
	"testing"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

var fields = []schema.Field{
	{Name: "name", Kind: kind.Name}, {Name: "birth", Kind: kind.BirthDate}, {Name: "sex", Kind: kind.Sex},
}

// files holds two samples, in which each family has a birth date of its own.
type files struct {
	samples  [2][]clean.Record
	families int
	sex      uint64
}

// add adds so many families, with these given names in the first file and in the second.
func (f *files) add(families int, first, second []string) {
	for range families {
		f.families++
		born := clean.NewDate(1900+f.families/28, 1, 1+f.families%28)
		for side, givens := range [][]string{first, second} {
			for _, given := range givens {
				name := []uint64{uint64(clean.NewWord(given)), uint64(clean.NewWord("SMIT"))}
				values := [][]uint64{name, {uint64(born)}, {f.sex}}
				record := clean.Assemble(new([]uint64), len(fields), func(f int) []uint64 { return values[f] })
				f.samples[side] = append(f.samples[side], record)
			}
		}
	}
}

func (f *files) pairs(n int, x, y string) { f.add(n, []string{x}, []string{y}) }

func (f *files) learn(t *testing.T) *frequency.Equivalents {
	t.Helper()
	for letter := 'A'; letter <= 'Z'; letter++ {
		f.pairs(20, "NAME"+string(letter), "NAME"+string(letter))
	}
	learned, err := Learn(parallel.Pool{Context: t.Context(), Workers: 1}, fields, f.samples[:])
	if err != nil {
		t.Fatal(err)
	}
	return learned
}

func checkGroup(t *testing.T, learned *frequency.Equivalents, word, want string) {
	t.Helper()
	if got := fmt.Sprint(learned.Group(clean.NewWord(word))); got != want {
		t.Errorf("the group of %s is %s, want %s", word, got, want)
	}
}

func TestWordsThatOftenMeetAreEquivalent(t *testing.T) {
	var f files
	f.pairs(12, "PETRUS", "PIETER")
	f.pairs(11, "PETRUS", "PIET")
	checkGroup(t, f.learn(t), "PIET", "[PETRUS PIETER PIET]")
}

func TestNothingIsLearnedFromFewerThanTenRows(t *testing.T) {
	var f files
	f.pairs(9, "GIJSBERTUS", "BERT")
	f.pairs(9, "BERT", "BERT")
	f.pairs(4, "JAN", "JOHANNES")
	f.add(20, []string{"JAN"}, nil)
	f.add(20, nil, []string{"JOHANNES"})
	learned := f.learn(t)
	checkGroup(t, learned, "BERT", "[]")
	checkGroup(t, learned, "JAN", "[]")
}

func TestNamesOfTwinsAreNotEquivalent(t *testing.T) {
	var f files
	f.pairs(12, "TAIWO", "KEHINDE")
	f.add(12, []string{"TAIWO", "KEHINDE"}, nil)
	checkGroup(t, f.learn(t), "TAIWO", "[]")
}

func TestAShortFormDoesNotJoinTwoNames(t *testing.T) {
	var f files
	f.pairs(30, "AL", "ALBERT")
	f.pairs(25, "AL", "ALFRED")
	f.pairs(10, "ALBERT", "ALBERT")
	f.pairs(10, "ALFRED", "ALFRED")
	checkGroup(t, f.learn(t), "AL", "[AL ALBERT]")
}

func TestOneFileShowsEquivalentsAcrossScripts(t *testing.T) {
	s := &schema.Schema{Fields: fields[:1], Files: []schema.Layout{{
		Columns: []schema.Column{{Role: schema.RoleFullName, Field: "name"}},
	}}}
	written := clean.Name(clean.Record(clean.NewCleaner(s, 0).Append(nil, [][]byte{[]byte("خديجة")})).Field(0)).Given()
	var f files
	f.add(12, []string{"KHADIJA", "KHADIJA"}, nil)
	for i := 0; i < len(f.samples[0]); i += 2 {
		f.samples[0][i].Field(0)[0] = uint64(written)
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		f.add(20, []string{"NAME" + string(letter), "NAME" + string(letter)}, nil)
	}
	learned, err := Learn(parallel.Pool{Context: t.Context(), Workers: 1}, fields, f.samples[:1])
	if err != nil {
		t.Fatal(err)
	}
	checkGroup(t, learned, "KHADIJA", "[KHDYJA KHADIJA]")
}

func TestStrangersAmongFewWomenAreNotEquivalent(t *testing.T) {
	f := files{sex: 'M'}
	f.pairs(4000, "OMAR", "OMAR")
	f.sex = 'F'
	common := []string{"FATIMA", "AISHA", "MARYAM", "ZAINAB"}
	for _, x := range common {
		for _, y := range common {
			f.pairs(50, x, y)
		}
	}
	checkGroup(t, f.learn(t), "FATIMA", "[]")
}
