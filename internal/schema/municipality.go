package schema

import (
	"slices"
	"strings"
)

// ibgeStates holds the first two digits of Brazil's municipality codes.
var ibgeStates = tally(strings.Fields(
	"11 12 13 14 15 16 17 21 22 23 24 25 26 27 28 29 31 32 33 35 41 42 43 50 51 52 53"))

// isIBGE reports whether a value has the form of a municipality code: a state,
// four digits and perhaps a check digit.
func isIBGE(value string) bool {
	code := plainNumber(value)
	if len(code) < 6 || len(code) > 7 || ibgeStates[code[:2]] == 0 || !between(0, 9999999)(code) {
		return false
	}
	sum := 0
	for i := range len(code) {
		product := int(code[i]-'0') * (1 + i%2)
		sum += product/10 + product%10
	}
	return len(code) == 6 || sum%10 == 0
}

// chooseMunicipality prefers the place of residence to any other.
func (f *file) chooseMunicipality() {
	keepBest(f.feeding(fieldMunicipality), func(c *column) float64 {
		// An unknown word in a header may name a place other than the residence.
		return 2*bit(c.has(tHome)) + bit(!c.unknown)/2 + c.fill()
	})
	// Beside CODMUNNASC, SINASC's CODMUNNATU is where the mother was born.
	merit := func(c *column) float64 { return c.fill() + bit(!slices.Contains(c.words, "NATU")) }
	keepBest(f.feeding(fieldBirthplace), merit)
}
