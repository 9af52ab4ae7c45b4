package evaluate

import "github.com/bloomlink/bloomlink/internal/report"

// measureAll measures pairs whose true status is all known. Its intervals treat the rows as a random
// sample from files like these. Crossed counts the false links of rows whose true partner is another row.
func measureAll(pairs []Pair, unlisted Unlisted, crossed int) *Result {
	p, like := &population{Unlisted: unlisted}, map[Pair]*cell{}
	for _, pair := range pairs {
		c := like[pair]
		if c == nil {
			c = &cell{Pair: pair}
			like[pair], p.cells = c, append(p.cells, c)
		}
		c.weight++
	}
	p.sort()
	r := p.result()
	e := &r.Estimates
	e[Sensitivity] = wilson(r.Sensitivity(), r.TrueLinks+r.Missed)
	e[Specificity] = wilson(r.Specificity(), r.TrueNonLinks+r.FalseRows)
	e[PPV] = wilson(r.PPV(), r.TrueLinks+r.FalseLinks)

	// F1 is 2J/(1+J), where J is the Jaccard index of links and true pairs, so J's interval gives that of F1.
	// A crossed link is a false link and a missed pair at once, which lowers the effective sample size.
	wrong := r.FalseLinks + r.Missed
	jaccard := wilson(r.TrueLinks/(r.TrueLinks+wrong), (r.TrueLinks+wrong)/(1+2*float64(crossed)/max(wrong, 1)))
	e[F1].Low, e[F1].High = 2*jaccard.Low/(1+jaccard.Low), 2*jaccard.High/(1+jaccard.High)

	// The AUC is treated as a proportion, with the sample size at which that has DeLong's variance.
	// The variance is zero if positive and negative rows do not overlap; the smaller class is then the sample.
	area, variance := p.auc()
	trials := min(r.FoundRows+r.MissedRows, r.FalseRows+r.TrueNonLinks)
	if variance > 1e-15 {
		trials = area * (1 - area) / variance
	}
	e[AUC] = wilson(area, trials)
	return r
}

// wilson returns a proportion with Wilson's 95% interval.
func wilson(share, trials float64) Estimate {
	low, high := report.Wilson(share, trials)
	return Estimate{share, low, high}
}
