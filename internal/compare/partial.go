package compare

import (
	"bytes"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/text"
)

// Numbers have lost their leading zeros, so these lengths are bounds.
const (
	// A masked personal number shows four digits at its end, or up to six anywhere.
	lastDigits, mostShownDigits = 4, 6
	// A ZIP+4 adds four digits to a ZIP code, and a CEP three to its district.
	zipDigits, zipExtension, cepExtension = 5, 4, 3
	// A telephone number has at least seven digits, and a country and an area may add six.
	localPhoneDigits, mostPhonePrefix = 7, 6
)

var chanceOfDigits = [mostShownDigits + 1]float32{1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-5, 1e-6}

// leastU returns the chance that strangers share a personal number of which few digits are shown, or zero.
func leastU(k kind.Kind, value []uint64) float32 {
	if k != kind.Number || len(value) > 1 {
		return 0
	}
	if digits := clean.Text(value); len(digits) <= mostShownDigits && text.AllDigits(digits) {
		return chanceOfDigits[len(digits)]
	}
	return 0
}

// agreeInPart reports whether two unequal values agree as far as both go, and how likely strangers are to.
func agreeInPart(k kind.Kind, field *frequency.Field, a, b []uint64) (u float32, agree bool) {
	if k != kind.Number && k != kind.Postcode && k != kind.Contact {
		return 0, false
	}
	short, long := clean.Text(a), clean.Text(b)
	if len(short) > len(long) {
		a, b, short, long = b, a, long, short
	}
	extra := len(long) - len(short)
	switch k {
	case kind.Number:
		agree = len(short) <= mostShownDigits && extra >= 3 && showsPartOf(short, long)
	case kind.Contact:
		agree = len(short) >= localPhoneDigits && extra <= mostPhonePrefix && bytes.HasSuffix(long, short)
	case kind.Postcode:
		if extra == 0 && len(long) == zipDigits+zipExtension {
			short, extra = short[:zipDigits], zipExtension
			a = []uint64{clean.FirstWord(short)}
		}
		agree = len(short) >= 3 && (extra == zipExtension || extra == cepExtension) && bytes.HasPrefix(long, short)
	}
	if !agree || !text.AllDigits(short) || k != kind.Number && !text.AllDigits(long) {
		return 0, false
	}
	return max(field.Whole.Frequency(clean.Hash(a)), field.Whole.Frequency(clean.Hash(b)), leastU(k, a)), true
}

// showsPartOf reports whether some digits are what a mask leaves of a number.
func showsPartOf(shown, number []byte) bool {
	if len(shown) > lastDigits {
		return bytes.Contains(number, shown)
	}
	return len(number) > lastDigits && bytes.Equal(text.TrimZeros(number[len(number)-lastDigits:]), shown)
}
