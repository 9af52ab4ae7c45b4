package review

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

var roles = map[kind.Kind]schema.Role{
	kind.Name: schema.RoleFullName, kind.BirthDate: schema.RoleBirthDate, kind.Sex: schema.RoleSex,
	kind.Number: schema.RoleNumber, kind.Amount: schema.RoleAmount, kind.OtherDate: schema.RoleDate,
	kind.Event: schema.RoleEventDate, kind.Text: schema.RoleText, kind.Contact: schema.RoleContact,
}

// shown spells a comparison, with what differs in brackets and what is in one value only in braces.
func shown(k kind.Kind, a, b string, masked bool) string {
	s := &schema.Schema{
		Fields: []schema.Field{{Name: "f", Kind: k, Tolerance: 2}},
		Files:  []schema.Layout{{Columns: []schema.Column{{Role: roles[k], Field: "f", DateOrder: date.DMY}}}},
	}
	s.Files[0].Columns[0].List = k == kind.Contact
	values := func(cell string) []Value { return Values(s, 0, clean.NewCleaner(s, 0), [][]byte{[]byte(cell)}) }
	return spelled(Compare(s.Fields, values(a), values(b), masked)[0])
}

func spelled(field Field) string {
	text := field.Verdict
	for _, side := range field.Sides {
		text += "|"
		for _, run := range side.Runs {
			marked := map[string]string{"": run.Text, differs: "[" + run.Text + "]", partial: "{" + run.Text + "}"}
			text += marked[run.Mark]
		}
		text = strings.Join(append([]string{text}, side.Others...), "+")
	}
	return text
}

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		k                   kind.Kind
		a, b, plain, masked string
	}{
		{kind.Name, "João Sá", "JOAO SA", "agrees|João Sá|JOAO SA", "agrees|••••••|••••••"},
		{kind.Name, "Luís Sá", "LUIZ SA", "differs|Luí[s] Sá|LUI[Z] SA", "differs|•••[s] ••|•••[Z] ••"},
		{kind.Name, "Ana Lima", "Lima Ana", "reordered|Ana Lima|Lima Ana", "reordered|••• ••••|•••• •••"},
		{kind.Name, "Ana Rosa Lima", "Ana Lima",
			"partial|Ana {Rosa} Lima|Ana Lima", "partial|••• {••••} ••••|••• ••••"},
		{kind.Name, "Sara Silva", "Silvo", "differs|{Sara} Silv[a]|Silv[o]", "differs|{••••} ••••[a]|••••[o]"},
		{kind.Name, "Ana Rosa Luz", "Anarosa Lus",
			"differs|Ana Rosa Lu[z]|Anarosa Lu[s]", "differs|••• •••• ••[z]|••••••• ••[s]"},
		{kind.Name, "Ana Lima", "", "missing|Ana Lima|", "missing|••••••|"},
		{kind.Name, "Ana Lima", "UNKNOWN", "missing|Ana Lima|UNKNOWN", "missing|••••••|"},
		{kind.BirthDate, "25/03/1984", "1984-03-25", "agrees|1984-03-25|1984-03-25", "agrees|••••••|••••••"},
		{kind.BirthDate, "25 Mar 1984", "19840326",
			"differs|1984-03-2[5]|1984-03-2[6]", "differs|••••-••-•[5]|••••-••-•[6]"},
		{kind.BirthDate, "25/03/1984", "1984",
			"partial|1984-{03}-{25}|1984-??-??", "partial|••••-{••}-{••}|••••-??-??"},
		{kind.Name, "ALESSANDRA Luz", "A Luz", "partial|A{LESSANDRA} Luz|A Luz", "partial|•{•••••••••} •••|• •••"},
		{kind.Name, "Hugo Sá", "Ivan Sá", "differs|[Hugo] Sá|[Ivan] Sá", "differs|[••••] ••|[••••] ••"},
		{kind.Name, "张伟", "章伟", "differs|[张]伟|[章]伟", "differs|[•]•|[•]•"},
		{kind.Text, "张村", "章村", "differs|[张]村|[章]村", "differs|[•]•|[•]•"},
		{kind.Name, "张伟", "Zhang Wei", "romanised|张伟|Zhang Wei", "romanised|••••••|••••••"},
		{kind.Name, "Пётр Ильин", "ПЕТР ИЛЬИН", "agrees|Пётр Ильин|ПЕТР ИЛЬИН", "agrees|••••••|••••••"},
		{kind.Name, "Ana Wolfeschlegelstein", "Ana Wolfeschlegelsteim",
			"differs|Ana Wolfeschlegelstei[n]|Ana Wolfeschlegelstei[m]",
			"differs|••• •••••••••••••••••[n]|••• •••••••••••••••••[m]"},
		{kind.Contact, "555-0141; 555-0178", "555 0178", "agrees|555-0178+555-0141|555 0178",
			"agrees|••••••+••••••|••••••"},
		{kind.Amount, "170,5", "171", "near|170.5|171", "near|••••••|••••••"},
		{kind.Amount, "17.1", "171", "differs|[17.1]|[171]", "differs|[•• •]|[•••]"},
		{kind.OtherDate, "25/03/2020", "2020-03-26",
			"differs|2020-03-2[5]|2020-03-2[6]", "differs|••••-••-•[5]|••••-••-•[6]"},
		{kind.Event, "25/03/2020", "01/11/2020", "events|25/03/2020|01/11/2020", "events|••••••|••••••"},
		{kind.Sex, "female", "F", "agrees|F|F", "agrees|••••••|••••••"},
		{kind.Number, "671-78-1046", "671781047",
			"differs|671-78-104[6]|67178104[7]", "differs|••• •• •••[6]|••••••••[7]"},
	} {
		if got := shown(test.k, test.a, test.b, false); got != test.plain {
			t.Errorf("got %s, want %s", got, test.plain)
		}
		if got := shown(test.k, test.a, test.b, true); got != test.masked {
			t.Errorf("got %s, want %s", got, test.masked)
		}
	}
}

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	long := strings.Repeat("Maria da Silva ", 30)
	for _, k := range []kind.Kind{kind.Name, kind.Text} {
		got := shown(k, long+"Luis", long+"Luiz", false)
		if !strings.HasPrefix(got, "differs|…") || !strings.HasSuffix(got, "Lui[z]") {
			t.Errorf("got %s", got)
		}
	}
}

func TestRelativesAndFormerNamesShowInTheirFields(t *testing.T) {
	s := &schema.Schema{
		Fields: []schema.Field{{Name: "name", Kind: kind.Name}, {Name: "husband", Kind: kind.ParentName}},
		Files: []schema.Layout{{Columns: []schema.Column{{Role: schema.RoleFullName, Field: "name"}}}, {
			Columns: []schema.Column{
				{Role: schema.RoleGivenName, Field: "name"}, {Role: schema.RoleSurname, Field: "name"},
				{Role: schema.RoleSurname, Field: "name", Further: 1}, {Role: schema.RoleFullName, Field: "husband"},
			},
		}},
	}
	values := func(file int, row string) []Value {
		return Values(s, file, clean.NewCleaner(s, file), bytes.Split([]byte(row), []byte(",")))
	}
	fields := Compare(s.Fields, values(0, "Sita Devi W/O Manoj Rao"), values(1, "Sita,Rao,Devi,Manoj Rao"), false)
	got := spelled(fields[0]) + " " + spelled(fields[1])
	if got != "agrees|Sita Devi|Sita Devi+Sita Rao agrees|MANOJ RAO|Manoj Rao" {
		t.Error(got)
	}
}

func TestMaskShowsNoRunOfAName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching("[A-H]{1,12}( [A-H]{1,12}){0,3}")
		got := shown(kind.Name, name.Draw(t, "a"), name.Draw(t, "b"), true)
		for _, side := range strings.Split(strings.NewReplacer("[", "", "]", "").Replace(got), "|")[1:] {
			if regexp.MustCompile("[A-H]{3}|([A-H].*){4}").MatchString(side) {
				t.Fatal(got)
			}
		}
	})
}

func TestMaskHidesASharedWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shared, other := rapid.StringMatching("[W-Z]{2,9}").Draw(t, "shared"), rapid.StringMatching("[A-Hé ,'-]{0,12}")
		a, b := shared+" "+other.Draw(t, "a"), other.Draw(t, "b")+" "+strings.ToLower(shared)
		if got := shown(kind.Name, a, b, true); strings.ContainsAny(got, "WXYZwxyz") {
			t.Fatal(got)
		}
	})
}
