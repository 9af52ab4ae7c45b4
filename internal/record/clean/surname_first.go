package clean

import (
	"slices"
	"sync"

	"github.com/bloomlink/bloomlink/internal/names"
)

// surnameLength counts the words of the surname in a name that starts with it and has no comma.
func surnameLength(tokens []token) int {
	n := 1
	for n < len(tokens)-1 && (tokens[n-1].is(particle|prefix) || tokens[n-1].isArticle()) {
		n++
	}
	// GARCIA LOPEZ MARIA has two surnames.
	if n < len(tokens)-1 && listed()[tokens[n].word] == asSurname && listed()[tokens[n+1].word] == asGiven {
		n++
	}
	if n < len(tokens)-1 && tokens[n].is(shortMark) {
		n++
	}
	return n
}

// dropOuterTitles removes what would otherwise pass for the surname in "DR SMITH JOHN", or
// end up in the middle in "SMITH JOHN PHD".
func dropOuterTitles(tokens []token) []token {
	for len(tokens) > 2 && tokens[0].is(title) {
		tokens = slices.Delete(tokens, 0, 1)
	}
	for len(tokens) > 2 && tokens[len(tokens)-1].is(honour) {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

const (
	asGiven = 1 << iota
	asSurname
)

// listed says on which of the built-in lists a word is.
var listed = sync.OnceValue(func() map[Word]uint8 {
	words := map[Word]uint8{}
	for name := range names.Given() {
		words[NewWord(name)] |= asGiven
	}
	for name := range names.Surnames() {
		words[NewWord(name)] |= asSurname
	}
	return words
})
