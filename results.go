package bloomlink

import (
	"iter"
	"math"
	"runtime"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/record/rows"
)

// Row is a row of an input file.
type Row struct {
	// ID is the row's id, or its number from 1 if the file has no id column.
	ID string
	// Kept holds the cells of the columns in [FileSummary.Kept].
	Kept []string
}

// Pair is two rows that are one person.
type Pair struct {
	A, B Row
	// Probability is how likely the link is to be true, with relatives and rival candidates allowed for.
	Probability float64
	// Weight is the evidence in bits: the base-2 logarithm of how much likelier
	// the two rows are for one person than for strangers.
	Weight float64
	// Score takes the place of Probability and Weight under [CIDACS].
	Score float64
	// Stage is "exact" if every field is the same, "semi-exact" if all but one are, or else "fuzzy".
	Stage string
	// Linked is false only for a candidate that [Options.Candidates] asked for.
	Linked bool
}

// Pairs yields the links, in the order of A's rows.
func (l *Linkage) Pairs() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		defer runtime.KeepAlive(l) // it may lie in files that go with it
		for _, link := range l.links {
			a, b := newRow(l.sets[0], link.rows[0], &l.Summary.Files[0]), newRow(l.sets[1], link.rows[1], &l.Summary.Files[1])
			pair := Pair{A: a, B: b, Stage: link.stage.String(), Linked: link.linked}
			if l.Summary.Method == CIDACS {
				pair.Score = float64(link.probability)
			} else {
				pair.Probability, pair.Weight = float64(link.probability), math.Round(100*float64(link.weight))/100
			}
			if !yield(pair) {
				return
			}
		}
	}
}

// Member is a row and the person that it belongs to.
type Member struct {
	Row
	// Cluster is the least id among the person's rows.
	Cluster string
	// Probability is how likely the row is to be rightly placed: with the rest of its cluster, or alone if it is alone.
	Probability float64
}

// Members yields every row, in the order of the file.
func (c *Clusters) Members() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		defer runtime.KeepAlive(c)
		set := c.clustering.Set
		for row, placing := range c.placings {
			if !yield(Member{newRow(set, uint32(row), &c.Summary.Files[0]), idOf(set.Label(placing.namer)), float64(placing.probability)}) {
				return
			}
		}
	}
}

func newRow(set *rows.Set, row uint32, file *FileSummary) Row {
	label, number := set.Label(row)
	r := Row{ID: idOf(label, number)}
	for cell := range label.Kept(len(file.Kept)) {
		r.Kept = append(r.Kept, string(cell))
	}
	return r
}

func idOf(label rows.Label, number int) string { return string(appendID(nil, label, number)) }

func appendID(dst []byte, label rows.Label, number int) []byte {
	if id := label.ID(); len(id) > 0 {
		return append(dst, id...)
	}
	return strconv.AppendInt(dst, int64(number+1), 10)
}
