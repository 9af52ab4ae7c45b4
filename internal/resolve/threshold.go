package resolve

import (
	"cmp"
	"slices"
)

// Cutoff says how sure a link must be.
type Cutoff struct {
	// Threshold is the least probability.
	Threshold float64
	// Precision, unless zero, raises the threshold until that share of the links is expected to be true.
	Precision float64
}

// decision is a choice to link so many pairs of rows.
type decision struct {
	probability float32
	pairs       float64
}

// threshold returns the lowest threshold at which the decisions reach the precision.
func (c Cutoff) threshold(decisions []decision) float64 {
	if c.Precision == 0 {
		return c.Threshold
	}
	slices.SortFunc(decisions, func(x, y decision) int {
		return cmp.Or(cmp.Compare(y.probability, x.probability), cmp.Compare(x.pairs, y.pairs))
	})
	var pairs, wrong float64
	lowest := 1.0
	for i, d := range decisions {
		pairs += d.pairs
		wrong += float64(d.pairs * (1 - float64(d.probability)))
		if wrong > (1-c.Precision)*pairs {
			return lowest
		}
		if i+1 < len(decisions) && decisions[i+1].probability < d.probability {
			lowest = float64(d.probability)
		}
	}
	return c.Threshold
}
