package clean

import (
	"strings"

	"github.com/bloomlink/bloomlink/internal/names"
)

// vowellessLetter ends a word from a script that leaves vowels out. It is not spelt.
const (
	vowellessLetter      = StrayLetter + 1
	vowellessMark   Word = vowellessLetter << (64 - LetterBits)
)

// IsVowelless reports whether the word comes from Arabic or Hebrew script.
func (w Word) IsVowelless() bool { return w != 0 && w.From(w.Len()-1) == vowellessMark }

// letters returns the word without its mark.
func (w Word) letters() Word {
	if w.IsVowelless() {
		return w.Prefix(w.Len() - 1)
	}
	return w
}

// rendering is one way to spell some letters of a vowelless word.
type rendering struct{ written, latin Word }

// renderings lists them by their first written letter.
var renderings = func() (byLetter [1 << LetterBits][]rendering) {
	add := func(written, latin string) {
		r := rendering{NewWord(written), NewWord(latin)}
		byLetter[r.written.Letter(0)] = append(byLetter[r.written.Letter(0)], r)
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		add(string(letter), string(letter))
	}
	for written, spellings := range names.List("vowelless.txt") {
		for _, latin := range spellings {
			add(written, latin)
		}
	}
	return byLetter
}()

var frenchU, letterH = NewWord("OU"), NewWord("H")

func isVowel(letter byte) bool { return strings.IndexByte("AEIOUY", '@'+letter) >= 0 }

// Renders reports whether latin can be a spelling of the vowelless word w. It may add an article,
// a short vowel after each letter and an H at the end, double a letter, and leave out a last H.
func (w Word) Renders(latin Word) bool {
	w = w.letters()
	// Bit j of reached[i] says that i letters of w can be spelt by j letters of latin.
	var reached [MaxLetters + 1]uint32
	if reached[0] = 1; latin.Bare() != 0 {
		reached[0] |= 1 << 2
	}
	if isVowel(latin.Letter(0)) {
		reached[0] |= 1 << 1
	}
	for i := 0; i <= w.Len(); i++ {
		for j := 0; reached[i]>>j != 0; j++ {
			if reached[i]>>j&1 == 0 {
				continue
			}
			written, rest := w.From(i), latin.From(j)
			if (written == 0 || written == letterH) && (rest == 0 || rest == letterH) {
				return true
			}
			for _, r := range renderings[written.Letter(0)] {
				if written.Prefix(r.written.Len()) == r.written && rest.Prefix(r.latin.Len()) == r.latin {
					reached[i+r.written.Len()] |= ends(rest, r.latin) << j
				}
			}
		}
	}
	return false
}

// ends has a bit for each number of letters that a rendering can take from the start of rest.
func ends(rest, latin Word) (lengths uint32) {
	n := latin.Len()
	if n == 0 {
		return 1
	}
	if rest.From(n).Prefix(n) == latin {
		n *= 2
	}
	lengths = 1 << n
	if isVowel(rest.Letter(n)) {
		lengths |= 2 << n
	}
	if rest.From(n).Prefix(2) == frenchU {
		lengths |= 4 << n
	}
	return lengths
}
