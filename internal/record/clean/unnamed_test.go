package clean

import (
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// withMother returns the schema of a name in some columns, then the mother's in one.
func withMother(roles ...schema.Role) *schema.Schema {
	s := oneField(kind.Name, columns(roles...)...)
	s.Fields = append(s.Fields, schema.Field{Name: "mother", Kind: kind.ParentName})
	s.Files[0].Columns = append(s.Files[0].Columns, schema.Column{Role: schema.RoleFullName, Field: "mother"})
	return s
}

func TestDescriptionsInOneColumn(t *testing.T) {
	check(t, withMother(schema.RoleFullName), [][2]string{
		{"RN de Odete Quintela|", "|ODETE QUINTELA"},
		{"Recém-nascida de Odete Quintela|Odete V Quintela", "|ODETE V QUINTELA"},
		{"RN Odete Quintela|", "|ODETE QUINTELA"},
		{"RN II de Odete Quintela|", "_ _ TWIN2|ODETE QUINTELA"},
		{"RN2 Odete Quintela|", "_ _ TWIN2|ODETE QUINTELA"},
		{"Filha de Odete Quintela (gemelar I)|", "_ _ TWIN1|ODETE QUINTELA"},
		{"2º gemelar de Odete Quintela|", "_ _ TWIN2|ODETE QUINTELA"},
		{"RN de Odete Quintela G2|", "_ _ TWIN2|ODETE QUINTELA"},
		{"Hijo de Pilar Ocampo|", "|PILAR OCAMPO"},
		{"Baby of Meena Rawat|", "|MEENA RAWAT"},
		{"Baby Girl Garcia Lopez|", "_ GARCIA LOPEZ|"},
		{"Baby Girl de la Cruz|", "_ CRUZ|"},
		{"Lindqvist, Baby Boy B|", "_ LINDQVIST TWIN2|"},
		{"Twin A Lindqvist|", "_ LINDQVIST TWIN1|"},
		{"Ana Quintela gemelar II|", "ANA QUINTELA TWIN2|"},
		{"Doe, Jane|Jane Doe", "|"},
		{"Fulano de Tal|", "|"},
		{"Trauma Alpha|", "|"},
		{"Unknown Male|", "|"},
		// These are real names.
		{"Anu Baby|", "ANU BABY|"},
		{"Peter Twin|", "PETER TWIN|"},
		{"Mary Doe|", "MARY DOE|"},
		{"Kid Ory|", "KID ORY|"},
		{"Miss Friend|", "_ FRIEND|"},
	})
}

func TestDescriptionsInParts(t *testing.T) {
	check(t, withMother(schema.RoleGivenName, schema.RoleMiddleName, schema.RoleSurname), [][2]string{
		{"Baby Girl||Adeyemi|", "_ ADEYEMI|"},
		{"BOY2||Adeyemi|", "_ ADEYEMI TWIN2|"},
		{"BG Twin 1||Adeyemi|", "_ ADEYEMI TWIN1|"},
		{"Baby Boy|B|Adeyemi|", "_ ADEYEMI TWIN2|"},
		{"Baby Boy Tunde||Adeyemi|", "TUNDE ADEYEMI|"},
		{"RN de Odete||Quintela|", "|ODETE QUINTELA"},
		{"Miss|Amanda|Hopping|", "_ AMANDA HOPPING|"},
		{"Respondent||Hopping|", "_ HOPPING|"},
		{"Amanda||Lady of the House|", "AMANDA _|"},
		{"Unidentified||Female|", "|"},
		{"John||Doe|", "|"},
		{"Amanda||Male|", "AMANDA MALE|"},
	})
}
