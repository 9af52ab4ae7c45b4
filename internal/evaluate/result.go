package evaluate

import (
	"math"
	"slices"
)

// Estimate is a measure and its 95% interval.
type Estimate struct{ Value, Low, High float64 }

func withoutInterval(value float64) Estimate { return Estimate{value, math.NaN(), math.NaN()} }

// Measure indexes the estimates of a Result.
type Measure int

// The measures.
const (
	Sensitivity Measure = iota
	Specificity
	PPV
	F1
	AUC
	measures
)

// Basis is what a linkage was measured against.
type Basis string

// The bases. With BasisSample the labels were weighted by stratum, so the counts are estimates.
const (
	BasisTruth  Basis = "truth"
	BasisLabels Basis = "labels"
	BasisSample Basis = "sample"
)

func (b Basis) sentence() string {
	switch b {
	case BasisTruth:
		return "Measured against a truth file. True pairs that the search never found count as missed."
	case BasisLabels:
		return "Measured against the labelled pairs."
	}
	return "Estimated from a labelled sample, weighted by stratum. Counts are estimates."
}

// Result is all that is measured of a linkage.
type Result struct {
	// Counts and Estimates are for the links as they were made.
	Counts
	Estimates [measures]Estimate
	// Cuts are at round scores, from low to high, and at Best, which has the highest F1.
	Cuts []Cut
	Best Cut
	// Curve is the corners of the ROC curve, thinned for drawing.
	Curve []Cut
	// ByPerson is set for clusters, which have no cut-offs and no AUC.
	ByPerson *ByPerson
	Basis    Basis
	// Notes say what the measures cannot show. They hold no counts, ids or paths.
	Notes  []string
	Inputs Inputs

	scoreName string
}

// MeasuresAt returns the measures that a cut-off has, which are all but the AUC.
func (r *Result) MeasuresAt(cut Cut) [AUC]float64 {
	values := [AUC]float64{cut.Sensitivity(), cut.Specificity(), cut.PPV(), cut.F1()}
	if !r.knows(Specificity) {
		values[Specificity] = math.NaN()
	}
	return values
}

func (r *Result) knows(m Measure) bool { return !math.IsNaN(r.Estimates[m].Value) }

func (r *Result) hasBest() bool { return r.Best.Score > 0 }

func (r *Result) note(text string) { r.Notes = append(r.Notes, text) }

// drop withdraws measures that would mislead.
func (r *Result) drop(why string, dropped ...Measure) {
	r.note(why)
	for _, m := range dropped {
		r.Estimates[m] = withoutInterval(math.NaN())
	}
}

// keepPPV withdraws all that depends on the pairs that were not linked.
func (r *Result) keepPPV(why string) {
	r.drop(why, Sensitivity, Specificity, F1, AUC)
	r.Missed, r.TrueNonLinks, r.Best = math.NaN(), math.NaN(), Cut{}
	r.Cuts = slices.DeleteFunc(r.Cuts, func(cut Cut) bool { return !slices.Contains(roundScores, cut.Score) })
	for i := range r.Cuts {
		r.Cuts[i].Missed, r.Cuts[i].TrueNonLinks = math.NaN(), math.NaN()
	}
}

var roundScores = []float64{0.01, 0.1, 0.25, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99, 0.999, 0.9999}

func (p *population) values() [measures]float64 {
	c := p.asLinked()
	area, _ := p.auc()
	return [measures]float64{c.Sensitivity(), c.Specificity(), c.PPV(), c.F1(), area}
}

// result measures a sorted population, and leaves the intervals NaN.
func (p *population) result() *Result {
	r := &Result{Counts: p.asLinked()}
	for m, value := range p.values() {
		r.Estimates[m] = withoutInterval(value)
	}
	lowest := math.Inf(1)
	p.sweep(func(before Counts, cut Cut) {
		if r.Curve == nil {
			r.Curve = []Cut{{math.Inf(1), before}}
		}
		const step = 0.0002
		last := r.Curve[len(r.Curve)-1]
		if cut.Score == 0 && before != last.Counts {
			r.Curve = append(r.Curve, Cut{lowest, before})
		}
		rise, run := cut.RowSensitivity()-last.RowSensitivity(), last.Specificity()-cut.Specificity()
		if cut.Score == 0 || rise >= step || run >= step {
			r.Curve = append(r.Curve, cut)
		}
		if cut.Score > 0 {
			if lowest = cut.Score; r.Best.Score == 0 || cut.F1() > r.Best.F1() {
				r.Best = cut
			}
		}
	})
	if !r.hasBest() {
		return r
	}
	r.Best = p.cutAt(r.Best.Score) // counted again, because the sweep's subtractions leave rounding errors
	// Below the lowest score the file cannot say what a cut-off would add.
	scores := slices.DeleteFunc(slices.Clone(roundScores), func(score float64) bool { return score < lowest })
	scores = append(scores, r.Best.Score)
	slices.Sort(scores)
	for _, score := range slices.Compact(scores) {
		r.Cuts = append(r.Cuts, p.cutAt(score))
	}
	return r
}
