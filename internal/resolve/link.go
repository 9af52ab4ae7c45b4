package resolve

import (
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Linkage is the outcome of resolving two sides.
type Linkage struct {
	Sides [2]*Side
	// Matches are the links, in no set order.
	Matches []Match
	// Threshold is the one that was applied.
	Threshold float64
	// FalseLinks and MissedLinks are the numbers that the probabilities expect among the candidates.
	FalseLinks, MissedLinks float64

	// people has an edge for each pair of people, and records their best pair of records.
	people, records []model.Edge
	probabilities   []float32
	// sizes counts the people of each side, and expected those who are on both.
	sizes    model.Sizes
	expected float64
	// chosen marks the pairs of people who are probable enough, and each other's clear first choice.
	chosen    []bool
	standings [2][]standing
	// eachToEach is true if both sides were declared to have repeats.
	eachToEach bool
	// linked marks the rows that are in a match.
	linked [2][]bool
}

// standing is how a person's candidates rank.
type standing struct {
	edge           uint32
	best, runnerUp float32
}

// negligible is the probability below which a pair does not count as a missed link.
const negligible = 1e-4

// Link decides which people of two sides are the same. An edge's X is a record of the first side.
// The judge is nil if each record is known to be a different person.
func Link(judge *model.Judge, sides [2]*Side, edges []model.Edge, cutoff Cutoff) *Linkage {
	if judge != nil && mechanism.Repeats.On() {
		GroupRepeats(judge, sides, edges)
	}
	l := &Linkage{Sides: sides}
	l.pairPeople(edges)
	l.sizes = model.Sizes{X: sides[0].peopleCount(), Y: sides[1].peopleCount()}
	contest := model.NewContest(l.space(), l.people, l.sizes)
	if judge != nil && mechanism.Recalibration.On() {
		contest.Recalibrate()
	}
	contest.Finish()
	l.probabilities, l.expected, l.chosen = contest.Probabilities, contest.Matches, make([]bool, len(l.people))
	l.rank()
	for e, edge := range l.people {
		clear := l.standings[0][edge.X].clearly(e) && l.standings[1][edge.Y].clearly(e)
		l.chosen[e] = clear && float64(l.probabilities[e]) >= cutoff.Threshold
		if p := float64(l.probabilities[e]); !l.chosen[e] && p > negligible {
			l.MissedLinks += float64(p * l.rowPairs(edge))
		}
	}
	l.listMatches(judge)
	l.applyCutoff(cutoff)
	return l
}

func (l *Linkage) space() *memory.Space { return l.Sides[0].Set.Space }

func (s standing) clearly(edge int) bool { return s.edge == uint32(edge) && s.runnerUp < s.best/2 }

func ends(edge model.Edge) [2]uint32 { return [2]uint32{edge.X, edge.Y} }

// peopleCount returns the size of the file, less the repeats that were seen.
func (s *Side) peopleCount() int {
	n := s.Population - s.Set.RowCount()
	for d := range uint32(s.Set.Len()) {
		if s.Of(d) == d {
			n += s.namesakes(d)
		}
	}
	return max(n, 1)
}

// namesakes returns how many people have a record. Identical rows that say little are different people.
func (s *Side) namesakes(record uint32) int {
	if s.Set.Copied(record) && s.belonging[record] < 1 {
		return len(s.Set.Rows(record))
	}
	return 1
}

// rowPairs returns how many links a pair of people would make.
func (l *Linkage) rowPairs(edge model.Edge) float64 {
	pairs := 1.0
	for s, person := range ends(edge) {
		if side := l.Sides[s]; side.Repeats != RepeatsNone && side.namesakes(person) == 1 {
			pairs *= float64(side.RowCount(person))
		}
	}
	return pairs
}

// pairPeople keeps the best edge between each two people.
func (l *Linkage) pairPeople(edges []model.Edge) {
	seen := map[[2]uint32]int{}
	l.people, l.records = memory.Make[model.Edge](l.space(), len(edges))[:0], edges[:0]
	for _, edge := range edges {
		pair := edge
		if l.Sides[0].grouped(edge.X) || l.Sides[1].grouped(edge.Y) {
			pair.X, pair.Y = l.Sides[0].Of(edge.X), l.Sides[1].Of(edge.Y)
			if e, ok := seen[ends(pair)]; ok {
				if edge.Net > l.people[e].Net {
					l.people[e], l.records[e] = pair, edge
				}
				continue
			}
			seen[ends(pair)] = len(l.people)
		}
		l.people, l.records = append(l.people, pair), append(l.records, edge)
	}
}

// tiedRows returns how many namesakes with one record share an edge's probability.
func (l *Linkage) tiedRows(e int) int {
	return max(l.Sides[0].namesakes(l.records[e].X), l.Sides[1].namesakes(l.records[e].Y))
}

// rank finds each person's best two candidates.
func (l *Linkage) rank() {
	for s, side := range l.Sides {
		l.standings[s] = memory.Make[standing](l.space(), side.Set.Len())
	}
	for e, edge := range l.people {
		tied := l.tiedRows(e)
		l.probabilities[e] /= float32(tied)
		for s, person := range ends(edge) {
			p, st := l.probabilities[e], &l.standings[s][person]
			if tied > 1 {
				st.runnerUp = max(st.runnerUp, p)
			}
			if p > st.best {
				st.edge, st.best, p = uint32(e), p, st.best
			}
			st.runnerUp = max(st.runnerUp, p)
		}
	}
}
