package frequency

import (
	"fmt"
	"slices"
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// count takes the frequencies of a column in which each person has so many rows.
func count(t *testing.T, fieldKind kind.Kind, role schema.Role, cells []string, rows int) ([]Field, []Person) {
	fields := []schema.Field{{Name: "f", Kind: fieldKind}}
	layouts := []schema.Layout{{Columns: []schema.Column{{Role: role, Field: "f"}}}}
	cleaner := clean.NewCleaner(&schema.Schema{Fields: fields, Files: layouts}, 0)
	var people []Person
	for _, cell := range cells {
		people = append(people, slices.Repeat(Person{cleaner.Append(nil, [][]byte{[]byte(cell)})}, rows))
	}
	frequencies, err := Count(parallel.Pool{Context: t.Context(), Workers: 2}, fields, [][]Person{people})
	if err != nil {
		t.Fatal(err)
	}
	FindPlaceholders(frequencies, fields, [][]Person{people})
	return frequencies, people
}

func TestOnlyValuesOfTenPeopleAreHeld(t *testing.T) {
	for people, want := range map[int]bool{1: false, 9: false, 10: true} {
		cells := slices.Repeat([]string{"Helena Prado Tavares"}, people)
		frequencies, _ := count(t, kind.Name, schema.RoleFullName, cells, 50)
		hasValues := func(table *Table) bool { return len(table.Values) > 0 }
		if held := slices.ContainsFunc(frequencies[0].Tables(), hasValues); held != want {
			t.Errorf("a name of %d people: held is %v", people, held)
		}
	}
}

func TestHeapedValueIsBlanked(t *testing.T) {
	for _, c := range []struct {
		kind kind.Kind
		role schema.Role
		heap string
		want bool
	}{
		{kind.BirthDate, schema.RoleBirthDate, "1971-05-09", true},
		{kind.Number, schema.RoleNumber, "70707171", true},
		{kind.Name, schema.RoleFullName, "Awaiting Paperwork", true},
		{kind.Category, schema.RoleCategory, "Recife", false},
	} {
		cells := slices.Repeat([]string{c.heap}, 100)
		for i := range 2000 {
			cells = append(cells, fmt.Sprintf("%d-%02d-%02d", 1940+i%61, 1+i%12, 1+i%25))
		}
		frequencies, people := count(t, c.kind, c.role, cells, 1)
		blanked := len(Blank(frequencies, people[0][0]).Field(0)) == 0
		if blanked != c.want || len(frequencies[0].Placeholders) > 1 {
			t.Errorf("%q: blanked is %v, with %d placeholders", c.heap, blanked, len(frequencies[0].Placeholders))
		}
	}
}

func TestPublishedCountsFadeAsTheFileGrows(t *testing.T) {
	smith := func(people int) float32 {
		var cells []string
		for i := range people {
			cells = append(cells, fmt.Sprintf("Ana Q%c%c%c", 'A'+i%26, 'A'+i/26%26, 'A'+i/676))
		}
		frequencies, _ := count(t, kind.Name, schema.RoleFullName, cells, 1)
		surnames := &frequencies[0].Words[Surname]
		return surnames.Frequency(uint64(clean.NewWord("SMITH")))
	}
	if few, some, many := smith(10), smith(1000), smith(6000); few < 0.008 || some > few/2 || many > 0.0001 {
		t.Errorf("SMITH has frequencies %v, %v and %v", few, some, many)
	}
}
