package compare

import (
	"math/bits"

	"github.com/bloomlink/bloomlink/internal/clean"
)

// distance counts the edits between two strings: letters added, dropped,
// changed, or swapped with a neighbour. It uses Hyyrö's bit-parallel form of the
// dynamic programme, which handles a whole column in one word.
type distance struct {
	// places has a bit for each place of a character in the first string. It is zero between calls.
	places [256]uint64
}

// between takes a first string of at most 64 bytes.
func (d *distance) between(x, y []byte) int {
	if len(x) == 0 {
		return len(y)
	}
	for i, c := range x {
		d.places[c] |= 1 << (i & 63)
	}
	up, down := ^uint64(0), uint64(0)
	var diagonal, previous uint64
	for _, c := range y {
		match := d.places[c]
		diagonal = (^diagonal&match)<<1&previous | (match&up + up) ^ up | match | down
		right := (down|^(diagonal|up))<<1 | 1
		up, down = (diagonal&up)<<1|^(diagonal|right), diagonal&right
		previous = match
	}
	for _, c := range x {
		d.places[c] = 0
	}
	rows := ^uint64(0) >> (64 - len(x))
	return len(y) + bits.OnesCount64(up&rows) - bits.OnesCount64(down&rows)
}

func (d *distance) betweenWords(x, y clean.Word) int {
	var a, b [clean.MaxLetters]byte
	return d.between(spell(&a, x), spell(&b, y))
}

func spell(letters *[clean.MaxLetters]byte, word clean.Word) []byte {
	for i := range letters {
		letters[i] = word.Letter(i)
	}
	return letters[:word.Len()]
}

// sharedStart returns how many letters two words begin with in common.
func sharedStart(x, y clean.Word) int { return bits.LeadingZeros64(uint64(x^y)) / clean.LetterBits }

// bigramOverlap returns the share of the pairs of neighbouring characters in the
// shorter and in the longer string that the other has too, wherever they stand.
func bigramOverlap(x, y []byte) (ofShorter, ofLonger float32) {
	var sets [2][16]uint64
	for s, text := range [2][]byte{x, y} {
		for i := 1; i < len(text); i++ {
			bigram := (uint32(text[i-1])<<8 | uint32(text[i])) * 0x9e3779b1 >> 22
			sets[s][bigram/64] |= 1 << (bigram % 64)
		}
	}
	var inX, inY, shared int
	for i := range sets[0] {
		inX += bits.OnesCount64(sets[0][i])
		inY += bits.OnesCount64(sets[1][i])
		shared += bits.OnesCount64(sets[0][i] & sets[1][i])
	}
	return float32(shared) / float32(max(min(inX, inY), 1)), float32(shared) / float32(max(inX, inY, 1))
}
