package seed

import (
	"math"
	"slices"
)

// Tolerance returns the gap within which paired numbers agree most often beyond chance, and that agreement.
// Zero is a missing number. The gaps tried are 1, 2 and 5 times a power of ten.
func Tolerance(a, b []float64) (tolerance float64, best Agreement) {
	// The more strangers a gap takes in, the less its agreement says.
	const mostChance = 0.25
	merit := func(a Agreement) float64 { return a.Rate() - a.Chance }
	best = Measure(a, b, Equal)
	if len(a) == 0 {
		return 0, best
	}
	largest := max(slices.Max(a), -slices.Min(a))
	for power := -3; math.Pow10(power) < largest; power++ {
		for _, step := range []float64{1, 2, 5} {
			gap := step * math.Pow10(power)
			near := Measure(a, b, func(x, y float64) bool { return math.Abs(x-y) <= gap })
			if near.Chance > mostChance {
				return tolerance, best
			}
			if merit(near) > merit(best)+0.03 {
				tolerance, best = gap, near
			}
		}
	}
	return tolerance, best
}

// Close is a quick test of whether paired numbers lie far closer than strangers' do.
func Close(a, b []float64) bool {
	closer, farther := 0, 0
	for i := 1; i < len(a); i++ {
		if a[i] == 0 || b[i] == 0 || b[i-1] == 0 {
			continue
		}
		if own, other := math.Abs(a[i]-b[i]), math.Abs(a[i]-b[i-1]); own < other {
			closer++
		} else if own > other {
			farther++
		}
	}
	return closer > 2*farther
}
