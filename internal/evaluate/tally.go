// Package evaluate measures a linkage against the truth or a judged sample.
//
// Sensitivity, PPV and F1 count pairs. Specificity and AUC count rows of the
// smaller file, each with its best candidate, since nearly all pairs are
// plainly strangers. A measure with nothing to count is NaN.
package evaluate

import (
	"cmp"
	"slices"
)

// Pair is a line of a links file.
type Pair struct {
	Score         float64
	Linked, Match bool
	// Best is true if the pair stands for its row of the smaller file.
	Best bool
}

// Unlisted counts what no Pair stands for. All of it scores zero and is not linked.
type Unlisted struct {
	// Matches are true pairs.
	Matches int
	// Partnered and Alone are rows of the smaller file, with and without a true pair.
	Partnered, Alone int
}

// cell is a group of pairs that are alike. Its weight is their number, which may be an estimate.
type cell struct {
	Pair
	weight float64
}

// population is all pairs, from the highest score down.
type population struct {
	cells []*cell
	Unlisted
}

func (p *population) sort() {
	slices.SortStableFunc(p.cells, func(x, y *cell) int { return cmp.Compare(y.Score, x.Score) })
}

// Counts is the outcome of one way to decide.
type Counts struct {
	TrueLinks, FalseLinks, Missed float64
	// Rows whose best candidate is true are positive, and so are rows that were missed.
	FoundRows, MissedRows, FalseRows, TrueNonLinks float64
}

// Sensitivity is the share of true pairs that are linked.
func (c Counts) Sensitivity() float64 { return c.TrueLinks / (c.TrueLinks + c.Missed) }

// Specificity is the share of negative rows that are not linked.
func (c Counts) Specificity() float64 { return c.TrueNonLinks / (c.TrueNonLinks + c.FalseRows) }

// PPV is the share of links that are true.
func (c Counts) PPV() float64 { return c.TrueLinks / (c.TrueLinks + c.FalseLinks) }

// F1 is the harmonic mean of sensitivity and PPV.
func (c Counts) F1() float64 { return c.TrueLinks / (c.TrueLinks + (c.FalseLinks+c.Missed)/2) }

// RowSensitivity is the share of positive rows that are linked: the height of the ROC curve.
func (c Counts) RowSensitivity() float64 { return c.FoundRows / (c.FoundRows + c.MissedRows) }

// add counts pairs like p, as linked or not. A negative weight takes them out.
func (c *Counts) add(p Pair, linked bool, weight float64) {
	rows := 0.0
	if p.Best {
		rows = weight
	}
	switch {
	case linked && p.Match:
		c.TrueLinks, c.FoundRows = c.TrueLinks+weight, c.FoundRows+rows
	case linked:
		c.FalseLinks, c.FalseRows = c.FalseLinks+weight, c.FalseRows+rows
	case p.Match:
		c.Missed, c.MissedRows = c.Missed+weight, c.MissedRows+rows
	default:
		c.TrueNonLinks += rows
	}
}

func (p *population) count(linked func(*cell) bool) Counts {
	counts := Counts{Missed: float64(p.Matches), MissedRows: float64(p.Partnered), TrueNonLinks: float64(p.Alone)}
	for _, c := range p.cells {
		counts.add(c.Pair, linked(c), c.weight)
	}
	return counts
}

func (p *population) asLinked() Counts { return p.count(func(c *cell) bool { return c.Linked }) }

// Cut is the outcome of linking every pair that has some score or more.
type Cut struct {
	Score float64
	Counts
}

func (p *population) cutAt(score float64) Cut {
	return Cut{score, p.count(func(c *cell) bool { return c.Score >= score })}
}

// sweep lowers the cut-off through each score above zero, and gives the counts before and after.
// Its last step, at zero, takes in all rows that are left.
func (p *population) sweep(step func(before Counts, after Cut)) {
	before := p.count(func(*cell) bool { return false })
	after := before
	for i, c := range p.cells {
		if c.Score == 0 {
			break
		}
		after.add(c.Pair, false, -c.weight)
		after.add(c.Pair, true, c.weight)
		if i+1 == len(p.cells) || p.cells[i+1].Score != c.Score {
			step(before, Cut{c.Score, after})
			before = after
		}
	}
	all := Counts{FoundRows: after.FoundRows + after.MissedRows, FalseRows: after.FalseRows + after.TrueNonLinks}
	step(before, Cut{0, all})
}

// auc returns the probability that a positive row outscores a negative one, with ties as half,
// and its variance by DeLong's method.
func (p *population) auc() (area, variance float64) {
	var positives, negatives, positiveSquares, negativeSquares float64
	p.sweep(func(before Counts, after Cut) {
		positives, negatives = after.FoundRows+after.MissedRows, after.FalseRows+after.TrueNonLinks
		outscored := 1 - (before.FalseRows+after.FalseRows)/(2*negatives)
		outscoring := (before.FoundRows + after.FoundRows) / (2 * positives)
		area += float64((after.FoundRows - before.FoundRows) * outscored)
		positiveSquares += float64((after.FoundRows - before.FoundRows) * outscored * outscored)
		negativeSquares += float64((after.FalseRows - before.FalseRows) * outscoring * outscoring)
	})
	area = min(area/positives, 1)
	squared := float64(area * area)
	return area, (positiveSquares/positives-squared)/positives + (negativeSquares/negatives-squared)/negatives
}
