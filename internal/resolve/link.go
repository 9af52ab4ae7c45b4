package resolve

import (
	"github.com/bloomlink/bloomlink/internal/model"
)

// Fate is what became of a row.
type Fate uint8

// The fates.
const (
	NoCandidate Fate = iota
	BelowThreshold
	Ambiguous
	Repeat // of a linked row, in a file that may have one row for each person
	Linked
)

// Linkage is the outcome of linking two sides.
type Linkage struct {
	Sides [2]*Side
	// Threshold is the one that was applied.
	Threshold float64
	// FalseLinks and MissedLinks are the numbers that the probabilities expect.
	FalseLinks, MissedLinks float64

	// people has an edge for each pair of people, and records their best pair of records.
	people, records []model.Edge
	probabilities   []float32
	linked          []bool
	standings       [2][]standing
}

// standing is how a person's candidates rank.
type standing struct {
	edge           uint32
	best, runnerUp float32
}

// mostRepeats is how many rows both people may have before linking each to
// each must be asked for: it takes the square of that many lines.
const mostRepeats = 100

// Link decides which people of two sides are the same. An edge's X is a record of the first side.
func Link(judge *model.Judge, sides [2]*Side, edges []model.Edge, cutoff Cutoff) *Linkage {
	declared := sides[0].Repeats == RepeatsSome && sides[1].Repeats == RepeatsSome
	GroupRepeats(judge, sides, edges)
	l := &Linkage{Sides: sides}
	l.pairPeople(edges)
	contest := model.NewContest(l.people, model.Sizes{X: sides[0].peopleCount(), Y: sides[1].peopleCount()})
	contest.Finish()
	l.probabilities, l.linked = contest.Probabilities, make([]bool, len(l.people))
	l.rank(judge)

	var decisions []decision
	for e, edge := range l.people {
		p := l.probabilities[e]
		l.linked[e] = float64(p) >= cutoff.Threshold && l.standings[0][edge.X].clearly(e) && l.standings[1][edge.Y].clearly(e) &&
			(declared || min(l.linkedRows(0, edge.X), l.linkedRows(1, edge.Y)) <= mostRepeats)
		if l.linked[e] && cutoff.Precision > 0 {
			decisions = append(decisions, decision{p, l.rowPairs(edge)})
		}
	}
	l.Threshold = cutoff.threshold(decisions)
	for e, edge := range l.people {
		p := float64(l.probabilities[e])
		if l.linked[e] = l.linked[e] && p >= l.Threshold; l.linked[e] {
			l.FalseLinks += float64((1 - p) * l.rowPairs(edge))
		} else if p > 1e-4 {
			l.MissedLinks += float64(p * l.rowPairs(edge))
		}
	}
	return l
}

func (s standing) clearly(edge int) bool { return s.edge == uint32(edge) && s.runnerUp < s.best/2 }

// peopleCount returns the size of the file, less the repeats that were seen.
func (s *Side) peopleCount() int {
	n := s.Population - s.Set.RowCount()
	for d, parent := range s.parent {
		if parent == uint32(d) {
			n++
		}
	}
	return max(n, 1)
}

func (l *Linkage) linkedRows(side int, person uint32) int {
	if l.Sides[side].Repeats != RepeatsSome {
		return 1
	}
	return l.Sides[side].RowCount(person)
}

func (l *Linkage) rowPairs(edge model.Edge) float64 {
	return float64(l.linkedRows(0, edge.X)) * float64(l.linkedRows(1, edge.Y))
}

// pairPeople keeps the best edge between each two people.
func (l *Linkage) pairPeople(edges []model.Edge) {
	seen := map[[2]uint32]int{}
	l.people, l.records = make([]model.Edge, 0, len(edges)), edges[:0]
	for _, edge := range edges {
		pair := model.Edge{X: l.Sides[0].Of(edge.X), Y: l.Sides[1].Of(edge.Y), Net: edge.Net}
		if l.Sides[0].size[pair.X]+l.Sides[1].size[pair.Y] > 2 {
			if e, ok := seen[[2]uint32{pair.X, pair.Y}]; ok {
				if edge.Net > l.people[e].Net {
					l.people[e], l.records[e] = pair, edge
				}
				continue
			}
			seen[[2]uint32{pair.X, pair.Y}] = len(l.people)
		}
		l.people, l.records = append(l.people, pair), append(l.records, edge)
	}
}

func (l *Linkage) rank(judge *model.Judge) {
	for s, side := range l.Sides {
		l.standings[s] = make([]standing, side.Set.Len())
	}
	for e, edge := range l.people {
		// Identical rows that say little may be different people, who then tie.
		copies := 1
		for s, record := range [2]uint32{l.records[e].X, l.records[e].Y} {
			set := l.Sides[s].Set
			if n := len(set.Rows(record)); n > 1 && l.Sides[s].Repeats != RepeatsSome && !informative(judge, set.Record(record), l.Sides[s].Population) {
				copies = max(copies, n)
			}
		}
		l.probabilities[e] /= float32(copies)
		for s, person := range [2]uint32{edge.X, edge.Y} {
			p, st := l.probabilities[e], &l.standings[s][person]
			if copies > 1 {
				st.runnerUp = max(st.runnerUp, p)
			}
			if p > st.best {
				st.edge, st.best, p = uint32(e), p, st.best
			}
			st.runnerUp = max(st.runnerUp, p)
		}
	}
}

// Verdict is what became of a row, with its best candidate if it has one.
type Verdict struct {
	Fate        Fate
	Candidate   uint32 // a row of the other side
	Probability float32
}

// Verdict returns what became of a row.
func (l *Linkage) Verdict(side int, row uint32) Verdict {
	own, other := l.Sides[side], l.Sides[1-side]
	st := l.standings[side][own.Of(own.Set.RecordOf(row))]
	if st.best == 0 {
		return Verdict{}
	}
	records := [2]uint32{l.records[st.edge].X, l.records[st.edge].Y}
	v := Verdict{BelowThreshold, other.Set.Rows(records[1-side])[0], st.best}
	theirs := l.standings[1-side][other.Of(records[1-side])]
	switch {
	case l.linked[st.edge] && (own.Repeats == RepeatsSome || own.Set.Rows(records[side])[0] == row):
		v.Fate = Linked
	case l.linked[st.edge]:
		v.Fate = Repeat
	case float64(st.best) >= l.Threshold, l.tied(st), l.tied(theirs) && st.best >= theirs.best/2:
		v.Fate = Ambiguous
	}
	return v
}

// tied reports whether a person likely has a partner but two candidates share the chance.
func (l *Linkage) tied(s standing) bool {
	return s.runnerUp >= s.best/2 && float64(s.best+s.runnerUp) >= min(l.Threshold, 0.5)/2
}

// Partners appends the rows of the other side that a linked row is linked to.
func (l *Linkage) Partners(partners []uint32, side int, v Verdict) []uint32 {
	other := l.Sides[1-side]
	if other.Repeats != RepeatsSome {
		return append(partners, v.Candidate)
	}
	for d := range other.Records(other.Of(other.Set.RecordOf(v.Candidate))) {
		partners = append(partners, other.Set.Rows(d)...)
	}
	return partners
}
