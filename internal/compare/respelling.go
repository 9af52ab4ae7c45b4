package compare

import (
	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// Some spellings of one name do not share a Sound, which stored files depend on and so cannot change.

const pairBits = 2 * clean.LetterBits

// respellings gives the letter that a pair of letters is written for, or zero.
var respellings = func() (letters [1 << pairBits]byte) {
	for letter, pairs := range names.List("respellings.txt") {
		for _, pair := range pairs {
			letters[clean.NewWord(pair)>>(64-pairBits)] = clean.NewWord(letter).Letter(0)
		}
	}
	return letters
}()

// respells reports whether two words differ only in such pairs, as MUELLER and MULLER do.
func respells(x, y clean.Word) bool {
	for x != 0 || y != 0 {
		a, restX := nextLetter(x)
		b, restY := nextLetter(y)
		if a != b {
			return false
		}
		x, y = restX, restY
	}
	return true
}

func nextLetter(word clean.Word) (letter byte, rest clean.Word) {
	if letter := respellings[word>>(64-pairBits)]; letter != 0 {
		return letter, word.From(2)
	}
	return word.Letter(0), word.From(1)
}
