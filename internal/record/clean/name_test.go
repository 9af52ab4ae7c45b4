package clean

import (
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
	"pgregory.net/rapid"
)

var (
	fullName     = oneField(kind.Name, columns(schema.RoleFullName)...)
	surnameFirst = oneField(kind.Name, schema.Column{Role: schema.RoleFullName, SurnameFirst: true})
	splitName    = oneField(kind.Name,
		columns(schema.RoleGivenName, schema.RoleMiddleName, schema.RoleSurname, schema.RoleSuffix)...)
)

func TestFullName(t *testing.T) {
	check(t, fullName, [][2]string{
		{"  José da  Conceição ", "JOSE CONCEICAO"},
		{"John C\u043ele", "JOHN COLE"},
		{"Mary-Ann J.O'Brien", "MARY ANN J OBRIEN"},
		{"Ian Mc Donald", "IAN MCDONALD"},
		{"Mac Miller", "MAC MILLER"},
		{"Jan van der Berg", "JAN BERG"},
		{"Van Morris", "VAN MORRIS"},
		{"Anh Thi Le", "ANH THI LE"},
		{"Anh Do", "ANH DO"},
		{"Ana Lima Ramos do", "ANA LIMA RAMOS"},
		{"Ana de", "ANA _"},
		{"Ana Souza e Silva", "ANA SOUZA SILVA"},
		{"Ana Souza E. Silva", "ANA SOUZA E SILVA"},
		{"John E Smith", "JOHN E SMITH"},
		{"Prof. Dr. Ana Lima, PhD", "ANA LIMA"},
		{"Mr Smith", "_ SMITH"},
		{"Sra. da Silva", "_ SILVA"},
		{"Sir John (Jack) Hill, 2nd [?]", "JOHN HILL"},
		{"John (Hill", "JOHN HILL"},
		{"5am Wa4wick 12", "?AM WA?WICK"},
		{"José Silva Filho", "JOSE SILVA JR"},
		{"John Smith, Jr.", "JOHN SMITH JR"},
		{"José Neto", "JOSE NETO"},
		{"José Neto Silva", "JOSE NETO SILVA"},
		{"Junior Silva", "JUNIOR SILVA"},
		{"Maria", "MARIA _"},
		{"da Silva, Ana Maria", "ANA MARIA SILVA"},
		{"Smith Jr, John", "JOHN SMITH JR"},
		{"Smith, Dr John, III", "JOHN SMITH III"},
		{"Silva, José, Neto", "JOSE SILVA III"},
		{"John Smith, Baron Hill", "JOHN SMITH BARON HILL"},
		{"Al Bo Cy Ed Flo Gus Hal Ike Jo Zed", "AL BO CY ED FLO GUS HAL ZED"},
		{"John Unknown", "JOHN _"},
		{"Baby Boy Smith", "_ SMITH"},
		{"Jennifer Null", "JENNIFER NULL"},
		{"Não informado", ""},
		{"UNKNOWN UNKNOWN", ""},
		{"RN de Maria Silva", ""},
		{"Filho de Maria Silva", ""},
		{"Natimorto", ""},
		{"Baby Boy", ""},
		{"xxxxxxxx", ""},
		{"N/A", ""},
		{"999", ""},
		{",", ""},
	})
}

func TestSurnameFirst(t *testing.T) {
	check(t, surnameFirst, [][2]string{
		{"Souza Lima, Ana Maria", "ANA MARIA SOUZA LIMA"},
		{"Lima Ana Maria", "ANA MARIA LIMA"},
		{"de la Cruz Ana", "ANA CRUZ"},
		{"Mc Donald Ian", "IAN MCDONALD"},
		{"Smith John, Jr", "JOHN SMITH JR"},
		{"Silva, Junior", "JUNIOR SILVA"},
		{"Lima,", "_ LIMA"},
	})
}

func TestSplitName(t *testing.T) {
	check(t, splitName, [][2]string{
		{"Ana||", "ANA _"},
		{"Ana Maria||", "ANA MARIA _"},
		{"||da Silva", "_ SILVA"},
		{"|Maria|Silva", "_ MARIA SILVA"},
		{"||Neto", "_ NETO"},
		{"||Silva Neto", "_ SILVA III"},
		{"Mary Ann|E|Smith", "MARY ANN E SMITH"},
		{"Amit|K|De", "AMIT K DE"},
		{"John Jr||Smith", "JOHN SMITH JR"},
		{"John||Smith|Sr.", "JOHN SMITH SR"},
		{"Li|NA|NA", "LI _"},
		{"NULL|NULL|NULL", ""},
		{"Ana||Ignorado", "ANA _"},
		{"Não||informado", ""},
		{"RN|de|Maria", ""},
		{"|||Jr", ""},
	})
}

func TestWholeNameComesBeforeItsParts(t *testing.T) {
	check(t, oneField(kind.Name, columns(schema.RoleFullName, schema.RoleSurname, schema.RoleSurname)...), [][2]string{
		{"Ana Ruiz|Vega|", "ANA RUIZ"},
		{"n/a|Vega|Soto", "_ VEGA SOTO"},
	})
}

func TestLayoutDoesNotChangeAName(t *testing.T) {
	pick := func(options string) *rapid.Generator[string] { return rapid.SampledFrom(strings.Split(options, "|")) }
	rapid.Check(t, func(t *rapid.T) {
		words := strings.Fields(strings.Join([]string{
			pick("|Dr").Draw(t, "title"),
			pick("Ana|João|Junior|J.|Mac").Draw(t, "given"),
			pick("|Maria|E|de Jesus|Neto").Draw(t, "middle"),
			pick("Lima|dos Santos|Mc Donald|van der Berg|Le|O'Neil").Draw(t, "surname"),
			pick("|Jr|III").Draw(t, "suffix"),
		}, " "))
		i := rapid.IntRange(1, len(words)-1).Draw(t, "end of given")
		j := rapid.IntRange(i, len(words)-1).Draw(t, "end of middle")
		given := strings.Join(words[:i], " ")
		middle := strings.Join(words[i:j], " ")
		surname := strings.Join(words[j:], " ")
		want := record(fullName, strings.Join(words, " "))
		if got := record(splitName, given+"|"+middle+"|"+surname); !slices.Equal(got, want) {
			t.Errorf("split: got %s, want %s", Name(got.Field(0)), Name(want.Field(0)))
		}
		if got := record(surnameFirst, surname+", "+given+" "+middle); !slices.Equal(got, want) {
			t.Errorf("surname first: got %s, want %s", Name(got.Field(0)), Name(want.Field(0)))
		}
	})
}
