package model

import (
	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/compare"
)

// Judge weighs records against each other. It serves one goroutine.
type Judge struct {
	*compare.Comparer
	*Scorer
	sums  [][classes]float32
	pairs []float32
}

// NewJudge returns a Judge.
func NewJudge(rules compare.Rules, scorer *Scorer) *Judge {
	return &Judge{
		Comparer: compare.NewComparer(rules), Scorer: scorer,
		sums: make([][classes]float32, len(rules.Features)), pairs: make([]float32, len(rules.Features)),
	}
}

// Pair returns the evidence that two records are one person.
func (j *Judge) Pair(x, y clean.Record) Evidence { return j.Weigh(j.Compare(x, y)) }

// Groups returns the net evidence that two groups of records, each one person,
// are the same person. Every feature is averaged over the pairs that have it.
// So a birth date in one row and a postcode in another both count, and a
// sparse row cannot join two groups whose other rows contradict each other.
func (j *Judge) Groups(xs, ys []clean.Record) float64 {
	clear(j.sums)
	clear(j.pairs)
	identified := false
	for _, x := range xs {
		for _, y := range ys {
			pattern := j.Compare(x, y)
			identified = identified || j.identifies(pattern)
			for i, outcome := range pattern {
				if outcome.Level == compare.Missing {
					continue
				}
				c, rarity := &j.cells[i][outcome.Context][outcome.Level], 1/outcome.Chance
				for class := range classes {
					j.sums[i][class] += c.ratio(class, rarity)
				}
				j.pairs[i]++
			}
		}
	}
	if !identified {
		return 0
	}
	r := ratios{1, 1, 1, 1, 1}
	for i, pairs := range j.pairs {
		aspect := j.Features[i].Aspect
		partOfDate := aspect > compare.WholeDate && aspect <= compare.Day
		if pairs == 0 || partOfDate && j.pairs[i-int(aspect-compare.WholeDate)] > 0 {
			continue
		}
		for class, sum := range j.sums[i] {
			r[class] *= float64(sum / pairs)
		}
	}
	return r[0] / j.others(&r)
}
