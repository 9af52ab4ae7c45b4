package schema

import (
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/names"
)

// nameRole returns the part of a name that the header speaks of.
func (c *column) nameRole() Role {
	switch {
	case c.has(tSuffix):
		return RoleSuffix
	case c.has(tGiven) && c.has(tSurname) && c.meanWords() > 1.5:
		return RoleFullName
	case c.has(tSurname) || c.has(tAlias) && c.meanWords() < 1.5:
		return RoleSurname
	case c.has(tGiven):
		return RoleGivenName
	case c.has(tMiddle):
		return RoleMiddleName
	}
	return RoleFullName
}

func isNameWord(word string) bool { return names.IsGiven(word) || names.IsSurname(word) }

func isKnownName(value string) bool {
	words := wordsOf(value)
	return len(words) > 0 && isWords(value) && isNameWord(words[0]) && isNameWord(words[len(words)-1])
}

// nameLikeness returns the share of values that hold a common name.
func (c *column) nameLikeness() float64 {
	return share(c.values, func(value string) bool { return slices.ContainsFunc(wordsOf(value), isNameWord) })
}

// spoken returns the words of the person's own name in a value, with the surname last.
func (c *column) spoken(value string) []string {
	if strings.Contains(value, "/") {
		own, _, _ := names.CutRelative([]byte(value))
		value = string(own)
	}
	if at := strings.IndexAny(value, ",^"); at >= 0 && c.SurnameFirst {
		return wordsOf(value[at+1:] + " " + value[:at])
	}
	words := wordsOf(value)
	if c.SurnameFirst && len(words) > 0 {
		return append(words[1:], words[0])
	}
	return words
}

// ends returns the given name and the surname in each value, or its first and last word.
func (c *column) ends(values []string) (firsts, lasts []string) {
	for _, value := range values {
		if words := c.spoken(value); len(words) > 0 {
			firsts, lasts = append(firsts, words[0]), append(lasts, words[len(words)-1])
		}
	}
	return firsts, lasts
}

// givenness runs from -1 for a list of surnames to 1 for given names.
func givenness(words []string) float64 {
	return share(words, names.IsGiven) - share(words, names.IsSurname)
}

func (c *column) givenness() float64 {
	firsts, _ := c.ends(c.values)
	return givenness(firsts)
}

// womenOnly reports whether the values start with women's names.
func (c *column) womenOnly() bool { return c.shareOfSex('F') > 0.9 }

func (c *column) shareOfSex(sex byte) float64 {
	firsts, _ := c.ends(c.values)
	firsts = slices.DeleteFunc(firsts, func(word string) bool { return names.Sex(word) == 0 })
	if len(firsts) < someRows {
		return 0
	}
	return share(firsts, func(word string) bool { return names.Sex(word) == sex })
}
