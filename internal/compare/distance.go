package compare

import (
	"math/bits"

	"github.com/bloomlink/bloomlink/internal/record/clean"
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
	column := firstColumn
	for _, c := range y {
		column = column.next(d.places[c], ^uint64(0), 1)
	}
	for _, c := range x {
		d.places[c] = 0
	}
	return len(y) + column.rise(^uint64(0)>>(64-len(x)))
}

// column holds, as bits, the rows in which a column of the programme goes up or down.
type column struct{ up, down, diagonal, match uint64 }

var firstColumn = column{up: ^uint64(0)}

// next takes one more character, which matches in some rows. The rows are the
// bits of rows, step apart; the bits between them only pass carries on.
func (c column) next(match, rows uint64, step uint) column {
	diagonal := (^c.diagonal&match)<<step&c.match | (match&c.up + c.up) ^ c.up | match | c.down
	right := (c.down|^(diagonal|c.up))<<step | 1
	return column{(diagonal&c.up)<<step | ^(diagonal | right) | ^rows, diagonal & right, diagonal, match}
}

// rise returns how much the distance grows down the rows of a column.
func (c column) rise(rows uint64) int {
	return bits.OnesCount64(c.up&rows) - bits.OnesCount64(c.down&rows)
}

// wordDistance is between for packed words. Their letters serve as they lie,
// five bits apart and last letter lowest, so nothing has to be unpacked.
func wordDistance(x, y clean.Word) int {
	const lowBits = (1<<(clean.MaxLetters*clean.LetterBits) - 1) / (1<<clean.LetterBits - 1)
	const highBits = lowBits << (clean.LetterBits - 1)
	spareX, lengthY := uint(64-clean.LetterBits*x.Len())&63, y.Len()
	a, b := uint64(x)>>spareX, uint64(y)>>(uint(64-clean.LetterBits*lengthY)&63)
	column := firstColumn
	for ; b != 0; b >>= clean.LetterBits {
		differ := a ^ b%(1<<clean.LetterBits)*lowBits
		match := ^(differ&^highBits + (highBits - lowBits) | differ) & highBits >> (clean.LetterBits - 1)
		column = column.next(match, lowBits, clean.LetterBits)
	}
	return lengthY + column.rise(lowBits&(^uint64(0)>>spareX))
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
