package compare

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Coded columns depend on each other value by value: nearly every pensioner is old, and few
// teachers left school early. So they are joined in a Chow–Liu tree, the tree with the most
// mutual information along its edges, and u is the chance of a value given its parent's value.

// allowForParentValue sets the u of an agreement from the values of the parent. Where those differ
// it takes the mean of the two chances, so that the one that explains the agreement is not overlooked.
func (f *Feature) allowForParentValue(outcome *Outcome, parent *Feature, level Level, x, y clean.Record) {
	inX, inY := parent.code(x), parent.code(y)
	if outcome.Level == Missing || inX == 0 || inY == 0 {
		return
	}
	switch {
	case parent.Aspect == Year || level == Missing: // a wrong year or a new code list is no reason for a wrong code
	case inX == inY:
		outcome.Context = ParentAgrees
	default:
		outcome.Context = ParentDiffers
	}
	if outcome.Level == Exact {
		value, overall := f.code(x), outcome.U
		outcome.U = (f.GivenParent.Given(inX, value, overall) + f.GivenParent.Given(inY, value, overall)) / 2
	}
}

// code returns the value of a feature of the tree, or zero for a missing one.
func (f *Feature) code(record clean.Record) uint64 {
	value := record.Field(f.Field)
	switch {
	case len(value) == 0:
		return 0
	case f.Aspect == Year:
		return uint64(clean.Date(value[0]).Year())
	}
	return clean.Hash(value)
}

// treeRecords bounds the records of each file that the tree is learned from, and treeNodes its features.
const treeRecords, treeNodes = 15_000, 24

// codedFeatures lists the features that may join the tree. The year of birth, if any, is
// first, since only a root may have near misses. A code that an address or the like implies keeps that parent.
func (r *Rules) codedFeatures() (nodes []int) {
	coded := func(f *Feature) bool { return f.Aspect == Year || f.Kind.Spec().Comparator == kind.Equality }
	for i := range r.Features {
		switch f := &r.Features[i]; {
		case f.Aspect == Year:
			nodes = slices.Insert(nodes, 0, i)
		case coded(f) && (f.Parent < 0 || coded(&r.Features[f.Parent])):
			nodes = append(nodes, i)
		}
	}
	return nodes[:min(len(nodes), treeNodes)]
}

// learnTree gives the coded features their parents, by Prim's algorithm.
func (r *Rules) learnTree(pool parallel.Pool, files [][]clean.Record) error {
	nodes := r.codedFeatures()
	category := func(i int) bool { return r.Features[i].Kind == kind.Category }
	if !slices.ContainsFunc(nodes, category) || !mechanism.Tree.On() {
		return nil
	}
	columns := make([][]uint64, len(nodes))
	for n, i := range nodes {
		for _, records := range files {
			for _, record := range records[:min(len(records), treeRecords)] {
				columns[n] = append(columns[n], r.Features[i].code(record))
			}
		}
	}
	count := func(parent, child int) *frequency.Joint {
		joint := frequency.NewJoint()
		for row, condition := range columns[parent] {
			joint.Add(condition, columns[child][row])
		}
		return joint
	}
	information := make([][treeNodes]float64, len(nodes))
	err := pool.Each(len(nodes), func(_, a int) {
		for b := range a {
			shared := count(a, b).Information()
			information[a][b], information[b][a] = shared, shared
		}
	})
	// A weaker edge would change u by a few percent, which is not worth a look-up.
	const leastInformation = 0.01
	joined := []int{0}
	for len(joined) < len(nodes) {
		parent, child := -1, -1
		for b := range nodes {
			for _, a := range joined {
				if !slices.Contains(joined, b) && (child < 0 || information[a][b] > information[parent][child]) {
					parent, child = a, b
				}
			}
		}
		joined = append(joined, child)
		if f := &r.Features[nodes[child]]; information[parent][child] >= leastInformation {
			f.Parent, f.GivenParent = nodes[parent], count(parent, child).Conditional()
		}
	}
	// A feature that is a root or a parent now must not lean on its own descendants as well.
	for _, i := range nodes {
		if f := &r.Features[i]; f.Parent >= 0 && f.GivenParent == nil && r.descends(f.Parent, i) {
			f.Parent = -1
		}
	}
	return err
}

// descends reports whether a chain of parents leads from a feature to an ancestor.
func (r *Rules) descends(feature, ancestor int) bool {
	for steps := 0; feature >= 0 && feature != ancestor && steps < len(r.Features); steps++ {
		feature = r.Features[feature].Parent
	}
	return feature == ancestor
}
