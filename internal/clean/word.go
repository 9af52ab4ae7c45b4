package clean

import "math/bits"

// Word is one word of a name, packed so that comparing two takes a few
// instructions. Each letter takes five bits, A being 1, and the first letter is
// the highest. The low four bits are zero. A word of more than twelve letters
// keeps its first nine and its last three.
type Word uint64

// The shape of a Word.
const (
	MaxLetters    = 12
	LetterBits    = 5
	wordSpareBits = 64 - MaxLetters*LetterBits
	// StrayLetter stands for a digit typed inside a word, as in "WA4WICK".
	StrayLetter = 27
)

// Len returns the number of letters.
func (w Word) Len() int { return (64 + LetterBits - 1 - bits.TrailingZeros64(uint64(w))) / LetterBits }

// Letter returns the letter at index i, or zero past the end.
func (w Word) Letter(i int) byte { return byte(w << (LetterBits * uint(i)) >> (64 - LetterBits)) }

// Prefix returns the first n letters.
func (w Word) Prefix(n int) Word { return w &^ (^Word(0) >> (LetterBits * uint(n))) }

// From returns the letters from index i on.
func (w Word) From(i int) Word { return w << (LetterBits * uint(i)) }

// IsInitial reports whether the word is a single letter.
func (w Word) IsInitial() bool { return w != 0 && w.From(1) == 0 }

// String spells the word, with "?" for a stray digit.
func (w Word) String() string {
	letters := make([]byte, w.Len())
	for i := range letters {
		letters[i] = " ABCDEFGHIJKLMNOPQRSTUVWXYZ?????"[w.Letter(i)]
	}
	return string(letters)
}
