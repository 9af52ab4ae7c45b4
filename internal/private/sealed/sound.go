package sealed

import "github.com/bloomlink/bloomlink/internal/record/clean"

// sounds caches the phonetic codes of recent words. Each is needed several times for one person, and most words recur.
type sounds [1 << soundBits]struct {
	word    clean.Word
	length  uint8
	letters [clean.MaxLetters]byte
}

const soundBits = 12

// of returns the letters of a word's sound, which are good until the next call.
func (s *sounds) of(w clean.Word) []byte {
	known := &s[uint64(w)*0x9e3779b97f4a7c15>>(64-soundBits)]
	if known.word != w {
		known.word, known.length = w, 0
		for rest := w.Sound(); rest != 0; rest = rest.From(1) {
			known.letters[known.length] = 'A' - 1 + rest.Letter(0)
			known.length++
		}
	}
	return known.letters[:known.length]
}
