package evaluate

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/resolve"
)

// ByPerson is the measures of a clustering that count people and rows, so that one large cluster cannot rule them.
type ByPerson struct {
	// People counts the true people among the Rows.
	Rows, People, Clusters int
	// Merged counts the clusters with rows of several people, and Split the people with rows in several clusters.
	Merged, Split int
	// Precision and Recall are B-cubed: the mean, over rows, of the share of its cluster
	// that is the row's person, and of the share of its person that is in its cluster.
	Precision, Recall, F1 Estimate
}

// tangle sums up some clusters and the people who have just the same rows. An error touches all the pairs of a
// tangle and no others, so it is tangles, and not pairs or rows, that intervals may take to be independent.
type tangle struct {
	rows float64
	// pairs are within clusters, truePairs within people, and rightPairs within both.
	pairs, truePairs, rightPairs float64
	// precision and recall are sums over rows.
	precision, recall float64
	// single counts the people with one row, and leftAlone those of them who have a cluster to themselves.
	single, leftAlone float64
}

// measureClusters compares each row's cluster with its person. Both are numbers below that of the rows.
func measureClusters(clusterOf, personOf []int32) *Result {
	rows := len(clusterOf)
	clusterSizes, personSizes := make([]int32, rows), make([]int32, rows)
	overlaps, forest := make([]uint64, rows), resolve.NewForest(nil, 2*rows)
	for row, cluster := range clusterOf {
		clusterSizes[cluster]++
		personSizes[personOf[row]]++
		overlaps[row] = uint64(cluster)<<32 | uint64(personOf[row])
		forest.Unite(uint32(cluster), uint32(rows)+uint32(personOf[row]))
	}
	slices.Sort(overlaps)

	by, wrong, tangles := &ByPerson{Rows: rows}, map[uint32]*tangle{}, new(tangles)
	var order []*tangle
	seenCluster, seenPerson := make([]bool, rows), make([]bool, rows)
	for len(overlaps) > 0 {
		cluster, person, shared := uint32(overlaps[0]>>32), uint32(overlaps[0]), 1
		for shared < len(overlaps) && overlaps[shared] == overlaps[0] {
			shared++
		}
		overlaps = overlaps[shared:]
		merged, split := shared < int(clusterSizes[cluster]), shared < int(personSizes[person])
		by.count(!seenCluster[cluster], merged, !seenPerson[person], split)
		seenCluster[cluster], seenPerson[person] = true, true
		sizes := overlap{float64(shared), float64(clusterSizes[cluster]), float64(personSizes[person])}
		if !merged && !split {
			tangles.add(sizes.addTo(tangle{}))
			continue
		}
		root := forest.Of(cluster)
		if wrong[root] == nil {
			wrong[root] = new(tangle)
			order = append(order, wrong[root])
		}
		*wrong[root] = sizes.addTo(*wrong[root])
	}
	for _, t := range order {
		tangles.add(*t)
	}
	return tangles.result(by)
}

// count counts a cluster and a person, each if it is new.
func (b *ByPerson) count(newCluster, merged, newPerson, split bool) {
	if newCluster {
		if b.Clusters++; merged {
			b.Merged++
		}
	}
	if newPerson {
		if b.People++; split {
			b.Split++
		}
	}
}

// overlap is how many rows a cluster and a person share, and how many each has.
type overlap struct{ shared, cluster, person float64 }

func (o overlap) addTo(t tangle) tangle {
	t.rows += o.shared
	t.pairs += o.shared * (o.cluster - 1) / 2
	t.truePairs += o.shared * (o.person - 1) / 2
	t.rightPairs += o.shared * (o.shared - 1) / 2
	t.precision += o.shared * o.shared / o.cluster
	t.recall += o.shared * o.shared / o.person
	if o.person == 1 {
		if t.single++; o.cluster == 1 {
			t.leftAlone++
		}
	}
	return t
}

// tangles holds each kind of tangle once, in the order that they came, with their numbers.
type tangles struct {
	kinds  []tangle
	counts map[tangle]float64
}

func (s *tangles) add(t tangle) {
	if s.counts == nil {
		s.counts = map[tangle]float64{}
	}
	if s.counts[t]++; s.counts[t] == 1 {
		s.kinds = append(s.kinds, t)
	}
}

func (s *tangles) sum(of func(tangle) float64) (sum float64) {
	for _, t := range s.kinds {
		sum += float64(s.counts[t] * of(t))
	}
	return sum
}

// share estimates the ratio of two sums, with the linearised variance of a sample of tangles.
func (s *tangles) share(part, whole func(tangle) float64) Estimate {
	total := s.sum(whole)
	share := s.sum(part) / total
	variance := s.sum(func(t tangle) float64 {
		residual := (part(t) - float64(share*whole(t))) / total
		return residual * residual
	})
	trials := s.sum(func(t tangle) float64 { return math.Ceil(min(whole(t), 1)) })
	// The variance is zero if there are no errors. It is too low if by luck they all fell in small tangles.
	if variance > 1e-18 {
		trials = min(share*(1-share)/variance, total)
	}
	return wilson(share, trials)
}

func (s *tangles) result(by *ByPerson) *Result {
	rows, right := func(t tangle) float64 { return t.rows }, func(t tangle) float64 { return t.rightPairs }
	pairs, truePairs := func(t tangle) float64 { return t.pairs }, func(t tangle) float64 { return t.truePairs }
	single, leftAlone := func(t tangle) float64 { return t.single }, func(t tangle) float64 { return t.leftAlone }

	r := &Result{ByPerson: by}
	r.TrueLinks, r.TrueNonLinks = s.sum(right), s.sum(leftAlone)
	r.FalseLinks, r.Missed = s.sum(pairs)-r.TrueLinks, s.sum(truePairs)-r.TrueLinks
	r.FalseRows = s.sum(single) - r.TrueNonLinks
	r.Estimates = [measures]Estimate{
		Sensitivity: s.share(right, truePairs),
		Specificity: s.share(leftAlone, single),
		PPV:         s.share(right, pairs),
		F1:          s.share(right, func(t tangle) float64 { return (t.pairs + t.truePairs) / 2 }),
		AUC:         withoutInterval(math.NaN()),
	}
	by.Precision = s.share(func(t tangle) float64 { return t.precision }, rows)
	by.Recall = s.share(func(t tangle) float64 { return t.recall }, rows)
	// The harmonic mean of the two is the sum of its slopes times each, which makes it one more share of the rows.
	precision, recall := by.Precision.Value, by.Recall.Value
	slope := func(other float64) float64 { return 2 * other * other / ((precision + recall) * (precision + recall)) }
	by.F1 = s.share(func(t tangle) float64 {
		return float64(slope(recall)*t.precision) + float64(slope(precision)*t.recall)
	}, rows)
	return r
}
