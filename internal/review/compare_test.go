package review

import (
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
	kind.Number: schema.RoleNumber,
}

// shown spells a comparison, with what differs in brackets and what is in one value only in braces.
func shown(k kind.Kind, a, b string, masked bool) string {
	s := &schema.Schema{
		Fields: []schema.Field{{Name: "f", Kind: k}},
		Files:  []schema.Layout{{Columns: []schema.Column{{Role: roles[k], Field: "f", DateOrder: date.DMY}}}},
	}
	values := func(cell string) []Value { return Values(s, 0, clean.NewCleaner(s, 0), [][]byte{[]byte(cell)}) }
	field := Compare(s.Fields, values(a), values(b), masked)[0]
	text := field.Verdict
	for _, side := range field.Sides {
		text += "|"
		for _, run := range side.Runs {
			marked := map[string]string{"": run.Text, differs: "[" + run.Text + "]", partial: "{" + run.Text + "}"}
			text += marked[run.Mark]
		}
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

func TestMaskHidesASharedWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shared, other := rapid.StringMatching("[W-Z]{2,9}").Draw(t, "shared"), rapid.StringMatching("[A-Hé ,'-]{0,12}")
		a, b := shared+" "+other.Draw(t, "a"), other.Draw(t, "b")+" "+strings.ToLower(shared)
		if got := shown(kind.Name, a, b, true); strings.ContainsAny(got, "WXYZwxyz") {
			t.Fatal(got)
		}
	})
}
