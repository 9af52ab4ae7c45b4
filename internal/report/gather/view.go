package gather

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/report"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// view lets a report treat links and clusters alike.
type view interface {
	// tally fills in the reasons, the cut-offs and the sizes.
	tally(*report.Linkage)
	// isLinked is about the rows of a source's Set.
	isLinked(source int) func(row uint32) bool
	// sampleLinks yields the held and the probing record of about sampledLinks links.
	sampleLinks(yield func(model.Edge) bool)
}

const (
	// leastReported is the probability below which a candidate is left out of a report, as it is of a summary.
	leastReported = 1e-4
	sampledLinks  = 20_000
)

func newView(space *memory.Space, r *engine.Result) view {
	if r.People != nil {
		return newClusterView(space, r)
	}
	return newLinkView(space, r)
}

// firstRecords returns how many held records, from the first, have about
// sampledLinks of the links. Their order is as good as random.
func firstRecords(records, links int) uint32 {
	return uint32(math.Ceil(float64(records) * min(sampledLinks/float64(max(links, 1)), 1)))
}

// countSizes counts each size but zero.
func countSizes(counts map[int]int, sizes []uint32) {
	ones := 0 // nearly all, so they bypass the map
	for _, size := range sizes {
		if size > 1 {
			counts[int(size)]++
		} else {
			ones += int(size)
		}
	}
	if ones > 0 {
		counts[1] = ones
	}
}

type linkView struct {
	*engine.Result
	// partners counts the links of each row of each source.
	partners [][]uint32
}

func newLinkView(space *memory.Space, r *engine.Result) linkView {
	v := linkView{Result: r}
	for i, s := range r.Sources {
		counts := memory.Make[uint32](space, s.Set.RowCount())
		for _, link := range r.Links {
			if link.Linked {
				counts[link.Rows[i]]++
			}
		}
		v.partners = append(v.partners, counts)
	}
	return v
}

func (v linkView) tally(figures *report.Linkage) {
	figures.Stages = make([]int, compare.StageFuzzy+1)
	for _, link := range v.Links {
		if link.Linked {
			figures.Stages[link.Stage]++
		}
	}
	for i, s := range v.Sources {
		figures.Files[i].Reasons = linkReasons(v.Result, s)
	}
	if v.Scored() { // every score is shown, and links are one to one
		v.EachCandidate(0, figures.Cutoffs.Add)
		return
	}
	v.EachCandidate(leastReported, figures.Cutoffs.Add)
	for i, counts := range v.partners {
		countSizes(figures.Files[i].Sizes, counts)
	}
}

func (v linkView) isLinked(source int) func(row uint32) bool {
	return func(row uint32) bool { return v.partners[source][row] > 0 }
}

func (v linkView) sampleLinks(yield func(model.Edge) bool) {
	c := v.Candidates
	first := firstRecords(c.Held.Set.Len(), v.Linked)
	for _, link := range v.Links {
		edge := c.EdgeOf([2]uint32{link.Rows[c.Held.Index], link.Rows[c.Probing.Index]})
		if edge.Stage = link.Stage; link.Linked && edge.X < first && !yield(edge) {
			return
		}
	}
}

type clusterView struct {
	*engine.Result
	// sizes has the size of each cluster, at the row that leads it.
	sizes []uint32
	pairs int
}

func newClusterView(space *memory.Space, r *engine.Result) clusterView {
	v := clusterView{Result: r, sizes: memory.Make[uint32](space, len(r.Placings))}
	for _, placing := range r.Placings {
		v.pairs += int(v.sizes[placing.Leader])
		v.sizes[placing.Leader]++
	}
	return v
}

func (v clusterView) tally(figures *report.Linkage) {
	figures.Links = v.pairs
	for i, s := range v.Sources {
		figures.Files[i].Reasons = clusterReasons(s)
	}
	linked := v.isLinked(0)
	for row, placing := range v.Placings {
		if p := float64(placing.Probability); linked(uint32(row)) {
			figures.Cutoffs.Add(p, 1, false)
		} else if 1-p > leastReported {
			figures.Cutoffs.Add(1-p, 1, 1-p >= v.Threshold)
		}
	}
	countSizes(figures.Files[0].Sizes, v.sizes)
}

func (v clusterView) isLinked(int) func(row uint32) bool {
	return func(row uint32) bool { return v.sizes[v.Placings[row].Leader] > 1 }
}

// sampleLinks pairs a row with only a few later ones of its cluster, so that a huge cluster costs little.
func (v clusterView) sampleLinks(yield func(model.Edge) bool) {
	const mostPartners = 16
	set, linked := v.Sources[0].Set, v.isLinked(0)
	rows := 0
	for _, s := range v.Sources {
		rows += s.Linked
	}
	for x := range firstRecords(set.Len(), rows) {
		if !linked(set.Rows(x)[0]) {
			continue
		}
		seen := 0
		for y := range v.People.Records(x) {
			pairs := len(set.Rows(x)) * len(set.Rows(y))
			if y == x {
				pairs = (pairs - len(set.Rows(x))) / 2
			}
			for i := 0; y >= x && i < min(pairs, mostPartners); i++ {
				if !yield(model.Edge{X: x, Y: y}) {
					return
				}
			}
			if seen++; seen > mostPartners {
				break
			}
		}
	}
}
