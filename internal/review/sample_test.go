package review

import (
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/bloomlink/bloomlink/internal/linkfile"
)

func listed(all []linkfile.Link) links {
	return func(each func(linkfile.Link)) error {
		for _, c := range all {
			each(c)
		}
		return nil
	}
}

func idsOf(i int) [2][]byte { return [2][]byte{[]byte(strconv.Itoa(i)), []byte("b")} }

func TestStratified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []linkfile.Link
		for i, score := range rapid.SliceOfN(rapid.Float64Range(0, 1), 1, 200).Draw(t, "scores") {
			all = append(all, linkfile.Link{IDs: idsOf(i), Score: score, Linked: rapid.Bool().Draw(t, "linked")})
		}
		n := rapid.IntRange(1, len(all)).Draw(t, "n")
		small, _ := stratified(listed(all), n)
		whole, _ := stratified(listed(rapid.Permutation(all).Draw(t, "shuffled")), len(all))
		if !reflect.DeepEqual(small.Cases, whole.Cases[:n]) {
			t.Fatal("a larger sample of shuffled lines starts with other pairs")
		}
		sizes := map[Stratum]int{}
		for i, pair := range whole.Cases {
			at, _ := strconv.Atoi(pair.Rows[0].ID)
			sizes[pair.Stratum]++
			if pair.Stratum.Linked != all[at].Linked || i < len(whole.Strata) && pair.Stratum != whole.Strata[i] {
				t.Fatalf("pair %d, %v, is in %v", i, all[at], pair.Stratum)
			}
		}
		for stratum, size := range sizes {
			if stratum.Size != size {
				t.Fatalf("%v has %d pairs", stratum, size)
			}
		}
	})
}

func TestDoubtfulPairsAreNearestTheCutoff(t *testing.T) {
	var all []linkfile.Link
	for i, score := range []float64{0.99, 0.3, 0.01, 0.55, 1, 0.9, 0} {
		all = append(all, linkfile.Link{IDs: idsOf(i), Score: score})
	}
	sample, _ := nearest(listed(all), 3, 0.5)
	hasID := func(pair Case, id string) bool { return pair.Rows[0].ID == id }
	if !slices.EqualFunc(sample.Cases, []string{"3", "1", "5"}, hasID) {
		t.Errorf("got %v", sample.Cases)
	}
}
