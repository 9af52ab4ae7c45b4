package schema

import (
	"slices"
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
)

func TestFilesTakeTheFieldsOfAModel(t *testing.T) {
	rows := [][]string{
		{"Ana Lima", "Manaus", "Nurse"}, {"Rui Reis", "Belem", "Baker"}, {"Eva Mota", "Recife", "Clerk"},
		{"Ivo Dias", "Cuiaba", "Judge"}, {"Lia Paz", "Maceio", "Pilot"},
	}
	samples := []Sample{
		{Path: "a", Header: []string{"name", "city", "occupation"}, Rows: rows},
		{Path: "b", Header: []string{"name", "plaats", "occupation"}, Rows: rows},
	}
	want := []Field{{Name: "name", Kind: kind.Name}, {Name: "plaats", Kind: kind.Category}}
	s, err := Infer(samples, &Config{Training: Training{Fields: want}})
	if err != nil {
		t.Fatal(err)
	}
	same := func(a, b Field) bool { return a.Name == b.Name && a.Kind == b.Kind }
	if !slices.EqualFunc(s.Fields, want, same) {
		t.Errorf("got %v, want %v", s.Fields, want)
	}
}
