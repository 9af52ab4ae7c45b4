package resolve

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Match is a link between two rows.
type Match struct {
	Rows        [2]uint32
	Probability float32
	// Edge is between the rows' records.
	Edge model.Edge
}

// Matches returns the links.
func (l *Linkage) Matches(judge *model.Judge) []Match {
	n := 0
	for _, linked := range l.linked {
		if linked {
			n++
		}
	}
	matches := memory.Make[Match](l.space(), n)[:0]
	var records, rows [2][]uint32
	for e, best := range l.records {
		if !l.linked[e] {
			continue
		}
		for s, side := range l.Sides {
			if records[s] = append(records[s][:0], ends(best)[s]); side.Repeats == RepeatsSome {
				records[s] = slices.AppendSeq(records[s][:0], side.Records(ends(l.people[e])[s]))
			}
		}
		for _, x := range records[0] {
			for _, y := range records[1] {
				edge := best
				if x != best.X || y != best.Y {
					a, b := l.Sides[0].Set.Record(x), l.Sides[1].Set.Record(y)
					edge.X, edge.Y = x, y
					edge.Describe(judge.Pair(a, b), judge.Stage(a, b))
				}
				for s, side := range l.Sides {
					if rows[s] = side.Set.Rows(ends(edge)[s]); side.Repeats != RepeatsSome {
						rows[s] = rows[s][:1]
					}
				}
				for _, first := range rows[0] {
					for _, second := range rows[1] {
						matches = append(matches, Match{[2]uint32{first, second}, l.probabilities[e], edge})
					}
				}
			}
		}
	}
	return matches
}

// Spurned returns the best candidate of each row of the first side that is in none of the matches.
func (l *Linkage) Spurned(matches []Match) (declined []Match) {
	side := l.Sides[0]
	linked := make([]bool, side.Set.RowCount())
	for _, m := range matches {
		linked[m.Rows[0]] = true
	}
	for row := range uint32(len(linked)) {
		if verdict := l.Verdict(0, row); !linked[row] && verdict.Fate != NoCandidate {
			best := l.standings[0][side.Of(side.Set.RecordOf(row))].edge
			declined = append(declined, Match{[2]uint32{row, verdict.Candidate}, verdict.Probability, l.records[best]})
		}
	}
	return declined
}

// Probability returns how likely the people of two records are to be one, or zero if they were no candidates.
func (l *Linkage) Probability(records model.Edge) float64 {
	x, y := l.Sides[0].Of(records.X), l.Sides[1].Of(records.Y)
	if e := slices.IndexFunc(l.people, func(edge model.Edge) bool { return edge.X == x && edge.Y == y }); e >= 0 {
		return float64(l.probabilities[e])
	}
	return 0
}

// EachCandidate calls do for each two people who are likelier than least to be one, with the
// pairs of rows that they make, and whether a rival keeps them apart whatever the threshold.
func (l *Linkage) EachCandidate(least float64, do func(probability, pairs float64, rivalled bool)) {
	for e, edge := range l.people {
		if p := float64(l.probabilities[e]); p > least {
			do(p, l.rowPairs(edge), !l.linked[e] && (p >= l.Threshold || !l.standings[0][edge.X].clearly(e) || !l.standings[1][edge.Y].clearly(e)))
		}
	}
}
