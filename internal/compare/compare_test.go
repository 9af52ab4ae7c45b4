package compare

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// comparing returns a function that compares two cells with the built-in chances.
func comparing(t *testing.T, fieldKind kind.Kind, role schema.Role) func(x, y string) Vector {
	fields := []schema.Field{{Name: "f", Kind: fieldKind}}
	pool := parallel.Pool{Context: t.Context(), Workers: 1}
	frequencies, err := frequency.Count(pool, fields, [][]frequency.Person{nil})
	if err != nil {
		t.Fatal(err)
	}
	layouts := []schema.Layout{{Columns: []schema.Column{{Role: role, Field: "f"}}}}
	cleaner := clean.NewCleaner(&schema.Schema{Fields: fields, Files: layouts}, 0)
	comparer := NewComparer(Rules{fields, frequencies, Features(fields), NewNicknames(nil)})
	record := func(cell string) clean.Record { return cleaner.Append(nil, [][]byte{[]byte(cell)}) }
	return func(x, y string) Vector { return slices.Clone(comparer.Compare(record(x), record(y))) }
}

type levelCase struct {
	x, y    string
	feature Aspect
	want    Level
}

func checkLevels(t *testing.T, compare func(x, y string) Vector, first Aspect, cases []levelCase) {
	for _, c := range cases {
		there, back := compare(c.x, c.y)[c.feature-first], compare(c.y, c.x)[c.feature-first]
		if there.Level != c.want || there != back {
			t.Errorf("%q and %q: got %v, and %v the other way, want %v", c.x, c.y, there, back, c.want)
		}
	}
}

func TestNameLevels(t *testing.T) {
	checkLevels(t, comparing(t, kind.Name, schema.RoleFullName), GivenName, []levelCase{
		{"João Tavares", "JOAO TAVARES", GivenName, Exact},
		{"Luiz Tavares", "Luis Tavares", GivenName, SameSound},
		{"Helena Tavares", "Helnea Tavares", GivenName, OneEdit},
		{"William Baker", "Bill Baker", GivenName, Nickname},
		{"Helena Tavares", "H Tavares", GivenName, Initial},
		{"Mario Tavares", "Maria Tavares", GivenName, Lookalike},
		{"Ana Clara Tavares", "Ana Luiza Tavares", GivenName, OtherSecond},
		{"Ana Clara Tavares", "Ana Laura Tavares", GivenName, OtherSecond},
		{"Edgar J Tavares", "James E Tavares", GivenName, Moved},
		{"Marlin Tavares", "James M Tavares", GivenName, Moved},
		{"Helena Tavares", "Tavares Helena", GivenName, Swapped},
		{"Helena Tavares", "Ricardo Tavares", GivenName, Different},
		{"Helena Tavares", "Helena Tavares", MiddleNames, Neither},
		{"Helena Prado Tavares", "Helena Tavares", MiddleNames, Absent},
		{"Helena Prado Tavares", "Helena P Tavares", MiddleNames, Initial},
		{"Helena Prado Lima Tavares", "Helena Prado Tavares", MiddleNames, Fewer},
		{"Helena Prado", "Helena Prado Tavares", Surname, Moved},
		{"Helena Prado Tavares", "Helena Tavares Prado", Surname, Swapped},
		{"Helena Prado", "Helena Queiroz", Surname, Different},
		{"Paulo Prado Filho", "Paulo Prado Neto", Suffix, Different},
		{"Paulo Prado Jr", "Paulo Prado", Suffix, Absent},
		{"HJ Pennock", "Harold Pennock", GivenName, Initial},
		{"Pennock EM", "Edith Mary Pennock", MiddleNames, Initial},
		{"Pennock E M", "Edith Mary Pennock", Surname, Exact},
		{"Pennock E", "Edith Pennock", GivenName, Initial},
		{"Ana Lima", "Alice Nunes Alves Lima", GivenName, Different},
		{"Seo Min-jae", "Minjae Seo", GivenName, Exact},
		{"Tavares Helena Prado", "Helena Prado Tavares", MiddleNames, Exact},
		{"Jan Müller", "Jan Mueller", Surname, SameSound},
		{"Pooja Nair", "Puja Nair", GivenName, SameSound},
		{"", "Paulo Prado", GivenName, Missing},
	})
}

func TestOnlyTwoMiddleNamesCount(t *testing.T) {
	compare := comparing(t, kind.Name, schema.RoleFullName)
	u := func(name string) float32 { return compare(name, name)[MiddleNames].U }
	one, two, five := u("Ana Prado Luz"), u("Ana Prado Lima Luz"), u("Ana Prado Lima Reis Melo Paz Luz")
	if two >= one || five != two {
		t.Errorf("strangers share one, two and five middle names with chances of %g, %g and %g", one, two, five)
	}
}

func TestNameCountsForNoMoreThanItsFrequency(t *testing.T) {
	fields := []schema.Field{{Name: "f", Kind: kind.Name}}
	layouts := []schema.Layout{{Columns: []schema.Column{{Role: schema.RoleFullName, Field: "f"}}}}
	cleaner := clean.NewCleaner(&schema.Schema{Fields: fields, Files: layouts}, 0)
	var people []frequency.Person
	for i := range 1000 {
		name := [...]string{"Maria Silva", "Ana Luz", "Rui Paz", "Eva Reis", "Ivo Melo"}[i%5]
		people = append(people, frequency.Person{cleaner.Append(nil, [][]byte{[]byte(name)})})
	}
	pool := parallel.Pool{Context: t.Context(), Workers: 1}
	frequencies, err := frequency.Count(pool, fields, [][]frequency.Person{people})
	if err != nil {
		t.Fatal(err)
	}
	rules := Rules{fields, frequencies, Features(fields), NewNicknames(nil)}
	p := NewComparer(rules).Compare(people[0][0], people[0][0])
	if u := p[GivenName].U * p[MiddleNames].U * p[Surname].U; u < 0.199 || u > 0.201 {
		t.Errorf("a stranger has the name of one person in five with a chance of %g", u)
	}
}

func TestDateLevels(t *testing.T) {
	checkLevels(t, comparing(t, kind.BirthDate, schema.RoleBirthDate), WholeDate, []levelCase{
		{"1984-03-07", "1984-03-07", WholeDate, Exact},
		{"1984-03-07", "1984-07-03", WholeDate, Swapped},
		{"1984-03-07", "1984-03-17", WholeDate, DayOther},
		{"1984-03-07", "1984-04-07", WholeDate, MonthOther},
		{"1984-03-07", "1984-01-01", WholeDate, FirstOfYear},
		{"1984-03-07", "1984-11-22", WholeDate, SameYear},
		{"1984-03-07", "1948-03-07", WholeDate, YearTransposed},
		{"1984-03-07", "1985-03-07", WholeDate, YearNear},
		{"1984-03-07", "1954-03-07", WholeDate, YearDigit},
		{"1984-03-07", "1961-03-07", WholeDate, YearOther},
		{"1984-03-07", "1961-11-22", WholeDate, Different},
		{"1984-03-07", "1984", WholeDate, Missing},
		{"1984-03-07", "1984", Year, Exact},
		{"1984-03-07", "1988", Year, FiveApart},
	})
}

func TestComparingIsSymmetricAndHasAChance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		kind  kind.Kind
		role  schema.Role
		words string
	}{
		{kind.Name, schema.RoleFullName, "Ana Helena Helnea H Luiz Luis Prado Pardo Tavares Lima Filho"},
		{kind.Address, schema.RoleAddress, "Rua Prado Pardo Lima 12 13 7"},
		{kind.Contact, schema.RoleContact, "ana prado pardo 12 13"},
		{kind.Number, schema.RoleNumber, "12 21 13 4567 4568"},
		{kind.Postcode, schema.RolePostcode, "12 21 13 AB"},
	} {
		compare, words := comparing(t, c.kind, c.role), strings.Fields(c.words)
		cell := func() (cell string) {
			for _, i := range random.Perm(len(words))[:1+random.IntN(2)] {
				cell += words[i] + " "
			}
			return cell
		}
		for range 2000 {
			x, y := cell(), cell()
			there, back := compare(x, y), compare(y, x)
			for i, outcome := range there {
				if outcome.Level != back[i].Level || outcome.Level != Missing && !(outcome.U > 0) {
					t.Fatalf("%q and %q: got %v, and %v the other way", x, y, there, back)
				}
			}
		}
	}
}
