package clean

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
)

func columns(roles ...schema.Role) (list []schema.Column) {
	for _, role := range roles {
		list = append(list, schema.Column{Role: role, DateOrder: date.DMY})
	}
	return list
}

func addField(s *schema.Schema, fieldKind kind.Kind, list ...schema.Column) {
	name := fmt.Sprint("field", len(s.Fields))
	s.Fields = append(s.Fields, schema.Field{Name: name, Kind: fieldKind})
	for _, col := range list {
		col.Field = name
		s.Files[0].Columns = append(s.Files[0].Columns, col)
	}
}

func oneField(fieldKind kind.Kind, list ...schema.Column) *schema.Schema {
	s := &schema.Schema{Files: make([]schema.Layout, 1)}
	addField(s, fieldKind, list...)
	return s
}

// cellsOf splits a row at its bars.
func cellsOf(row string) [][]byte { return bytes.Split([]byte(row), []byte("|")) }

func record(s *schema.Schema, row string) Record { return NewCleaner(s, 0).Append(nil, cellsOf(row)) }

func show(s *schema.Schema, r Record) string {
	shown := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		switch words := r.Field(i); {
		case f.Kind == kind.Name || f.Kind == kind.ParentName:
			shown[i] = Name(words).String()
		case f.Kind == kind.BirthDate && len(words) > 0:
			shown[i] = Date(words[0]).String()
		default:
			shown[i] = string(Text(words))
		}
	}
	return strings.Join(shown, "|")
}

// check takes pairs of a row and its cleaned form.
func check(t *testing.T, s *schema.Schema, cases [][2]string) {
	t.Helper()
	c := NewCleaner(s, 0)
	for _, tt := range cases {
		if got := show(s, c.Append(nil, cellsOf(tt[0]))); got != tt[1] {
			t.Errorf("%q: got %q, want %q", tt[0], got, tt[1])
		}
	}
}

var birthRoles = []schema.Role{
	schema.RoleBirthDate, schema.RoleBirthYear, schema.RoleBirthMonth, schema.RoleBirthDay,
	schema.RoleAge, schema.RoleAgeDate,
}

func TestBirthDate(t *testing.T) {
	check(t, oneField(kind.BirthDate, columns(birthRoles...)...), [][2]string{
		{"12/03/1984|1990|1|1", "1984-03-12"},
		{"1900-01-01|84|Mar|12.0", "1984-03-12"},
		{"|1984||", "1984-??-??"},
		{"|9999|3|12", "????-03-12"},
		{"|1984|31|99", "1984-31-??"},
		{"||||19|18640819", "about 1845"},
		{"||||0|2020", "about 2020"},
		{"||||34.5|2020", "about 1986"},
		{"||||999|2020", ""},
		{"||||19|", ""},
		{"|1900|1|1", ""},
		{"30/12/1899", ""},
		{"0001-01-01T00:00:00", ""},
		{"9999-12-31", ""},
		{"99999999", ""},
		{"00000000", ""},
	})
}

func TestSex(t *testing.T) {
	check(t, oneField(kind.Sex, columns(schema.RoleSex)...), [][2]string{
		{"f", "F"}, {"Männlich", "M"}, {"1", "M"}, {"2.0", "F"}, {"02", "F"}, {"0", ""}, {"9", ""}, {"I", ""},
	})
	check(t, oneField(kind.Sex, schema.Column{Role: schema.RoleSex, Female: "1"}), [][2]string{
		{"1", "F"}, {"0", "M"}, {"2", "M"}, {"9", ""},
	})
	check(t, oneField(kind.Sex, schema.Column{Role: schema.RoleSex, Female: "0"}), [][2]string{
		{"0", "F"}, {"1", "M"}, {"", ""},
	})
}

func TestMunicipality(t *testing.T) {
	check(t, oneField(kind.Municipality, columns(schema.RoleMunicipality)...), [][2]string{
		{"3550308", "355030"}, {"355030.0", "355030"}, {"350000", ""}, {"9999999", ""}, {"35", ""}, {"IGNORADO", ""},
	})
}

func TestAddress(t *testing.T) {
	check(t, oneField(kind.Address, columns(schema.RoleAddress, schema.RoleAddress)...), [][2]string{
		{"38.0|Clarence Road", "38CLARENCERD"},
		{"n/a|038, clarence rd.", "38CLARENCERD"},
		{"|Avenida São João", "AVSAOJOAO"},
		{"Hauptstraße|5", "5HAUPTSTR"},
		{"Haupt Str.|5", "5HAUPTSTR"},
		{"|Clarence Road, 38", "38CLARENCERD"},
		{"|Clarence Road 38b", "38BCLARENCERD"},
		{"|5th Avenue, 12", "125THAV"},
		{"12|5th Avenue", "125THAV"},
		{"|Rua 7 de Setembro, 120", "1207RDESETEMBRO"},
		{"|120, Rua 7 de Setembro", "1207RDESETEMBRO"},
		{"|" + strings.Repeat("ab", 40), strings.Repeat("AB", 32)},
	})
}

func TestNumber(t *testing.T) {
	check(t, oneField(kind.Number, columns(schema.RoleNumber)...), [][2]string{
		{"058-32-6331", "58326331"},
		{"58326331.0", "58326331"},
		{"0ab 12", "0AB12"},
		{"7", "7"},
		{"0", ""},
		{"000.000.000-00", ""},
		{"999-99-9999", ""},
		{"123-45-6789", ""},
		{"7.00001E+14", ""},
		{"N/D", ""},
	})
}

func TestCategory(t *testing.T) {
	check(t, oneField(kind.Category, columns(schema.RoleCategory)...), [][2]string{
		{"nd", "ND"}, {"0.0", "0"}, {"004", "4"}, {"111", "111"}, {"São Paulo", "SAOPAULO"}, {"Unknown", ""},
	})
}

func brazil() *schema.Schema {
	s := oneField(kind.Name, columns(schema.RoleFullName)...)
	addField(s, kind.ParentName, columns(schema.RoleFullName)...)
	addField(s, kind.BirthDate, columns(schema.RoleBirthDate)...)
	addField(s, kind.Sex, columns(schema.RoleSex)...)
	addField(s, kind.Municipality, columns(schema.RoleMunicipality)...)
	return s
}

func TestConfiguredPlaceholders(t *testing.T) {
	s := brazil()
	s.Missing = []string{"Zé Ninguém", "1911-11-11", "-1"}
	check(t, s, [][2]string{
		{"ZE NINGUEM|Ana Lima|1911-11-11|-1.0|3550308", "|ANA LIMA|||355030"},
		{"Ze Lima||1911-11-12|1|", "ZE LIMA||1911-11-12|M|"},
	})
}

// widest has every kind of field, and as many fields as there can be.
func widest() *schema.Schema {
	parts := columns(schema.RoleGivenName, schema.RoleMiddleName, schema.RoleSurname, schema.RoleSuffix)
	s := oneField(kind.Name, parts...)
	addField(s, kind.ParentName, schema.Column{Role: schema.RoleFullName, SurnameFirst: true})
	addField(s, kind.BirthDate, columns(birthRoles...)...)
	for len(s.Fields) < schema.MaxFields {
		addField(s, kind.Kind(len(s.Fields))%(kind.Text+1), columns(schema.RoleText)...)
	}
	return s
}

func TestAppendDoesNotAllocate(t *testing.T) {
	s := widest()
	s.Missing = []string{"none given"}
	c, dst := NewCleaner(s, 0), make([]uint64, 0, 256)
	for _, cell := range []string{"Lima, José d\u043e (Zé)", "12 de março de 1984", "38 Clarence Road", "0123"} {
		cells := slices.Repeat([][]byte{[]byte(cell)}, len(s.Files[0].Columns))
		if n := testing.AllocsPerRun(5, func() { c.Append(dst, cells) }); n != 0 {
			t.Errorf("%q: %v allocations", cell, n)
		}
	}
}

func FuzzAppend(f *testing.F) {
	seeds := []string{"Dr|Mc|da Silva, Jr|II", "(a,é|,|xx", "1984-03-12|7.0|E+", strings.Repeat("ab ", 99)}
	for _, seed := range seeds {
		f.Add(seed)
	}
	s := widest()
	width, used := len(s.Files[0].Columns), NewCleaner(s, 0)
	f.Fuzz(func(t *testing.T, row string) {
		cells := slices.Repeat(cellsOf(row), width)
		r := Record(used.Append([]uint64{1, 2, 3}, cells)[3:])
		if fresh := NewCleaner(s, 0).Append(nil, cells); !slices.Equal(r, fresh) {
			t.Errorf("earlier rows changed %q to %q", show(s, fresh), show(s, r))
		}
		if after := bytes.Join(cells[:len(cells)/width], []byte("|")); string(after) != row {
			t.Errorf("the row became %q", after)
		}
		for i, field := range s.Fields {
			words := r.Field(i)
			isName := field.Kind == kind.Name || field.Kind == kind.ParentName
			if len(words) > MaxFieldWords || isName && len(words) == 1 || !isName && slices.Contains(words, 0) {
				t.Errorf("field %d is %x", i, words)
			}
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	rows := [][][]byte{
		cellsOf("RENATO LIMA BARROS|CELIA DE LIMA|1979-11-23|M|2611606"),
		cellsOf("ANA PAULA DOS SANTOS|MARIA APARECIDA DOS SANTOS|2001-02-07|F|3550308"),
		cellsOf("JOSE ALVES FILHO|IVONE MOURA ALVES|1958-06-30|M|2927408"),
	}
	c, dst := NewCleaner(brazil(), 0), []uint64(nil)
	for i := 0; b.Loop(); i++ {
		dst = c.Append(dst[:0], rows[i%len(rows)])
	}
}
