package evaluate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/resolve"
)

// judged is the rows that some labels name, numbered from 0, and what the labels say of them.
type judged struct {
	// clusterOf has the cluster of each.
	clusterOf []int32
	// people joins the rows that match, and cases those that any labels connect.
	people, cases *resolve.People
	// apart lists, for each row, those that are labelled as someone else.
	apart map[uint32][]uint32
}

// AgainstLabels measures the clusters against the decisions of a review.
//
// Rows are compared only with those that labels connect them to. Among those, matches
// chain into people, and rows of one cluster stay one person unless a label parts them.
func (c *Clustering) AgainstLabels(ctx context.Context, path string) (*Result, error) {
	all, err := linkfile.ReadLabels(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := c.files.CheckLabels(ctx, all); err != nil {
		return nil, err
	}
	sure := slices.DeleteFunc(slices.Clone(all), func(l linkfile.Label) bool { return l.Decision == linkfile.Unsure })
	j, skipped, err := c.judge(sure)
	if err != nil {
		return nil, err
	}
	if skipped == len(sure) {
		return nil, fmt.Errorf("%s: no pair of rows of %s is labelled match or not; judge some with review",
			path, c.path)
	}
	r := measureClusters(j.complete())
	r.Basis, r.TrueNonLinks, r.Estimates[Specificity].Value = BasisLabels, math.NaN(), math.NaN()
	for m := range r.Estimates {
		r.Estimates[m] = withoutInterval(r.Estimates[m].Value)
	}
	for _, e := range []*Estimate{&r.ByPerson.Precision, &r.ByPerson.Recall, &r.ByPerson.F1} {
		*e = withoutInterval(e.Value)
	}
	r.note("The measures describe the labelled rows only, not all the clusters, and have no intervals. " +
		"Labels cannot see rows of a person that the review never showed, so sensitivity, recall and F1 " +
		"are likely to be overstated.")
	if len(sure) < len(all) {
		r.note("Pairs labelled unsure were left out.")
	}
	if skipped > 0 {
		r.note("Some labels name rows that are not among these. They were left out.")
	}
	return r, nil
}

// judge finds the rows of some labels, and counts the labels that name an absent one.
func (c *Clustering) judge(labels []linkfile.Label) (j *judged, skipped int, err error) {
	most := 2 * len(labels)
	j = &judged{people: resolve.NewForest(nil, most), cases: resolve.NewForest(nil, most), apart: map[uint32][]uint32{}}
	numbers, pairs := map[int32]uint32{}, make([]*[2]uint32, len(labels))
	for i, label := range labels {
		var rows [2]int32
		for end := range rows {
			if rows[end], err = c.find([]byte(label.Sources[end]), []byte(label.IDs[end]), label.Line); err != nil {
				return nil, 0, err
			}
		}
		if slices.Contains(rows[:], absent) {
			skipped++
			continue
		}
		for _, row := range rows {
			if _, seen := numbers[row]; !seen {
				numbers[row], j.clusterOf = uint32(len(j.clusterOf)), append(j.clusterOf, c.clusterOf[row])
			}
		}
		x, y := numbers[rows[0]], numbers[rows[1]]
		if j.cases.Unite(x, y); label.Decision == linkfile.Match {
			j.people.Unite(x, y)
		} else {
			j.apart[x], j.apart[y], pairs[i] = append(j.apart[x], y), append(j.apart[y], x), &[2]uint32{x, y}
		}
	}
	for i, pair := range pairs {
		if pair != nil && j.people.Of(pair[0]) == j.people.Of(pair[1]) {
			return nil, 0, fmt.Errorf("%s: says that two rows are different people, but other labels make them one; "+
				"correct one of the decisions", labels[i].Line)
		}
	}
	return j, skipped, nil
}

// complete returns the cluster and the person of each row, with each cluster cut up by case.
func (j *judged) complete() (clusterOf, personOf []int32) {
	type part struct {
		of      uint32
		cluster int32
	}
	// leaders has a row of each person in a part. The first one names the part.
	leaders := map[part][]uint32{}
	for number, cluster := range j.clusterOf {
		row := uint32(number)
		in := part{j.cases.Of(row), cluster}
		at := slices.IndexFunc(leaders[in], func(leader uint32) bool { return !j.parted(row, leader) })
		if at >= 0 {
			j.people.Unite(row, leaders[in][at])
		} else {
			leaders[in] = append(leaders[in], row)
		}
		clusterOf = append(clusterOf, int32(leaders[in][0]))
	}
	for row := range clusterOf {
		personOf = append(personOf, int32(j.people.Of(uint32(row))))
	}
	return clusterOf, personOf
}

// parted reports whether a label says that the people of two rows are different.
func (j *judged) parted(x, y uint32) bool {
	if x, y = j.people.Of(x), j.people.Of(y); x == y {
		return false
	}
	for row := range j.people.Records(x) {
		if slices.ContainsFunc(j.apart[row], func(other uint32) bool { return j.people.Of(other) == y }) {
			return true
		}
	}
	return false
}
