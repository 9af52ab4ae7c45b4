package bloomlink

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Linkage is the result of [Link].
type Linkage struct {
	Summary Summary
	// sets and the rows of a link are A's, then B's.
	sets  [2]*rows.Set
	links []link
	// candidates is true if the links include pairs that were not linked.
	candidates bool
	workers    int
}

type link struct {
	rows [2]uint32
	// probability holds the score, under CIDACS.
	probability, weight float32
	stage               compare.Stage
	linked              bool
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
	if j.Method == CIDACS {
		return j.linkCIDACS()
	}
	run, err := j.link()
	if err != nil {
		return nil, err
	}
	if j.Unlinked != nil {
		if err := j.listUnlinked(run.model, run.sets, run.resolved.Verdict); err != nil {
			return nil, err
		}
	}
	l := j.linkage(j.summary(run.model, run.candidates), run.resolved, run.matches)
	return l, j.reportLink(l, run)
}

// linkRun is all that linking two tables has worked out.
type linkRun struct {
	*candidates
	model    *Model
	judge    *model.Judge
	resolved *resolve.Linkage
	matches  []resolve.Match
}

func (j *job) link() (*linkRun, error) {
	if err := j.readLabels(); err != nil {
		return nil, err
	}
	m, c, err := j.learn()
	if err != nil {
		return nil, err
	}
	return j.decide(m, c)
}

// decide weighs the candidates and resolves them.
func (j *job) decide(m *Model, c *candidates) (*linkRun, error) {
	edges, judge, err := j.weigh(c, m)
	if err != nil {
		return nil, err
	}
	run := &linkRun{candidates: c, model: m, judge: judge(0)}
	run.resolved = resolve.Link(run.judge, j.sides(c), j.heedLabels(c, edges, run.judge), j.cutoff())
	for place, side := range run.resolved.Sides {
		c.repeats[place] = side.Repeats == resolve.RepeatsSome
	}
	run.matches = j.obeyLabels(c, run.resolved.Matches(run.judge), run.judge)
	return run, j.pool.Context.Err()
}

// linkage turns sides that come held first into a result that has A first.
func (j *job) linkage(summary Summary, resolved *resolve.Linkage, matches []resolve.Match) *Linkage {
	l := &Linkage{Summary: summary, sets: [2]*rows.Set{resolved.Sides[j.place(0)].Set, resolved.Sides[j.place(1)].Set}, candidates: j.Candidates, workers: j.pool.Workers}
	s := &l.Summary
	var counting sync.WaitGroup
	counting.Go(func() {
		for side := range s.Files {
			s.Files[side].Linked, s.Files[side].Ambiguous = resolved.Count(j.place(side))
			s.Files[side].Repeats = resolved.Sides[j.place(side)].Repeats == resolve.RepeatsSome
		}
	})
	var spurned []resolve.Match
	if j.Candidates {
		spurned = resolved.Spurned(matches)
	}
	l.links = j.sortLinks(matches, spurned)
	counting.Wait()
	s.Links, s.Threshold, s.FalseLinks, s.MissedLinks = len(matches), resolved.Threshold, resolved.FalseLinks, resolved.MissedLinks
	s.finish(j.started)
	return l
}

// place returns 0 if file A or B is the held one, and 1 if it is the probing one.
func (j *job) place(side int) int { return side ^ j.heldSide }

func (j *job) sides(c *candidates) (sides [2]*resolve.Side) {
	for place, set := range c.sets {
		sides[place] = resolve.NewSide(set, c.usable[place], j.Cardinality.repeats(place^j.heldSide))
	}
	return sides
}

// sortLinks puts the links in the order of A's rows, then B's.
func (j *job) sortLinks(matches, spurned []resolve.Match) []link {
	links := memory.Make[link](j.pool.Space, len(matches)+len(spurned))[:0]
	for list, some := range [...][]resolve.Match{matches, spurned} {
		for _, m := range some {
			links = append(links, link{[2]uint32{m.Rows[j.place(0)], m.Rows[j.place(1)]}, m.Probability, float32(m.Edge.Weight()), m.Edge.Stage, list == 0})
		}
	}
	slices.SortFunc(links, func(x, y link) int {
		return cmp.Compare(uint64(x.rows[0])<<32|uint64(x.rows[1]), uint64(y.rows[0])<<32|uint64(y.rows[1]))
	})
	return links
}
