package clean

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

// script is a way of writing that has rules of its own.
type script uint8

const (
	otherScript script = iota
	abjad              // Arabic and Hebrew, which leave vowels out
	syllabic           // Chinese characters and Hangul
	cyrillic
	greek
	indic
)

// namePart says what the cells being read hold.
type namePart uint8

const (
	wholeName namePart = iota
	givenPart
	middlePart
	surnamePart
)

// scriptOf returns the script of a cell's first letter.
func scriptOf(cell []byte) script {
	for _, r := range string(cell) {
		switch {
		case !unicode.IsLetter(r):
			continue
		case unicode.In(r, unicode.Latin):
		case unicode.In(r, unicode.Arabic, unicode.Hebrew):
			return abjad
		case isSyllable(r):
			return syllabic
		case unicode.In(r, unicode.Cyrillic):
			return cyrillic
		case unicode.In(r, unicode.Greek):
			return greek
		case isIndic(r):
			return indic
		}
		break
	}
	return otherScript
}

// scanForeign adds the words of a cell that is not ASCII.
func (s *nameScanner) scanForeign(cell []byte) {
	switch script := scriptOf(cell); {
	case script == abjad:
		s.scanAbjad(string(cell))
	case script == syllabic:
		s.scanSyllables(string(cell))
	case script == cyrillic && s.part == wholeName:
		s.scanFolded([]byte(markCyrillicSurname(string(cell))))
	case script == greek && !slices.ContainsFunc(cell, isLatinLetter):
		s.scanFolded([]byte(names.Romanize(strings.ToLower(string(cell)))))
	case script == indic:
		s.scanFolded([]byte(names.Romanize(withInherentVowels(string(cell)))))
	default:
		s.scanFolded(cell)
	}
}

func isLatinLetter(c byte) bool { return text.IsLetter(c &^ ('a' - 'A')) }

func (s *nameScanner) scanFolded(cell []byte) {
	s.folded = text.Fold(s.folded[:0], cell)
	s.scanASCII(s.folded)
}

var cyrillicParts = names.ByLabel("cyrillic.txt")

// markCyrillicSurname puts the surname first, with a comma, if the endings of the words show which it is.
func markCyrillicSurname(name string) string {
	words := strings.Fields(name)
	if len(words) < 2 || len(words) > 4 || strings.ContainsAny(name, ",(") {
		return name
	}
	is := func(part string, i int) bool {
		const shortestStem = len("ива") // so that Лев and Яков are no surnames
		word := strings.ToLower(words[i])
		return slices.ContainsFunc(cyrillicParts[part], func(ending string) bool {
			return strings.HasSuffix(word, ending) && (part != "surname" || len(word) >= len(ending)+shortestStem)
		})
	}
	last := len(words) - 1
	switch {
	case last == 3 && is("kin", last):
		return words[0] + ", " + words[1] + " " + words[2]
	case last == 2 && is("patronymic", 1), is("surname", last) && !is("surname", 0):
		return words[last] + ", " + strings.Join(words[:last], " ")
	case last == 2 && is("patronymic", 2), is("surname", 0) && !is("surname", last):
		return words[0] + ", " + strings.Join(words[1:], " ")
	}
	return name
}

// isIndic covers Devanagari to Malayalam, whose blocks of Unicode all have one layout.
func isIndic(r rune) bool { return 0x900 <= r && r < 0xd80 }

// withInherentVowels writes out the A that a consonant carries when another follows with no sign between them.
func withInherentVowels(name string) string {
	const block, nukta, gurmukhiNasal = 0x80, 0x3c, 0xa70
	var out strings.Builder
	open := false
	for _, r := range name {
		at := r % block
		consonant := isIndic(r) && (0x15 <= at && at <= 0x39 || 0x58 <= at && at <= 0x5f)
		nasal := isIndic(r) && at <= 0x02 || r == gurmukhiNasal
		if open && (consonant || nasal) {
			out.WriteByte('A')
		}
		out.WriteRune(r)
		open = consonant || open && at == nukta
	}
	return out.String()
}
