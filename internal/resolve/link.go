package resolve

import (
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Fate is what became of a row.
type Fate uint8

// The fates.
const (
	NoCandidate Fate = iota
	BelowThreshold
	Ambiguous
	Repeat    // of a linked row, in a file that may have one row for each person
	Displaced // by a better claim, where scores and not probabilities decide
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
// The judge is nil if each record is known to be a different person.
func Link(judge *model.Judge, sides [2]*Side, edges []model.Edge, cutoff Cutoff) *Linkage {
	declared := sides[0].Repeats == RepeatsSome && sides[1].Repeats == RepeatsSome
	if judge != nil {
		GroupRepeats(judge, sides, edges)
	}
	l := &Linkage{Sides: sides}
	l.pairPeople(edges)
	contest := model.NewContest(l.space(), l.people, model.Sizes{X: sides[0].peopleCount(), Y: sides[1].peopleCount()})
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

func (l *Linkage) space() *memory.Space { return l.Sides[0].Set.Space }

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
	l.people, l.records = memory.Make[model.Edge](l.space(), len(edges))[:0], edges[:0]
	for _, edge := range edges {
		pair := edge
		if l.Sides[0].grouped(edge.X) || l.Sides[1].grouped(edge.Y) {
			pair.X, pair.Y = l.Sides[0].Of(edge.X), l.Sides[1].Of(edge.Y)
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
		l.standings[s] = memory.Make[standing](l.space(), side.Set.Len())
	}
	for e, edge := range l.people {
		// Identical rows that say little may be different people, who then tie.
		copies := 1
		for s, record := range [2]uint32{l.records[e].X, l.records[e].Y} {
			if side := l.Sides[s]; side.Set.Copied(record) && side.Repeats != RepeatsSome && !informative(judge, side.Set.Record(record), side.Population) {
				copies = max(copies, len(side.Set.Rows(record)))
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
	own := l.Sides[side]
	st := l.standings[side][own.Of(own.Set.RecordOf(row))]
	if st.best == 0 {
		return Verdict{}
	}
	records := ends(l.records[st.edge])
	v := Verdict{l.fate(side, st), l.Sides[1-side].Set.Rows(records[1-side])[0], st.best}
	if v.Fate == Linked && own.Repeats != RepeatsSome && own.Set.Rows(records[side])[0] != row {
		v.Fate = Repeat
	}
	return v
}

func ends(edge model.Edge) [2]uint32 { return [2]uint32{edge.X, edge.Y} }

// fate returns what became of a person who has a candidate.
func (l *Linkage) fate(side int, st standing) Fate {
	if l.linked[st.edge] {
		return Linked
	}
	if float64(st.best) >= l.Threshold || l.tied(st) {
		return Ambiguous
	}
	if theirs := l.standings[1-side][ends(l.people[st.edge])[1-side]]; l.tied(theirs) && st.best >= theirs.best/2 {
		return Ambiguous
	}
	return BelowThreshold
}

// Count returns how many rows of a side are linked, and how many ambiguous.
func (l *Linkage) Count(side int) (linked, ambiguous int) {
	for person, st := range l.standings[side] {
		if st.best == 0 {
			continue
		}
		switch l.fate(side, st) {
		case Linked:
			linked += l.linkedRows(side, uint32(person))
		case Ambiguous:
			ambiguous += l.Sides[side].RowCount(uint32(person))
		}
	}
	return linked, ambiguous
}

// tied reports whether a person likely has a partner but two candidates share the chance.
func (l *Linkage) tied(s standing) bool {
	return s.runnerUp >= s.best/2 && float64(s.best+s.runnerUp) >= min(l.Threshold, 0.5)/2
}
