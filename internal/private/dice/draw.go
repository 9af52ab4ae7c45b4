package dice

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// sample picks up to n of the rows at random.
func sample(random *rand.Rand, rows []uint32, n int) (picked []uint32) {
	for i, row := range rows {
		if random.IntN(len(rows)-i) < n-len(picked) {
			picked = append(picked, row)
		}
	}
	return picked
}

// bitWeights favours the bits of high entropy, which split a bucket evenly. Each
// file is judged alone, since a bit that only tells A from B would separate true pairs.
func (l *linker) bitWeights(random *rand.Rand, rows [2][]uint32) []float64 {
	weights := slices.Repeat([]float64{1}, 64*l.sides[0].width())
	for i, s := range l.sides {
		sampled, set := sample(random, rows[i], sampleRows), make([]float64, len(weights))
		for _, row := range sampled {
			for _, pick := range appendPicks(nil, s.clk(row)) {
				set[pick/columnBytes]++
			}
		}
		for bit := range weights {
			p := (set[bit] + 1) / float64(len(sampled)+2)
			entropy := -p*math.Log2(p) - (1-p)*math.Log2(1-p)
			weights[bit] *= entropy * entropy
		}
	}
	return weights
}

// drawBits draws bits by their weights, repeating them only if a CLK has too few.
func drawBits(random *rand.Rand, weights []float64) (drawn [maxDepth]uint32) {
	order, waits := make([]uint32, len(weights)), make([]float64, len(weights))
	for bit, weight := range weights {
		order[bit], waits[bit] = uint32(bit), random.ExpFloat64()/weight
	}
	slices.SortStableFunc(order, func(x, y uint32) int { return cmp.Compare(waits[x], waits[y]) })
	for i := range drawn {
		drawn[i] = order[i%len(order)]
	}
	return drawn
}
