package evaluate

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestAUCAndBestCutAgreeWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pairs := []Pair{{Score: 0.5, Match: true, Best: true}, {Best: true}}
		for _, step := range rapid.SliceOf(rapid.IntRange(0, 8)).Draw(t, "scores") {
			pairs = append(pairs, Pair{Score: float64(step) / 8, Match: rapid.Bool().Draw(t, "match"), Best: true})
		}
		var wins, contests, bestF1 float64
		for _, x := range pairs {
			var c Counts
			for _, y := range pairs {
				if c.add(y, y.Score >= x.Score, 1); x.Match && !y.Match {
					contests++
					if x.Score > y.Score {
						wins++
					} else if x.Score == y.Score {
						wins += 0.5
					}
				}
			}
			if x.Score > 0 {
				bestF1 = max(bestF1, c.F1())
			}
		}
		r := measureAll(pairs, Unlisted{}, 0)
		e := r.Estimates[AUC]
		if !(math.Abs(e.Value-wins/contests) < 1e-9 && e.Low <= e.Value && e.Value <= e.High) || r.Best.F1() != bestF1 {
			t.Fatalf("AUC %v and best F1 %v, want %v and %v", e, r.Best.F1(), wins/contests, bestF1)
		}
	})
}
