package audit

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/bloomlink/bloomlink/internal/private/dice"
)

// overlap holds the sums behind a Dice similarity.
type overlap struct{ shared, total int }

func (o overlap) dice() float64 { return 2 * float64(o.shared) / float64(max(o.total, 1)) }

func bitOverlap(x, y []uint64) (o overlap) {
	for i := range x {
		o.shared += bits.OnesCount64(x[i] & y[i])
		o.total += bits.OnesCount64(x[i]) + bits.OnesCount64(y[i])
	}
	return o
}

// bigrams returns the set of pairs of neighbouring characters in a text between two spaces.
func bigrams(text string) (set []uint16) {
	for i, padded := 0, " "+text+" "; i <= len(text) && text != ""; i++ {
		set = append(set, uint16(padded[i])<<8|uint16(padded[i+1]))
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func gramOverlap(a, b string) overlap {
	x, y := bigrams(a), bigrams(b)
	o := overlap{total: len(x) + len(y)}
	for _, gram := range x {
		if slices.Contains(y, gram) {
			o.shared++
		}
	}
	return o
}

// noteDistances correlates the similarity of CLKs with that of their rows, over random pairs of rows that differ.
func noteDistances(r *Report, f *dice.File, parts []part) {
	const draws, leastRows = 20_000, 20
	var encoded, whole []float64
	byPart, random := make([][]float64, len(parts)), rand.New(rand.NewPCG(1, 1))
	for range min(draws, f.Rows*(f.Rows-1)/2) {
		x, y := random.IntN(f.Rows), random.IntN(f.Rows)
		if !slices.ContainsFunc(parts, func(p part) bool { return p.text(x) != p.text(y) }) {
			continue
		}
		var sum overlap
		for p, part := range parts {
			o := gramOverlap(part.text(x), part.text(y))
			byPart[p], sum = append(byPart[p], o.dice()), overlap{sum.shared + o.shared, sum.total + o.total}
		}
		encoded, whole = append(encoded, bitOverlap(f.CLK(x), f.CLK(y)).dice()), append(whole, sum.dice())
	}
	if f.Rows < leastRows || len(encoded) < leastRows {
		r.note("distances", "there are too few different people to measure how well they follow the true ones")
		return
	}
	text := fmt.Sprintf("%.2f for all fields together", rankCorrelation(encoded, whole))
	for p, part := range parts {
		text += fmt.Sprintf("\n%.2f for %s", rankCorrelation(encoded, byPart[p]), part.label)
	}
	r.note("distances", "how well they follow the true ones, from 0 (not at all) to 1 (exactly), "+
		"in %s pairs of different people:\n%s", count(len(encoded)), text)
}

// rankCorrelation is Spearman's. It is 0 if either list is constant.
func rankCorrelation(x, y []float64) float64 {
	x, y = centredRanks(x), centredRanks(y)
	var xx, yy, xy float64
	for i := range x {
		xx, yy, xy = xx+x[i]*x[i], yy+y[i]*y[i], xy+x[i]*y[i]
	}
	return xy / math.Sqrt(max(xx*yy, 1))
}

// centredRanks returns, for each value, how many are less minus how many are greater.
func centredRanks(values []float64) []float64 {
	sorted, ranks := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, value := range values {
		greater := len(sorted) - sort.Search(len(sorted), func(j int) bool { return sorted[j] > value })
		ranks[i] = float64(sort.SearchFloat64s(sorted, value) - greater)
	}
	return ranks
}
