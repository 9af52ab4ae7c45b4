package probabilistic

import (
	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/model"
)

// unfound estimates how many true pairs the search loses for each that it finds.
func unfound(c *engine.Candidates, edges []model.Edge, posteriors []float32) (float64, error) {
	if !c.Model.Weights.Trained {
		return 0, nil
	}
	if c.Encoded != nil {
		return recapture(c.Encoded, edges, posteriors)
	}
	plan := c.Model.Plan
	sketcher := blocking.NewSketcher(plan.Lanes, c.Model.Rules.Frequencies)
	comparer := compare.NewComparer(c.Model.Rules)
	// So many draws show a loss of one pair in a thousand.
	const draws = 16384
	matches := make([]*blocking.Match, 0, draws)
	for e, times := range drawMatches(posteriors, draws) {
		if times == 0 {
			continue
		}
		match := new(blocking.Match)
		x, y := comparer.Closest(c.Records(edges[e]))
		sketcher.Sketch(&match.Held, x)
		sketcher.Sketch(&match.Probing, y)
		for range times {
			matches = append(matches, match)
		}
	}
	return plan.Unfound(matches), nil
}

// drawMatches shares so many draws out among the edges, in proportion to their posteriors.
func drawMatches(posteriors []float32, draws int) []int {
	total := 0.0
	for _, p := range posteriors {
		total += float64(p)
	}
	times, sum, drawn := make([]int, len(posteriors)), 0.0, 0
	for e := 0; e < len(posteriors) && total > 0; e++ {
		sum += float64(posteriors[e])
		times[e] = int(sum/total*float64(draws)) - drawn
		drawn += times[e]
	}
	return times
}

// recapture serves for encoded records, which cannot be spliced. It is Chao's bias-corrected
// estimator, from the matches that exactly one blocking key found and those that exactly two did.
func recapture(comparer engine.EncodedComparer, edges []model.Edge, posteriors []float32) (float64, error) {
	// Each draw reads two records from disk.
	const draws = 4096
	var all, once, twice float64
	for e, times := range drawMatches(posteriors, draws) {
		if times == 0 {
			continue
		}
		_, keys, err := comparer.Vector(edges[e].X, edges[e].Y)
		if err != nil {
			return 0, err
		}
		all += float64(times)
		switch keys {
		case 1:
			once += float64(times)
		case 2:
			twice += float64(times)
		}
	}
	return once * max(once-1, 0) / (2 * (twice + 1)) / max(all, 1), nil
}

// addUnfound adds to a result's missed links those that the search lost, given how many pairs of rows it links.
// The true pairs among the candidates are the same at any threshold, and so the addition is.
func addUnfound(r *engine.Result, c *engine.Candidates, links float64) {
	r.UnfoundLinks = float64(c.Model.Unfound * (links - r.FalseLinks + r.MissedLinks))
	r.MissedLinks += r.UnfoundLinks
}
