package evaluate

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/record/rows"
)

// simulate invents the best candidates of n rows, with scores in steps of 1/steps.
// Row n's partner, if it has one, is n. The search misses some, and may offer a stranger.
func simulate(random *rand.Rand, n int, missed, steps float64) (*Linkage, *truth) {
	l := &Linkage{candidates: true, ids: ids{files: []*rows.Reader{{Rows: n}, {Rows: 2 * n}}}}
	t := &truth{has: func(key [2]int32) bool { return key[0] == key[1] }}
	for row := range int32(n) {
		key, evidence := [2]int32{row, -1}, -3.0
		partnered := random.Float64() < 0.6
		if partnered {
			t.add(row, 1)
		}
		if partnered && random.Float64() >= missed {
			key[1], evidence = row, 3.5
		} else if random.Float64() < 0.3 {
			continue
		}
		score := math.Ceil(steps/(1+math.Exp(-evidence-2.2*random.NormFloat64()))) / steps
		l.add(key, Pair{Score: score, Linked: score > 0.5})
	}
	return l, t
}

func checkCoverage(t *testing.T, runs int, want *Result, run func() *Result) {
	var covered [measures]float64
	for range runs {
		for m, e := range run().Estimates {
			if value := want.Estimates[m].Value; e.Low <= value && value <= e.High {
				covered[m] += 100 / float64(runs)
			}
		}
	}
	t.Logf("coverage: %.1f", covered)
	for m, name := range [measures]string{"sensitivity", "specificity", "PPV", "F1", "AUC"} {
		if covered[m] < 93 || covered[m] > 98 {
			t.Errorf("the interval of %s covers the truth %.1f%% of the time", name, covered[m])
		}
	}
}

func TestIntervalsAgainstTruthCover(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	judged := func(rows int) *Result {
		l, truth := simulate(random, rows, 0.04, 1000)
		return l.judge(truth)
	}
	checkCoverage(t, 1000, judged(200_000), func() *Result { return judged(600) })
}

func TestIntervalsFromStratifiedLabelsCover(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	l, truth := simulate(random, 10_000, 0, 6)
	want := l.judge(truth)
	var strata [4][]int
	for i, pair := range l.pairs {
		band := map[float64]int{1: 0, 2: 1, 3: 1, 4: 2, 5: 2, 6: 3}[math.Round(6*pair.Score)]
		strata[band] = append(strata[band], i)
	}
	checkCoverage(t, 400, want, func() *Result {
		var drawn []judgement
		for band, pairs := range strata {
			for i := range 150 {
				other := i + random.IntN(len(pairs)-i)
				pairs[i], pairs[other] = pairs[other], pairs[i]
				label := linkfile.Label{Decision: linkfile.Not, Stratum: strconv.Itoa(band), StratumSize: len(pairs)}
				j := judgement{label, l.listed.keys[pairs[i]]}
				if truth.has(j.key) {
					j.Decision = linkfile.Match
				}
				drawn = append(drawn, j)
			}
		}
		r, err := l.estimate("labels", drawn)
		if err != nil {
			t.Fatal(err)
		}
		return r
	})
}

// A good linkage has one huge stratum whose few errors a sample hardly ever meets.
func TestPrecisionCoversWhenErrorsAreRare(t *testing.T) {
	const runs = 400
	random, covered := rand.New(rand.NewPCG(1, 1)), 0
	for range runs {
		strata := []Stratum{
			{Size: 49_200, Judged: 150}, {Size: 230, Judged: 20}, {Size: 140, Judged: 30}, {Size: 430, Judged: 20},
		}
		for h, wrong := range [...]int{5, 2, 21, 2} {
			for drawn := range strata[h].Judged {
				if random.IntN(strata[h].Size-drawn) < wrong {
					wrong--
				} else {
					strata[h].Matches++
				}
			}
		}
		if e, want := Precision(strata), 1-30.0/50_000; e.Low <= want && want <= e.High {
			covered++
		}
	}
	t.Logf("coverage: %.1f", 100*float64(covered)/runs)
	if covered < runs*93/100 {
		t.Errorf("%d of %d intervals cover the truth", covered, runs)
	}
}
