package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// unlisted returns one of 676 words that no built-in list has.
func unlisted(stem string, n int) string { return fmt.Sprintf("%s%c%c", stem, 'a'+n%26, 'a'+n/26%26) }

func TestOrderOfANameIsLearned(t *testing.T) {
	given := func(i int) string { return unlisted("Zo", i%40) }
	surname := func(i int) string { return unlisted("Qu", i%43) }
	sex := func(i int) string { return string("FM"[i%2]) }
	for _, c := range []struct {
		name, other  string
		row          func(i int) []string
		surnameFirst bool
	}{
		{"sex follows the second word", "sex", func(i int) []string {
			return []string{surname(i) + " " + given(i), sex(i)}
		}, true},
		{"sex follows the first word", "sex", func(i int) []string {
			return []string{given(i) + " " + surname(i), sex(i)}
		}, false},
		{"given names of either sex, then KAUR or SINGH", "sex", func(i int) []string {
			return []string{surname(i) + " " + []string{"Kaur", "Singh"}[i%2], sex(i)}
		}, false},
		{"the mother has the first word", "mother", func(i int) []string {
			return []string{surname(i) + " " + given(i), unlisted("Xe", i) + " " + surname(i)}
		}, true},
		{"the lists", "city", func(i int) []string {
			return []string{[]string{"Smith Mary", "Baker John", "Silva Ana"}[i%3], surname(i)}
		}, true},
	} {
		sample := Sample{Header: []string{"name", c.other}}
		for i := range 200 {
			sample.Rows = append(sample.Rows, c.row(i))
		}
		s, err := Infer([]Sample{sample}, nil)
		if err != nil || s.Files[0].Columns[0].SurnameFirst != c.surnameFirst {
			t.Errorf("%s: got %+v, %v", c.name, s, err)
		}
	}
}

func TestFatherWithinANameMeetsAColumnOfFathers(t *testing.T) {
	a := Sample{Header: []string{"name"}, Rows: [][]string{{"Mohan S/O Hari"}, {"Sita W/O Ravi"}}}
	b := Sample{Header: []string{"name", "father"}, Rows: [][]string{{"Mohan", "Hari"}, {"Sita", "Gopal"}}}
	s, err := Infer([]Sample{a, b}, nil)
	if err != nil || len(s.Fields) != 2 || s.Fields[1].Name != fieldFather {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestHeadersOfMoreLanguages(t *testing.T) {
	want := []Role{RoleGivenName, RoleSurname, RoleBirthDate, RoleSex}
	for _, headers := range []string{
		"voornaam,achternaam,geboortedatum,geslacht",
		"nome,cognome,data di nascita,sesso",
		"Adı,Soyadı,Doğum Tarihi,Cinsiyet",
		"imię,nazwisko,data urodzenia,płeć",
		"förnamn,efternamn,födelsedatum,kön",
		"etunimi,sukunimi,syntymäaika,sukupuoli",
		"Имя,Фамилия,Дата рождения,Пол",
		"nama depan,nama belakang,tanggal lahir,jenis kelamin",
	} {
		rows := [][]string{{"Zoa", "Qub", "1984-03-22", "F"}, {"Zob", "Quc", "1990-11-30", "M"}}
		s, err := Infer([]Sample{{Header: strings.Split(headers, ","), Rows: rows}}, nil)
		hasRole := func(c Column, role Role) bool { return c.Role == role }
		if err != nil || !slices.EqualFunc(s.Files[0].Columns, want, hasRole) {
			t.Errorf("%s: got %+v, %v", headers, s, err)
		}
	}
}
