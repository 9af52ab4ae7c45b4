package clean

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bloomlink/bloomlink/internal/names"
)

var arabicParts = names.ByLabel("arabic.txt")

var spaceCommas = strings.NewReplacer("،", " , ", ",", " , ")

const arabicArticle = "ال"

// scanAbjad adds the words of a name in Arabic or Hebrew script, without their articles and marked as vowelless.
func (s *nameScanner) scanAbjad(cell string) {
	cell = spaceCommas.Replace(cell)
	for word := range strings.FieldsFuncSeq(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '-' }) {
		if slices.Contains(arabicParts["kin"], word) {
			continue
		}
		before := len(s.tokens)
		s.scanFolded([]byte(romanizeAbjad(word)))
		if len(s.tokens) != before+1 || scriptOf([]byte(word)) != abjad {
			continue
		}
		t := token{word: s.tokens[before].word, class: arabic}
		if !t.word.IsInitial() {
			t.word = t.word.Join(vowellessMark)
		}
		s.tokens[before] = t
	}
}

// romanizeAbjad drops the article that starts a word, or that follows Abd in it.
func romanizeAbjad(word string) string {
	const servant, shortestStem = "عبد", len("حق")
	word = strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, word)
	stem, serves := strings.CutPrefix(word, servant+arabicArticle)
	if serves {
		return "ABDL" + strings.TrimPrefix(names.Romanize(stem), "ل")
	}
	if stem, ok := strings.CutPrefix(word, arabicArticle); ok && len(stem) >= shortestStem {
		word = stem
	}
	return names.Romanize(word)
}

func arabicWords(part string) (words []Word) {
	for _, word := range arabicParts[part] {
		if scriptOf([]byte(word)) == abjad {
			words = append(words, NewWord(romanizeAbjad(word)).Join(vowellessMark))
		} else {
			words = append(words, NewWord(word))
		}
	}
	return words
}

var (
	articles, servants, servantsOf = arabicWords("article"), arabicWords("servant"), arabicWords("servant-of")
	served                         = arabicWords("served")
	religion                       = slices.Concat(arabicWords("religion"), arabicWords("religion-latin"))

	al, abd, abdul, din   = NewWord("AL"), NewWord("ABD"), NewWord("ABDUL"), NewWord("DIN")
	vowellessAbd, letterL = abd.Join(vowellessMark), NewWord("L")
)

// arabicMarkers are the Latin words without which joinArabic has nothing to do.
func arabicMarkers() []Word {
	return slices.Concat(articles, servants, servantsOf, arabicWords("religion-latin"))
}

// joinArabic makes one word of Abd al-Rahman and of Nur al-Din, and drops the article of Al-Khatib.
func joinArabic(tokens []token, has places) []token {
	if !slices.ContainsFunc(tokens, func(t token) bool { return t.is(arabic) }) {
		return tokens
	}
	kept := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t, rest := tokens[i], tokens[i+1:]
		hasArticle := len(rest) > 1 && rest[0].isArticle()
		if hasArticle {
			rest = rest[1:]
		}
		var next Word
		if len(rest) > 0 {
			next = rest[0].word
		}
		switch {
		case next == 0 || next.IsInitial():
		case t.word == vowellessAbd && next.IsVowelless():
			t, i = token{word: abd.Join(letterL).Join(afterArticle(next))}, len(tokens)-len(rest)
		case slices.Contains(servants, t.word) && hasArticle,
			(t.word == abd || slices.Contains(servantsOf, t.word)) && isServed(next):
			t, i = token{word: abdul.Join(withoutArticle(next))}, len(tokens)-len(rest)
		// A bare DIN or DEEN may be a surname.
		case slices.Contains(religion, next) && (hasArticle || next.Len() > din.Len()+1 || next.IsVowelless()):
			t, i = token{word: t.word.letters().Join(withArticle(next))}, len(tokens)-len(rest)
		case t.isArticle() && (i > 0 || !has.given): // Al is also a given name
			continue
		}
		kept = append(kept, t)
	}
	return kept
}

func (t token) isArticle() bool { return t.is(arabic) && slices.Contains(articles, t.word) }

// afterArticle keeps the L of Allah from being written twice.
func afterArticle(w Word) Word {
	if w == served[0] {
		return w.From(1)
	}
	return w
}

// withArticle returns the one spelling of al-Din in the script of w.
func withArticle(w Word) Word {
	if w.IsVowelless() {
		return al.Join(w)
	}
	return al.Join(din)
}

func isServed(w Word) bool {
	return slices.ContainsFunc(served, func(name Word) bool { return name.Renders(w) })
}

// withoutArticle returns a word less any AL or EL that starts it.
func withoutArticle(w Word) Word {
	if bare := w.Bare(); bare != 0 {
		return bare
	}
	return w
}

// Bare returns what follows the AL or EL that starts a word, or zero if there is no such word.
func (w Word) Bare() Word {
	const shortest = 3
	if w.Len() >= 2+shortest && slices.Contains(articles, w.Prefix(2)) {
		return w.From(2)
	}
	return 0
}
