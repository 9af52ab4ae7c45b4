package resolve

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Side is one file of a linkage.
type Side struct {
	*People
	// Population is the number of usable rows in the whole file.
	Population int
	// Repeats says whether a person may have several rows there.
	Repeats Repeats
}

// Repeats says whether a file has several rows for one person.
type Repeats uint8

// The answers.
const (
	RepeatsUnknown Repeats = iota
	RepeatsNone
	RepeatsSome
)

// NewSide returns a side in which each record is still a person.
func NewSide(set *rows.Set, population int, repeats Repeats) *Side {
	return &Side{NewPeople(set), population, repeats}
}

// rival is a record that claims the same row of the other file as a better one.
type rival struct {
	anchor, best, record uint32
	evidence             float64
	// paired is true if the record has a much better partner of its own, as a twin with a like name would.
	paired bool
}

// leastRepeatRate is the rate of repeats for each linked person above which a
// file is taken to have them. Namesake twins alone stay well below it.
const leastRepeatRate = 0.0005

// commonRepeatRate is the rate at which repeats are a likelier explanation than twins.
const commonRepeatRate = 0.1

// GroupRepeats finds the rows of each side that are one person. Only rows that
// claim the same row of the other file matter, so only they are compared. An
// edge's X is a record of the first side.
func GroupRepeats(judge *model.Judge, sides [2]*Side, edges []model.Edge) {
	for s, side := range sides {
		if judge.Coded && side.Repeats != RepeatsSome {
			continue // rows of codes agree by chance too often to be taken for repeats
		}
		rivals, linked, copies := findRivals(judge, sides, s, edges)
		// The rate of repeats and the rivals that are repeats follow from each other.
		rate, population := commonRepeatRate, float64(side.Population+model.LeastPopulation)
		for range 20 {
			repeats := float64(copies)
			for _, r := range rivals {
				if !r.paired {
					repeats += probability(rate / population * r.evidence)
				}
			}
			if rate = (repeats + 0.01) / float64(linked+1); side.Repeats == RepeatsSome {
				rate = max(rate, commonRepeatRate)
			}
		}
		slices.SortStableFunc(rivals, func(x, y rival) int { return cmp.Compare(y.evidence, x.evidence) })
		var xs, ys []model.Witness
		for _, r := range rivals {
			x, y := side.Of(r.best), side.Of(r.record)
			if x == y || r.paired && rate < commonRepeatRate || rate/population*r.evidence < 1 {
				continue
			}
			if side.size[x]+side.size[y] > 2 {
				xs, ys = side.witnesses(append(xs[:0], sides[1-s].bystander(r.anchor)), r.best), side.witnesses(ys[:0], r.record)
				r.evidence = judge.Groups(xs, ys)
			}
			if rate/population*r.evidence >= 1 {
				side.join(x, y)
			}
		}
		if side.Repeats == RepeatsUnknown && rate*float64(linked+1) >= max(0.5, leastRepeatRate*float64(linked)) {
			side.Repeats = RepeatsSome
		}
	}
}

// findRivals also counts the other side's records that have a likely partner, and the extra copies of those partners.
func findRivals(judge *model.Judge, sides [2]*Side, s int, edges []model.Edge) (rivals []rival, linked, copies int) {
	side, other := sides[s], sides[1-s]
	likely := float32(max(side.Population, other.Population) + model.LeastPopulation)
	type claim struct {
		record uint32
		net    float32
	}
	best := memory.Make[claim](side.Set.Space, other.Set.Len())
	ownBest := memory.Make[float32](side.Set.Space, side.Set.Len())
	for _, edge := range edges {
		own, anchor := ends(edge)[s], ends(edge)[1-s]
		if ownBest[own] = max(ownBest[own], edge.Net); edge.Net > best[anchor].net {
			best[anchor].record, best[anchor].net = own, edge.Net
		}
	}
	counted := memory.Make[bool](side.Set.Space, side.Set.Len())
	for _, b := range best {
		if b.net >= likely && !counted[b.record] {
			linked, counted[b.record] = linked+1, true
			if side.Set.Copied(b.record) && informative(judge, side.Set.Record(b.record), side.Population) {
				copies += min(len(side.Set.Rows(b.record))-1, 10)
			}
		}
	}
	for _, edge := range edges {
		own, anchor := ends(edge)[s], ends(edge)[1-s]
		if b := best[anchor]; own != b.record && b.net >= likely && edge.Net >= likely/20 {
			evidence := judge.Groups([]model.Witness{other.bystander(anchor), side.witness(b.record)}, []model.Witness{side.witness(own)})
			rivals = append(rivals, rival{anchor, b.record, own, evidence, ownBest[own] > 4*edge.Net})
		}
	}
	return rivals, linked, copies
}

// Representative reports whether an edge joins the records that two people go
// by. Training on those alone keeps repeats from competing with each other.
func Representative(sides [2]*Side, edge model.Edge) bool {
	return sides[0].Of(edge.X) == edge.X && sides[1].Of(edge.Y) == edge.Y
}
