package engine

import (
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Unlinked is a row without a link.
type Unlinked struct {
	Source *Source
	ID     string
	// Unusable is true if the row has nothing that a link could rest on.
	Unusable bool
	Fate     resolve.Fate
	// BestCandidate is an id of the other source, or empty if there was none.
	BestCandidate string
	// Probability holds the score, if the result has those.
	Probability float64
}

// ListUnlinked returns a Consumer that calls each for the rows without a link, in order, source by source.
func ListUnlinked(j *job.Job, each func(Unlinked) error) Consumer {
	return func(r *Result) error {
		for _, s := range r.Sources {
			l := lister{r.Candidates, r.Verdict, s, r.Candidates.End(s), each}
			list := l.listKept
			if r.Candidates.Tables != nil {
				list = l.listTable
			}
			if err := list(j); err != nil {
				return err
			}
		}
		return nil
	}
}

// CountFates counts, by their fate, the usable rows of a source that [ListUnlinked] would list.
func (r *Result) CountFates(s *Source) (counts [resolve.Linked]int) {
	c, end := r.Candidates, r.Candidates.End(s)
	// Rows without a candidate may not be in the set, so they are what is left over.
	counts[resolve.NoCandidate] = s.Rows - s.Linked - s.Unusable
	for record := range uint32(s.Set.Len()) {
		for _, row := range s.Set.Rows(record) {
			fate := r.Verdict(end, row).Fate
			if fate == resolve.Linked || fate == resolve.NoCandidate {
				continue
			}
			if c.Tables == nil || c.Model.Rules.Usable(s.Set.Record(record)) {
				counts[fate]++
				counts[resolve.NoCandidate]--
			}
		}
	}
	return counts
}

// lister lists the unlinked rows of one source.
type lister struct {
	candidates *Candidates
	verdict    func(end int, row uint32) resolve.Verdict
	of         *Source
	end        int
	each       func(Unlinked) error
}

func (l lister) describe(id string, verdict resolve.Verdict) Unlinked {
	u := Unlinked{Source: l.of, ID: id, Fate: verdict.Fate, Probability: float64(verdict.Probability)}
	if verdict.Fate != resolve.NoCandidate {
		u.BestCandidate = l.candidates.Ends()[1-l.end].ID(verdict.Candidate)
	}
	return u
}

// listKept serves a source whose Set has every row.
func (l lister) listKept(*job.Job) error {
	for row := range uint32(l.of.Set.RowCount()) {
		verdict := l.verdict(l.end, row)
		if verdict.Fate == resolve.Linked {
			continue
		}
		if err := l.each(l.describe(l.of.ID(row), verdict)); err != nil {
			return err
		}
	}
	return nil
}

// listTable reads the table once more, since rows that had no candidate were not kept.
func (l lister) listTable(j *job.Job) error {
	reader, rules := l.candidates.Tables.Readers[l.of.Index], &l.candidates.Model.Rules
	advance := j.Step("listing unlinked rows of "+reader.File.Path, "rows", reader.Rows)
	linked, err := l.markLinked(j.Pool)
	if err != nil {
		return err
	}
	visit := func(v rows.Visit) error {
		var verdict resolve.Verdict
		if v.Kept {
			verdict = l.verdict(l.end, v.Row)
		}
		u := l.describe(string(appendID(nil, v.Label, v.Number)), verdict)
		u.Unusable = !rules.Usable(v.Record)
		return l.each(u)
	}
	return reader.Revisit(j.Pool, rules.Frequencies, l.of.Set, linked, visit, advance)
}

// markLinked goes in the order of the records, in which verdicts lie close together.
func (l lister) markLinked(pool parallel.Pool) ([]bool, error) {
	set := l.of.Set
	linked := memory.Make[bool](pool.Space, set.RowCount())
	return linked, pool.Ranges(set.Len(), 1<<14, func(_, lo, hi int) {
		for record := lo; record < hi; record++ {
			for _, row := range set.Rows(uint32(record)) {
				linked[row] = l.verdict(l.end, row).Fate == resolve.Linked
			}
		}
	})
}
