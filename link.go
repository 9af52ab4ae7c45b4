package bloomlink

import (
	"context"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/rows"
)

// Linkage is the result of [Link].
type Linkage struct {
	Summary Summary
	// sets and the rows of a link are A's, then B's.
	sets    [2]*rows.Set
	links   []link
	workers int
}

type link struct {
	rows                [2]uint32
	probability, weight float32
	stage               compare.Stage
}

// Link finds the rows of file a and file b that are the same person. The path "-" is standard input.
func Link(ctx context.Context, a, b string, options Options) (*Linkage, error) {
	j, err := open(ctx, []string{a, b}, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	m, c, err := j.learn()
	if err != nil {
		return nil, err
	}
	edges, judge, err := j.weigh(c, m)
	if err != nil {
		return nil, err
	}
	resolved := resolve.Link(judge(0), j.sides(c), edges, j.cutoff())
	l := &Linkage{Summary: j.summary(m, c), sets: [2]*rows.Set{c.sets[j.place(0)], c.sets[j.place(1)]}, workers: j.pool.Workers}
	if err := j.listLinks(l, resolved); err != nil {
		return nil, err
	}
	if err := j.describeLinks(l, c, judge); err != nil {
		return nil, err
	}
	if j.Unlinked != nil {
		if err := j.listUnlinked(m, resolved); err != nil {
			return nil, err
		}
	}
	s := &l.Summary
	s.Links, s.Threshold, s.FalseLinks, s.MissedLinks = len(l.links), resolved.Threshold, resolved.FalseLinks, resolved.MissedLinks
	s.finish(j.started)
	return l, nil
}

// place returns 0 if file A or B is the held one, and 1 if it is the probing one.
func (j *job) place(side int) int {
	if side == j.held.Side {
		return 0
	}
	return 1
}

func (j *job) sides(c *candidates) (sides [2]*resolve.Side) {
	for place, reader := range [2]*rows.Reader{j.held, j.probing} {
		sides[place] = resolve.NewSide(c.sets[place], c.usable[place], j.Cardinality.repeats(reader.Side))
	}
	return sides
}

// listLinks lists the links in the order of A's rows, then B's, and counts what became of each file's rows.
func (j *job) listLinks(l *Linkage, resolved *resolve.Linkage) error {
	return j.pool.Each(2, func(_, side int) {
		place, file := j.place(side), &l.Summary.Files[side]
		file.Repeats = resolved.Sides[place].Repeats == resolve.RepeatsSome
		var partners []uint32
		for row := range uint32(l.sets[side].RowCount()) {
			switch verdict := resolved.Verdict(place, row); verdict.Fate {
			case resolve.Ambiguous:
				file.Ambiguous++
			case resolve.Linked:
				if file.Linked++; side == 0 {
					partners = resolved.Partners(partners[:0], place, verdict)
					slices.Sort(partners)
					for _, partner := range partners {
						l.links = append(l.links, link{rows: [2]uint32{row, partner}, probability: verdict.Probability})
					}
				}
			}
		}
	})
}

// describeLinks gives each link its weight and stage.
func (j *job) describeLinks(l *Linkage, c *candidates, judge func(worker int) *model.Judge) error {
	edges := make([]model.Edge, len(l.links))
	for i, link := range l.links {
		edges[i] = model.Edge{X: c.sets[0].RecordOf(link.rows[j.held.Side]), Y: c.sets[1].RecordOf(link.rows[j.probing.Side])}
	}
	return j.eachPair(c, edges, func(worker, i int, x, y clean.Record) {
		// Repeats are linked as a person, so one pair of their rows may have nothing in common.
		l.links[i].weight = float32(math.Log2(max(judge(worker).Pair(x, y).Ratio, 0x1p-99)))
		l.links[i].stage = judge(worker).Stage(x, y)
	}, func(int) {})
}
