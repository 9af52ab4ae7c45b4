package clean

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/bloomlink/bloomlink/internal/names"
)

// Characters tells apart Chinese names that have the same pinyin. It has a hash of the characters of the given
// name and one of those of the surname, each zero if that was not written in characters.
type Characters struct{ Given, Surname uint16 }

// charactersMark is a first letter that no Word has. It starts the last word of a Name that has Characters.
const charactersMark = 1<<LetterBits - 1

func (c Characters) pack() uint64 {
	return charactersMark<<(64-LetterBits) | uint64(c.Given)<<16 | uint64(c.Surname)
}

func (n Name) hasCharacters() bool { return Word(n[len(n)-1]).Letter(0) == charactersMark }

// Characters returns what is known of the characters that the name was written in.
func (n Name) Characters() Characters {
	if !n.hasCharacters() {
		return Characters{}
	}
	return Characters{uint16(n[len(n)-1] >> 16), uint16(n[len(n)-1])}
}

// appendCharacters ends the Name at dst[start:] with its Characters, if it has any and there is room.
func (s *nameScanner) appendCharacters(dst []uint64, start int) []uint64 {
	if s.characters == (Characters{}) || len(dst) == start || len(dst)-start >= MaxFieldWords {
		return dst
	}
	return append(dst, s.characters.pack())
}

var doubleSurnames, surnameReadings, simplified = func() ([]string, map[string]string, map[rune]rune) {
	parts, readings, simple := names.ByLabel("characters.txt"), map[string]string{}, map[rune]rune{}
	for _, rule := range parts["family"] {
		surname, reading, _ := strings.Cut(rule, "=")
		readings[surname] = reading
	}
	for _, pair := range parts["simplified"] {
		simple[[]rune(pair)[0]] = []rune(pair)[1]
	}
	return parts["double"], readings, simple
}()

func isSyllable(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) }

// scanSyllables adds a Chinese or Korean name. A whole one starts with the family name.
func (s *nameScanner) scanSyllables(cell string) {
	runs := strings.Fields(strings.Map(func(r rune) rune { return cmp.Or(simplified[r], r) }, cell))
	name := strings.Join(runs, "")
	syllables := []rune(name)
	const longest = 6
	if len(syllables) > longest || strings.ContainsFunc(name, func(r rune) bool { return !isSyllable(r) }) {
		s.scanFolded([]byte(cell))
		return
	}
	switch {
	case s.part == surnamePart:
		s.characters.Surname = s.addSyllables(name, surnameReadings[name])
	case s.part == givenPart:
		s.characters.Given = s.addSyllables(name, "")
	case s.part == wholeName && len(syllables) > 1:
		surname := string(syllables[:1])
		if two := string(syllables[:2]); len(runs) == 2 {
			surname = runs[0]
		} else if len(syllables) > 3 || len(syllables) == 3 && slices.Contains(doubleSurnames, two) {
			surname = two
		}
		s.characters.Surname = s.addSyllables(surname, surnameReadings[surname])
		s.commas = append(s.commas, len(s.tokens))
		s.characters.Given = s.addSyllables(name[len(surname):], "")
	default:
		s.addSyllables(name, "")
	}
}

// addSyllables adds one word, which is never a title or a particle, and returns the hash of its characters.
// Hangul has none, since its Latin spelling says as much.
func (s *nameScanner) addSyllables(syllables, reading string) uint16 {
	before := len(s.tokens)
	s.scanFolded([]byte(cmp.Or(reading, syllables)))
	for i := before; i < len(s.tokens); i++ {
		s.tokens[i] = token{word: s.tokens[i].word}
	}
	if strings.ContainsFunc(syllables, func(r rune) bool { return unicode.Is(unicode.Hangul, r) }) {
		return 0
	}
	return max(uint16(xxh3.HashString(syllables)), 1)
}
