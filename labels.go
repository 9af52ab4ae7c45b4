package bloomlink

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/resolve"
)

// readLabels pins the pairs that a reviewer decided.
func (j *job) readLabels() error {
	if j.Labels == "" {
		return nil
	}
	all, err := linkfile.ReadLabels(j.pool.Context, j.Labels)
	for _, label := range all {
		if label.Decision != linkfile.Unsure {
			j.pin(label.Line.String()+": ", label)
		}
	}
	return err
}

// decided returns whether each pair of records that has a label is a match.
func (j *job) decided(c *candidates) map[[2]uint32]bool {
	decided := map[[2]uint32]bool{}
	for _, p := range j.pinned.pairs {
		if edge := j.pinnedEdge(c, &p); p.Decision != "" {
			// Identical rows are one record, which may match through any of them.
			decided[[2]uint32{edge.X, edge.Y}] = decided[[2]uint32{edge.X, edge.Y}] || p.Decision == linkfile.Match
		}
	}
	return decided
}

// heedLabels learns from the labels how far the evidence is off, corrects all
// of it by that, and then lets each label overrule the evidence of its own pair.
func (j *job) heedLabels(c *candidates, edges []model.Edge, judge *model.Judge) []model.Edge {
	decided := j.decided(c)
	if len(decided) == 0 {
		return edges
	}
	sizes := model.Sizes{X: c.usable[0], Y: c.usable[1]}
	contest := model.NewContest(j.pool.Space, edges, sizes)
	contest.Finish()
	var verdicts []model.Verdict
	for e, edge := range edges {
		if match, ok := decided[[2]uint32{edge.X, edge.Y}]; ok {
			verdicts = append(verdicts, model.Verdict{Probability: float64(contest.Probabilities[e]), Match: match})
		}
	}
	correction, most := model.Correction(verdicts), 1e8/contest.PriorOdds()
	edges = slices.DeleteFunc(edges, func(edge model.Edge) bool {
		_, ok := decided[[2]uint32{edge.X, edge.Y}]
		return ok
	})
	for e := range edges {
		edges[e].Net = model.Narrow(min(float64(edges[e].Net)*correction, most))
	}
	for _, p := range j.pinned.pairs {
		if edge := j.pinnedEdge(c, &p); p.Decision == linkfile.Match {
			edges = append(edges, judge.Certain(edge, c.sets[0].Record(edge.X), c.sets[1].Record(edge.Y)))
		}
	}
	return edges
}

// obeyLabels has the last word, row by row, where repeats or rivals would undo a label.
func (j *job) obeyLabels(c *candidates, matches []resolve.Match, judge *model.Judge) []resolve.Match {
	decided := map[[2]uint32]bool{}
	for _, p := range j.pinned.pairs {
		if p.Decision != "" {
			decided[j.pinnedRows(&p)] = true
		}
	}
	if len(decided) == 0 {
		return matches
	}
	// A row that must have another partner loses the one that it got, unless it may have several.
	taken := [2]map[uint32]bool{{}, {}}
	var certain []resolve.Match
	for _, p := range j.pinned.pairs {
		if edge, rows := j.pinnedEdge(c, &p), j.pinnedRows(&p); p.Decision == linkfile.Match {
			certain = append(certain, resolve.Match{Rows: rows, Probability: 1, Edge: judge.Certain(edge, c.sets[0].Record(edge.X), c.sets[1].Record(edge.Y))})
			taken[0][rows[0]], taken[1][rows[1]] = !c.repeats[1], !c.repeats[0]
		}
	}
	return append(slices.DeleteFunc(matches, func(m resolve.Match) bool { return decided[m.Rows] || taken[0][m.Rows[0]] || taken[1][m.Rows[1]] }), certain...)
}
