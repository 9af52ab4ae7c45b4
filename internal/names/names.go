// Package names knows common given names, surnames and nicknames in English,
// Portuguese, Spanish, German and French. Words are upper-case ASCII.
package names

import (
	_ "embed"
	"iter"
	"maps"
	"strings"
	"sync"
)

var (
	//go:embed female.txt
	female string
	//go:embed male.txt
	male string
	//go:embed unisex.txt
	unisex string
	//go:embed surnames.txt
	surnames string
	//go:embed nicknames.txt
	nicknames string
)

var sexOfGiven = sync.OnceValue(func() map[string]byte {
	sexes := make(map[string]byte, 1024)
	for sex, list := range map[byte]string{'F': female, 'M': male, 0: unisex} {
		for name := range strings.FieldsSeq(list) {
			sexes[name] = sex
		}
	}
	return sexes
})

var surnameSet = sync.OnceValue(func() map[string]bool {
	set := make(map[string]bool, 512)
	for name := range strings.FieldsSeq(surnames) {
		set[name] = true
	}
	return set
})

// IsGiven reports whether word is a common given name.
func IsGiven(word string) bool {
	_, ok := sexOfGiven()[word]
	return ok
}

// Given yields the common given names, in no set order.
func Given() iter.Seq[string] { return maps.Keys(sexOfGiven()) }

// IsSurname reports whether word is a common surname.
func IsSurname(word string) bool { return surnameSet()[word] }

// Sex returns 'F' or 'M' for a common given name borne by one sex, and otherwise zero.
func Sex(given string) byte { return sexOfGiven()[given] }

// SexOfLabel returns 'F' or 'M' for a word that names a sex, and otherwise zero.
// M is male, though a Spanish file may mean "mujer" by it.
func SexOfLabel(key string) byte {
	switch key {
	case "F", "FEM", "FEMALE", "WOMAN", "WOMEN", "GIRL", "FEMININO", "FEMININA", "MULHER", "FEMENINO", "FEMENINA",
		"MUJER", "W", "WEIBLICH", "WEIBL", "FRAU", "FEMME", "FEMININ", "FEMININE":
		return 'F'
	case "M", "MASC", "MALE", "MAN", "MEN", "BOY", "MASCULINO", "MASCULINA", "HOMEM", "H", "HOMBRE", "VARON",
		"MANNLICH", "MAENNLICH", "MANNL", "MANN", "HOMME", "MASCULIN", "MASCULINE":
		return 'M'
	}
	return 0
}

// Nicknames returns groups of a name and its short forms. A short form may be in
// several groups. The caller owns the result.
func Nicknames() [][]string {
	var groups [][]string
	for line := range strings.Lines(nicknames) {
		groups = append(groups, strings.Fields(line))
	}
	return groups
}
