package clean

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

// appendAddress appends the words of a folded address, each in its short form.
// Its numbers go first, longest first, since files put the house number on
// either side of a street, whose name may have a number too.
func appendAddress(dst, folded []byte) []byte {
	numbers := make([][]byte, 0, 8)
	origin, start := len(dst), 0
	for i := 0; i <= len(folded); i++ {
		if i < len(folded) && (text.IsLetter(folded[i]) || text.IsDigit(folded[i])) {
			continue
		}
		word := folded[start:i]
		start = i + 1
		if isHouseNumber(word) {
			numbers = append(numbers, text.TrimZeros(word))
		} else if short, ok := shortForms.Find(word); ok {
			dst = append(dst, short...)
		} else if stem, ok := bytes.CutSuffix(word, []byte("STRASSE")); ok {
			dst = append(append(dst, stem...), "STR"...)
		} else {
			dst = append(dst, word...)
		}
	}
	slices.SortFunc(numbers, func(x, y []byte) int { return cmp.Or(len(y)-len(x), bytes.Compare(x, y)) })
	street := len(dst)
	for _, number := range numbers {
		dst = append(dst, number...)
	}
	dst = append(dst, dst[origin:street]...)
	return slices.Delete(dst, origin, street)
}

// isHouseNumber is true of 12 and 12B, but not of 5TH.
func isHouseNumber(word []byte) bool {
	return len(word) > 0 && text.IsDigit(word[0]) && text.AllDigits(word[:len(word)-1])
}

var shortForms = names.ReadLabels("address_words.txt")
