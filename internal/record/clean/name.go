package clean

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
)

// A name is read in two steps. Its cells are first laid out as one run of words
// in spoken order. The rules for titles, particles and suffixes then see only
// that run, and so cannot depend on how the name was split into columns.

// places says whether a run of words starts with a given name and ends with a surname.
type places struct{ given, surname bool }

// appendName appends the Name in a row, or nothing.
func (s *nameScanner) appendName(dst []uint64, f *field, cells [][]byte) []uint64 {
	if s.own = f.kind == kind.Name; s.own {
		s.relative = relative{}
	}
	suffix := NoSuffix
	if len(f.suffix) > 0 {
		s.reset()
		if s.scan(firstCell(f.suffix, cells)); len(s.tokens) > 0 {
			suffix = s.tokens[0].suffix
		}
	}
	has := s.readWhole(f.whole, cells)
	if len(s.tokens) == 0 {
		has = s.readParts(f, cells)
	}
	if len(s.tokens) == 0 && !s.own {
		has = s.readRelative(f)
	}
	if n := len(s.tokens); s.relative.relation != "" && n > 1 && s.tokens[n-2].is(title) {
		has.surname = false // beside a relative, the one word after a title is a given name
	}
	return s.appendCharacters(packName(dst, joinArabic(s.tokens, has), has, suffix), len(dst))
}

func (s *nameScanner) readWhole(columns []column, cells [][]byte) places {
	s.reset()
	if len(columns) == 1 && hasComponents(cells[columns[0].index], columns[0].surnameFirst) {
		return s.readComponents(cells[columns[0].index])
	}
	if !s.read(columns, cells) {
		return places{}
	}
	if columns[0].surnameFirst && len(s.commas) == 0 {
		s.tokens = dropOuterTitles(s.tokens)
	}
	surnameEnd := s.leadingSurname(columns[0].surnameFirst)
	if surnameEnd == 0 {
		return places{true, true}
	}
	// What follows a second comma, as in "SILVA, José, Filho", stays last.
	end := len(s.tokens)
	if len(s.commas) > 1 && s.commas[1] == end-1 && s.commas[1] > surnameEnd && s.tokens[end-1].suffix != NoSuffix {
		end--
	}
	slices.Reverse(s.tokens[:surnameEnd])
	slices.Reverse(s.tokens[surnameEnd:end])
	slices.Reverse(s.tokens[:end])
	return places{given: surnameEnd < end, surname: true}
}

// leadingSurname counts the words of a surname that is written first.
func (s *nameScanner) leadingSurname(surnameFirst bool) int {
	if len(s.commas) > 0 && s.commas[0] > 0 {
		before, after := s.tokens[:s.commas[0]], s.tokens[s.commas[0]:]
		if surnameFirst && (len(after) != 1 || !after[0].is(shortMark)) {
			return len(before)
		}
		if plainWords(before) <= 1 && (len(after) != 1 || after[0].suffix == NoSuffix) {
			return len(before)
		}
	}
	if !surnameFirst || len(s.tokens) == 1 {
		return 0
	}
	return surnameLength(s.tokens)
}

func plainWords(tokens []token) (n int) {
	for _, t := range tokens {
		if !t.is(particle|prefix) && !t.isArticle() && t.suffix == NoSuffix {
			n++
		}
	}
	return n
}

func (s *nameScanner) readParts(f *field, cells [][]byte) (has places) {
	s.reset()
	s.part = givenPart
	has.given = s.read(f.given, cells)
	s.part = middlePart
	s.read(f.middle, cells)
	s.part = surnamePart
	has.surname = s.read(f.surname, cells)
	if s.spellsNoName(0) { // NAO in one column and INFORMADO in the next
		s.reset()
	}
	return has
}

// read adds the words of the cells that are no placeholders, and reports whether there were any.
func (s *nameScanner) read(columns []column, cells [][]byte) (found bool) {
	for i := range columns {
		found = s.readCell(cells[columns[i].index]) || found
	}
	return found
}

func (s *nameScanner) readCell(cell []byte) bool {
	start, letters := len(s.tokens), s.letters
	s.scanOwn(cell)
	if len(s.tokens) == start+1 { // a word with a column to itself is meant as a name or an initial
		only := &s.tokens[start]
		only.class &^= conjunction
		if only.is(particle) {
			only.class |= alsoSurname
		}
	}
	if s.spellsNoName(letters) {
		s.tokens, s.letters = s.tokens[:start], letters
	}
	return len(s.tokens) > start
}

// packName appends the Name that a run of words makes, or nothing.
func packName(dst []uint64, tokens []token, has places, suffix Suffix) []uint64 {
	if len(tokens) == 0 {
		return dst
	}
	tokens, has = trimEnds(tokens, has)
	tokens, found := dropMinorWords(tokens, has)
	if len(tokens) == 0 {
		return dst
	}
	if found != NoSuffix {
		suffix = found
	}
	var given, surname Word
	if has.given {
		given, tokens = tokens[0].word, tokens[1:]
	}
	if last := len(tokens) - 1; has.surname && last >= 0 {
		surname, tokens = tokens[last].word, tokens[:last]
	}
	dst = append(dst, uint64(given)|uint64(suffix), uint64(surname))
	for _, t := range tokens[:min(len(tokens), MaxFieldWords-2)] {
		dst = append(dst, uint64(t.word))
	}
	return dst
}

// trimEnds removes titles and honours, and notes the places that are left empty.
func trimEnds(tokens []token, has places) ([]token, places) {
	for len(tokens) > 2 && tokens[len(tokens)-1].is(honour) {
		tokens = tokens[:len(tokens)-1]
	}
	if tokens[len(tokens)-1].is(blank) {
		has.surname = false
	}
	if has.given && tokens[0].is(title) {
		for len(tokens) > 0 && tokens[0].is(title) {
			tokens = tokens[1:]
		}
		// MR SMITH and MR DA SILVA have no given name.
		has.given = len(tokens) > 0 && !(has.surname && (len(tokens) == 1 || tokens[0].is(particle)))
	}
	if has.given && tokens[0].is(blank) {
		has.given = false
	}
	return tokens, has
}

// dropMinorWords removes particles, blanks and the suffix, and joins prefixes.
func dropMinorWords(tokens []token, has places) ([]token, Suffix) {
	first := 0 // the given name stays, whatever it is
	if has.given {
		first = 1
	}
	kept, suffix := first, NoSuffix
	for i := first; i < len(tokens); i++ {
		t, last := tokens[i], i == len(tokens)-1
		onlySurname := last && has.surname && kept == first
		switch {
		case t.class == 0 && t.suffix == NoSuffix:
		case t.is(blank):
			continue
		case t.suffix != NoSuffix && (last || t.is(shortMark)) && kept > 0 && !onlySurname:
			suffix = t.suffix
			continue
		case t.is(particle):
			mayEnd := t.is(alsoSurname) || t.is(rareSurname) && kept == first
			if !mayEnd || !has.surname || !endsName(tokens[i+1:]) {
				continue
			}
		case t.is(conjunction) && kept > first && !tokens[kept-1].word.IsInitial() && !endsName(tokens[i+1:]):
			continue // SOUZA E SILVA, but not JOHN E SMITH
		case t.is(prefix) && !endsName(tokens[i+1:]):
			i++
			t = token{word: t.word.Join(tokens[i].word)}
		}
		tokens[kept] = t
		kept++
	}
	return tokens[:kept], suffix
}

// endsName reports whether no name is left in the rest of a run.
func endsName(rest []token) bool { return len(rest) == 0 || len(rest) == 1 && rest[0].is(shortMark) }
