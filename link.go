package bloomlink

import (
	"cmp"
	"context"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/memory"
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
func Link(ctx context.Context, a, b string, options Options) (_ *Linkage, err error) {
	j, err := open(ctx, []string{a, b}, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	defer j.budget()(&err)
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
	err = j.pool.Each(2, func(_, task int) {
		if task == 0 {
			l.links = j.sortLinks(resolved.Matches(judge(0)))
			return
		}
		for side := range l.Summary.Files {
			file := &l.Summary.Files[side]
			file.Linked, file.Ambiguous = resolved.Count(j.place(side))
			file.Repeats = resolved.Sides[j.place(side)].Repeats == resolve.RepeatsSome
		}
	})
	if err != nil {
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

// sortLinks puts the links in the order of A's rows, then B's.
func (j *job) sortLinks(matches []resolve.Match) []link {
	links := memory.Make[link](j.pool.Space, len(matches))
	for i, m := range matches {
		links[i] = link{[2]uint32{m.Rows[j.place(0)], m.Rows[j.place(1)]}, m.Probability, float32(m.Edge.Weight()), m.Edge.Stage}
	}
	slices.SortFunc(links, func(x, y link) int {
		return cmp.Compare(uint64(x.rows[0])<<32|uint64(x.rows[1]), uint64(y.rows[0])<<32|uint64(y.rows[1]))
	})
	return links
}
