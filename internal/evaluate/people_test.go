package evaluate

import (
	"math"
	"math/rand/v2"
	"testing"
)

// noisyClusters gives people of skewed sizes, and clusters in which some are cut in two or joined to the one before.
func noisyClusters(random *rand.Rand, people int) (clusterOf, personOf []int32) {
	for range people {
		person, size := int32(len(personOf)), 1+int(1.5*random.ExpFloat64())
		cluster, cut := person, size
		if person > 0 && random.Float64() < 0.05 {
			cluster = clusterOf[person-1]
		}
		if random.Float64() < 0.1 {
			cut = 1 + random.IntN(size)
		}
		for i := range size {
			if i == cut {
				cluster = person + int32(i)
			}
			clusterOf, personOf = append(clusterOf, cluster), append(personOf, person)
		}
	}
	return clusterOf, personOf
}

func TestMeasuresOfClustersFollowTheirDefinitions(t *testing.T) {
	for seed := range uint64(30) {
		clusterOf, personOf := noisyClusters(rand.New(rand.NewPCG(seed, 1)), 60)
		var right, wrong, missed, precision, recall float64
		merged, split, rows := map[int32]bool{}, map[int32]bool{}, float64(len(clusterOf))
		for x := range clusterOf {
			with := map[[2]bool]float64{}
			for y := range clusterOf {
				with[[2]bool{clusterOf[x] == clusterOf[y], personOf[x] == personOf[y]}]++
			}
			both, strangers, strays := with[[2]bool{true, true}], with[[2]bool{true, false}], with[[2]bool{false, true}]
			right, wrong, missed = right+(both-1)/2, wrong+strangers/2, missed+strays/2
			precision, recall = precision+both/(both+strangers)/rows, recall+both/(both+strays)/rows
			if strangers > 0 {
				merged[clusterOf[x]] = true
			}
			if strays > 0 {
				split[personOf[x]] = true
			}
		}
		r := measureClusters(clusterOf, personOf)
		by := r.ByPerson
		for name, pair := range map[string][2]float64{
			"true links": {r.TrueLinks, right}, "false links": {r.FalseLinks, wrong}, "missed": {r.Missed, missed},
			"F1": {r.Estimates[F1].Value, r.F1()}, "people": {float64(by.People), 60},
			"merged": {float64(by.Merged), float64(len(merged))}, "split": {float64(by.Split), float64(len(split))},
			"precision": {by.Precision.Value, precision}, "recall": {by.Recall.Value, recall},
			"B-cubed F1": {by.F1.Value, 2 * precision * recall / (precision + recall)},
		} {
			if !(math.Abs(pair[0]-pair[1]) < 1e-9) {
				t.Errorf("seed %d: %s is %v, want %v", seed, name, pair[0], pair[1])
			}
		}
	}
}

func TestIntervalsOfClustersCover(t *testing.T) {
	const files = 400
	estimates := func(seed uint64, people int) map[string]Estimate {
		r := measureClusters(noisyClusters(rand.New(rand.NewPCG(seed, 2)), people))
		return map[string]Estimate{
			"sensitivity": r.Estimates[Sensitivity], "specificity": r.Estimates[Specificity], "PPV": r.Estimates[PPV],
			"F1": r.Estimates[F1], "precision": r.ByPerson.Precision, "recall": r.ByPerson.Recall,
			"B-cubed": r.ByPerson.F1,
		}
	}
	truth, covered := estimates(files, 300_000), map[string]float64{}
	for seed := range uint64(files) {
		for name, e := range estimates(seed, 1000) {
			if e.Low <= truth[name].Value && truth[name].Value <= e.High {
				covered[name]++
			}
		}
	}
	t.Log(covered)
	for name := range truth {
		if share := covered[name] / files; share < 0.9 || share > 0.99 {
			t.Errorf("the intervals of %s cover %.3f", name, share)
		}
	}
}
