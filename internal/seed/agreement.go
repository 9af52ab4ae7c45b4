package seed

import "math"

// Agreement says how often the two rows of a pair agree on something, and how often strangers do.
type Agreement struct {
	// Pairs counts those with a value on both sides.
	Pairs, Agreed int
	Chance        float64
}

// Measure compares a[i] with b[i], and with other items of b for chance. Zero values are missing.
func Measure[T comparable](a, b []T, agree func(x, y T) bool) (result Agreement) {
	const shifts = 4
	var missing T
	var x, y []T
	for i := range a {
		if a[i] != missing && b[i] != missing {
			x, y = append(x, a[i]), append(y, b[i])
		}
	}
	strangers, strangersAgreed := 0, 0
	for i := range x {
		if result.Pairs++; agree(x[i], y[i]) {
			result.Agreed++
		}
		for shift := 1; shift <= shifts && shift < len(x); shift++ {
			if strangers++; agree(x[i], y[(i+shift)%len(x)]) {
				strangersAgreed++
			}
		}
	}
	result.Chance = (float64(strangersAgreed) + 0.5) / float64(strangers+1)
	return result
}

// Equal is the plainest agreement.
func Equal[T comparable](x, y T) bool { return x == y }

// Rate returns the share of the pairs that agree.
func (a Agreement) Rate() float64 { return float64(a.Agreed) / float64(max(a.Pairs, 1)) }

// Kappa is Cohen's: agreement beyond chance, from 0 for none to 1 for all.
func (a Agreement) Kappa() float64 { return (a.Rate() - a.Chance) / (1 - a.Chance) }

// Above reports whether kappa reaches a bound, by more than luck could give among many columns.
func (a Agreement) Above(bound float64) bool {
	const fewestPairs, deviations = 20, 5
	luck := math.Sqrt(a.Chance * (1 - a.Chance) / float64(max(a.Pairs, 1)))
	return a.Pairs >= fewestPairs && a.Kappa() >= bound && a.Rate()-a.Chance > deviations*luck
}

// Below reports whether kappa is under a bound, by more than two standard errors.
func (a Agreement) Below(bound float64) bool {
	rate := a.Chance + float64(bound*(1-a.Chance))
	return a.Pairs > 0 && rate-a.Rate() > 2*math.Sqrt(rate*(1-rate)/float64(a.Pairs))
}

// Repeats returns pairs of rows that have the same value, each row with the last such before it.
func (c Column) Repeats() (pairs []Pair) {
	last := map[uint64]int{}
	for row, value := range c {
		if before, seen := last[value]; seen && value != 0 {
			pairs = append(pairs, Pair{before, row})
		}
		last[value] = row
	}
	return pairs
}

// On measures the agreement of pairs of the column's own rows. On the [Column.Repeats]
// of another column, it says how far that one determines this.
func (c Column) On(pairs []Pair) Agreement { return Match{c, c}.On(pairs) }

// On measures the agreement of pairs of rows.
func (m Match) On(pairs []Pair) Agreement {
	a, b := make(Column, len(pairs)), make(Column, len(pairs))
	for i, pair := range pairs {
		a[i], b[i] = m[0][pair[0]], m[1][pair[1]]
	}
	return Measure(a, b, Equal)
}
