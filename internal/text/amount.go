package text

import (
	"bytes"
	"math"
)

// Amount reads a number with perhaps a sign, and a fraction after a point or a comma.
func Amount(cell []byte) (amount float64, ok bool) {
	const mostDigits = 20
	digits, negative := bytes.CutPrefix(Trim(cell), []byte("-"))
	whole := countDigits(digits)
	if whole == 0 || len(digits) > mostDigits {
		return 0, false
	}
	if rest := digits[whole:]; len(rest) > 0 && (rest[0] != '.' && rest[0] != ',' || !AllDigits(rest[1:])) {
		return 0, false
	}
	for _, c := range digits {
		if IsDigit(c) {
			amount = float64(amount*10) + float64(c-'0')
		}
	}
	if amount /= math.Pow10(max(len(digits)-whole-1, 0)); negative {
		amount = -amount
	}
	return amount, true
}
