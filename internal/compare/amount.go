package compare

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/text"
)

// relateAmounts compares two numbers that are not the same.
func relateAmounts(x, y []byte, tolerance float64) Level {
	// The slack keeps 3.3 within 0.1 of 3.2, which binary fractions would not.
	const faintTolerances, slack = 3, 1 + 1e-9
	a, _ := text.Amount(x)
	b, _ := text.Amount(y)
	switch gap := math.Abs(a - b); {
	case gap <= tolerance*slack:
		return Similar
	case gap <= faintTolerances*tolerance*slack:
		return Faint
	}
	return Different
}
