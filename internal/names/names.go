// Package names holds the built-in word lists: common names, nicknames, titles,
// placeholders and the like. Each is a text file, and its words are upper-case ASCII.
package names

import (
	"iter"
	"maps"
	"sync"
)

var sexOfGiven = sync.OnceValue(func() map[string]byte {
	sexes := make(map[string]byte, 1024)
	for sex, file := range map[byte]string{'F': "female.txt", 'M': "male.txt", 0: "unisex.txt"} {
		for _, words := range List(file) {
			for _, name := range words {
				sexes[name] = sex
			}
		}
	}
	return sexes
})

var (
	surnames  = sync.OnceValue(func() *Labels { return ReadLabels("surnames.txt") })
	sexLabels = ReadLabels("sex_labels.txt")
)

// IsGiven reports whether word is a common given name.
func IsGiven(word string) bool {
	_, ok := sexOfGiven()[word]
	return ok
}

// Given yields the common given names, in no set order.
func Given() iter.Seq[string] { return maps.Keys(sexOfGiven()) }

// Surnames yields the common surnames, in no set order.
func Surnames() iter.Seq[string] { return maps.Keys(surnames().byWord) }

// IsSurname reports whether word is a common surname.
func IsSurname(word string) bool { return surnames().Has([]byte(word)) }

// Sex returns 'F' or 'M' for a common given name borne by one sex, and otherwise zero.
func Sex(given string) byte { return sexOfGiven()[given] }

// SexOfLabel returns 'F' or 'M' for a word that names a sex, and otherwise zero.
// M is male, though a Spanish file may mean "mujer" by it.
func SexOfLabel(key string) byte {
	if key == "F" || key == "M" { // nearly every row's
		return key[0]
	}
	if sex, listed := sexLabels.Find([]byte(key)); listed {
		return sex[0]
	}
	return 0
}

// Nicknames returns groups of a name and its short forms. A short form may be in
// several groups. The caller owns the result.
func Nicknames() [][]string {
	var groups [][]string
	for _, group := range List("nicknames.txt") {
		groups = append(groups, group)
	}
	return groups
}
