package bloomlink

import (
	"cmp"
	"context"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/memory"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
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

// Link finds the rows of file a and file b that are the same person. Each is a
// table ("-" is standard input) or an index, or both are files that [Encode] sealed.
func Link(ctx context.Context, a, b string, options Options) (_ *Linkage, err error) {
	if sealed.Is(a) || sealed.Is(b) {
		return linkSealed(ctx, [2]string{a, b}, options)
	}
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
	if j.Unlinked != nil {
		if err := j.listUnlinked(m, resolved); err != nil {
			return nil, err
		}
	}
	return j.linkage(j.summary(m, c), resolved, judge(0), j.held.Side)
}

// linkage turns sides that come held first into a result that has A first.
func (j *job) linkage(summary Summary, resolved *resolve.Linkage, judge *model.Judge, heldSide int) (*Linkage, error) {
	l := &Linkage{Summary: summary, sets: [2]*rows.Set{resolved.Sides[heldSide].Set, resolved.Sides[1-heldSide].Set}, workers: j.pool.Workers}
	s := &l.Summary
	err := j.pool.Each(2, func(_, task int) {
		if task == 0 {
			l.links = j.sortLinks(resolved.Matches(judge), heldSide)
			return
		}
		for side := range s.Files {
			s.Files[side].Linked, s.Files[side].Ambiguous = resolved.Count(side ^ heldSide)
			s.Files[side].Repeats = resolved.Sides[side^heldSide].Repeats == resolve.RepeatsSome
		}
	})
	if err != nil {
		return nil, err
	}
	s.Links, s.Threshold, s.FalseLinks, s.MissedLinks = len(l.links), resolved.Threshold, resolved.FalseLinks, resolved.MissedLinks
	s.finish(j.started)
	return l, nil
}

// place returns 0 if file A or B is the held one, and 1 if it is the probing one.
func (j *job) place(side int) int { return side ^ j.held.Side }

func (j *job) sides(c *candidates) (sides [2]*resolve.Side) {
	for place, reader := range [2]*rows.Reader{j.held, j.probing} {
		sides[place] = resolve.NewSide(c.sets[place], c.usable[place], j.Cardinality.repeats(reader.Side))
	}
	return sides
}

// sortLinks puts the links in the order of A's rows, then B's.
func (j *job) sortLinks(matches []resolve.Match, heldSide int) []link {
	links := memory.Make[link](j.pool.Space, len(matches))
	for i, m := range matches {
		links[i] = link{[2]uint32{m.Rows[heldSide], m.Rows[1-heldSide]}, m.Probability, float32(m.Edge.Weight()), m.Edge.Stage}
	}
	slices.SortFunc(links, func(x, y link) int {
		return cmp.Compare(uint64(x.rows[0])<<32|uint64(x.rows[1]), uint64(y.rows[0])<<32|uint64(y.rows[1]))
	})
	return links
}
