package clean

import (
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
)

func TestCarets(t *testing.T) {
	check(t, fullName, [][2]string{
		{"ARNOLD^THOMAS^^", "THOMAS ARNOLD"},
		{"Silva^Ana", "ANA SILVA"},
		{"OLMEDO RIVAS^PILAR", "PILAR OLMEDO RIVAS"},
		{"STROUD^CALVIN^E^JR^DR^MD^L", "CALVIN E STROUD JR"},
		{"Stroud^Calvin^^Rev.^Jr", "CALVIN STROUD JR"},
		{"van Dijk&van&Dijk^Jan~Dyke^John", "JAN DIJK"},
		{"Yamada^Tarou=山田^太郎", "TAROU YAMADA"},
		{"STROUD^^^", "_ STROUD"},
		{"^^^JR", ""},
		{"ANTO^NIO SILVA", "ANTONIO SILVA"},
	})
	check(t, surnameFirst, [][2]string{{"DA SILVA^ANA", "ANA SILVA"}, {"SILVA, ANTO^NIO", "ANTONIO SILVA"}})
}

func TestSurnameFirstWithoutAComma(t *testing.T) {
	check(t, surnameFirst, [][2]string{
		{"Garcia Lopez Maria", "MARIA GARCIA LOPEZ"},
		{"Dr Smith John PhD", "JOHN SMITH"},
		{"Smith Jr John", "JOHN SMITH JR"},
	})
}

func TestRelativeFeedsHisOwnField(t *testing.T) {
	s := &schema.Schema{
		Fields: []schema.Field{
			{Name: "name", Kind: kind.Name},
			{Name: "father", Kind: kind.ParentName},
			{Name: "husband", Kind: kind.ParentName},
		},
		Files: []schema.Layout{{Columns: []schema.Column{{Role: schema.RoleFullName, Field: "name"}}}},
	}
	cleaner := NewCleaner(s, 0)
	for _, c := range [][4]string{
		{"Shri Shiv Kumar S/O Late Shri Om Prakash", "SHIV KUMAR", "OM PRAKASH", ""},
		{"Smt. Sita, w/o. Manoj s/o Hari", "SITA _", "", "MANOJ _"},
		{"Rekha daughter of Rajesh", "REKHA _", "RAJESH _", ""},
		{"Rekha D/O unknown", "REKHA _", "", ""},
		{"Mohan C/O Hari Lal", "MOHAN _", "", ""},
		{"Ravi a/l Muthu", "RAVI MUTHU", "", ""},
		{"Siti binti Ismail", "SITI ISMAIL", "", ""},
		{"Ana S O Lima", "ANA S O LIMA", "", ""},
	} {
		record := Record(cleaner.Append(nil, [][]byte{[]byte(c[0])}))
		for f, want := range c[1:] {
			if got := Name(record.Field(f)).String(); got != want {
				t.Errorf("%q: %s is %q, want %q", c[0], s.Fields[f].Name, got, want)
			}
		}
	}
}
