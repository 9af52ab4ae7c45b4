package bloomlink_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/trial"
)

// doubtfulFiles have so few columns that many links are in doubt.
func doubtfulFiles(plan invent.Plan) trial.Files {
	return trial.Two(plan.Tables()).Each(func(t invent.Table) invent.Table { return t.Select("name", "sex", "city") })
}

func TestDrawsFollowTheProbabilitiesAndObeyTheCardinality(t *testing.T) {
	const draws = 100
	files := doubtfulFiles(invent.Plan{Seed: 8, People: 1500, Overlap: 0.6, Noise: 2, Repeats: [2]float64{0.2, 0.2}})
	for _, cardinality := range []bloomlink.Cardinality{"1:1", "1:n", "n:1", "n:n"} {
		options := bloomlink.Options{Cardinality: cardinality, Draws: draws, Threshold: 0.05}
		linkage := link(t, "a", "b", files.Options(options))
		times, lastDraw, repeated := map[[2]string]float64{}, map[string]int{}, [2]bool{}
		for draw, pair := range linkage.Draws() {
			times[[2]string{pair.A.ID, pair.B.ID}]++
			for side, partner := range []string{pair.B.ID, pair.A.ID} {
				repeated[side] = repeated[side] || lastDraw[partner] == draw
				lastDraw[partner] = draw
			}
		}
		for side, declared := range strings.Split(string(cardinality), ":") {
			if repeated[side] != (declared == "n") {
				t.Errorf("%s: that rows of file %d share a partner is %t", cardinality, side, repeated[side])
			}
		}
		var doubtful, bias, far float64
		for pair := range linkage.Pairs() {
			p := pair.Probability
			miss := times[[2]string{pair.A.ID, pair.B.ID}]/draws - p
			if p < 0.95 {
				doubtful, bias = doubtful+1, bias+miss
			}
			if math.Abs(miss) > 4*math.Sqrt(p*(1-p)/draws)+0.02 {
				far++
			}
		}
		t.Logf("%s: %v doubtful links are drawn %+.4f more often than probable, and %v links are far off",
			cardinality, doubtful, bias/doubtful, far)
		// In a ring of rivals it is the probabilities that are approximate.
		if doubtful < 100 || math.Abs(bias/doubtful) > 0.01 || far > 0.01*float64(linkage.Summary.Links) {
			t.Fail()
		}
	}
}

// estimate is the logarithm of a risk ratio, and its variance.
type estimate struct{ value, variance float64 }

func (e estimate) covers(truth float64) bool {
	return math.Abs(e.value-math.Log(truth)) < 1.96*math.Sqrt(e.variance)
}

// pool applies Rubin's rules.
func pool(estimates []estimate) (pooled estimate) {
	n := float64(len(estimates))
	for _, e := range estimates {
		pooled.value, pooled.variance = pooled.value+e.value/n, pooled.variance+e.variance/n
	}
	for _, e := range estimates {
		pooled.variance += (1 + 1/n) * (e.value - pooled.value) * (e.value - pooled.value) / (n - 1)
	}
	return pooled
}

// riskRatio compares the exposed people of a cohort with the rest, given who is linked to a death.
func riskRatio(exposed []int, linked []bool) estimate {
	var people, deaths [2]float64
	for person, group := range exposed {
		if people[group]++; linked[person] {
			deaths[group]++
		}
	}
	ratio := deaths[1] / people[1] / (deaths[0] / people[0])
	return estimate{math.Log(ratio), 1/deaths[1] - 1/people[1] + 1/deaths[0] - 1/people[0]}
}

// linkDeaths links a cohort, of whom 30% died, to a register of deaths. It returns who
// died, and who is linked to a death by the plain links and then by each draw.
func linkDeaths(t *testing.T, seed uint64, draws int) (died []bool, linked [][]bool) {
	files := doubtfulFiles(invent.Plan{Seed: seed, People: 2000, Overlap: 0.3, Noise: 3})
	dead, places := map[string]bool{}, map[string]int{}
	for _, id := range files[1].IDs() {
		dead[invent.PersonOf(id)] = true
	}
	for place, id := range files[0].IDs() {
		places[id], died = place, append(died, dead[invent.PersonOf(id)])
	}
	for range 1 + draws {
		linked = append(linked, make([]bool, len(died)))
	}
	linkage := link(t, "a", "b", files.Options(bloomlink.Options{Draws: draws, Cardinality: "1:1"}))
	for pair := range linkage.Pairs() {
		linked[0][places[pair.A.ID]] = true
	}
	for draw, pair := range linkage.Draws() {
		linked[draw][places[pair.A.ID]] = true
	}
	return died, linked
}

// Half of a cohort is exposed, which raises the risk of death from 20% to 40%. The linkage does
// not see the exposure, so one linkage serves many studies, each of which draws that anew.
func TestPooledIntervalCoversTheRiskRatio(t *testing.T) {
	const linkages, studies, draws, truth = 5, 200, 20, 2
	exposureGiven := map[bool]float64{true: 0.4 / (0.4 + 0.2), false: 0.6 / (0.6 + 0.8)}
	var coverage, ratios [2]float64
	for seed := range uint64(linkages) {
		died, linked := linkDeaths(t, seed, draws)
		random := rand.New(rand.NewPCG(seed, 1))
		for range studies {
			exposed := make([]int, len(died))
			for person, dead := range died {
				if random.Float64() < exposureGiven[dead] {
					exposed[person] = 1
				}
			}
			var estimates []estimate
			for _, deaths := range linked {
				estimates = append(estimates, riskRatio(exposed, deaths))
			}
			for method, e := range []estimate{estimates[0], pool(estimates[1:])} {
				if ratios[method] += math.Exp(e.value) / (linkages * studies); e.covers(truth) {
					coverage[method] += 1.0 / (linkages * studies)
				}
			}
		}
	}
	t.Logf("the plain links give %.3f and cover %.3f; the pooled draws give %.3f and cover %.3f",
		ratios[0], coverage[0], ratios[1], coverage[1])
	if coverage[1] < 0.9 {
		t.Fail()
	}
}
