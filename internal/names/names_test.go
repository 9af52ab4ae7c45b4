package names

import (
	"regexp"
	"slices"
	"testing"
)

func TestLookups(t *testing.T) {
	for _, tt := range []struct {
		word           string
		given, surname bool
		sex, label     byte
	}{
		{"MARIA", true, false, 'F', 0},
		{"THOMAS", true, true, 'M', 0},
		{"ALEX", true, false, 0, 0},
		{"SILVA", false, true, 0, 0},
		{"WEIBLICH", false, false, 0, 'F'},
		{"HOMBRE", false, false, 0, 'M'},
		{"1", false, false, 0, 0},
	} {
		if IsGiven(tt.word) != tt.given || IsSurname(tt.word) != tt.surname || Sex(tt.word) != tt.sex ||
			SexOfLabel(tt.word) != tt.label {
			t.Errorf("%s: got %v %v %q %q",
				tt.word, IsGiven(tt.word), IsSurname(tt.word), Sex(tt.word), SexOfLabel(tt.word))
		}
	}
}

func TestListsHoldEachWordOnce(t *testing.T) {
	read := func(files ...string) (all []string) {
		for _, file := range files {
			for _, words := range List(file) {
				all = append(all, words...)
			}
		}
		return all
	}
	lists := [][]string{read("female.txt", "male.txt", "unisex.txt"), read("surnames.txt")}
	word := regexp.MustCompile(`^[A-Z]{2,}$`)
	for _, list := range append(lists, Nicknames()...) {
		if len(list) < 2 {
			t.Errorf("%q is no list", list)
		}
		for i, name := range list {
			if !word.MatchString(name) || slices.Index(list, name) != i {
				t.Errorf("%q is malformed or repeated", name)
			}
		}
	}
}
