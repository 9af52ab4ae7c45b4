package bloomlink

import (
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Unlinked is a row without a link.
type Unlinked struct {
	// File is "a" or "b".
	File, ID string
	Reason   Reason
	// BestCandidate is an id from the other file, or empty if there was no candidate.
	BestCandidate string
	// Score takes the place of Probability under [CIDACS].
	Probability, Score float64
}

// Reason says why a row has no link.
type Reason string

// The reasons.
const (
	// Unusable rows have nothing that a link could rest on.
	Unusable Reason = "unusable"
	// NoCandidate rows resemble no row of the other file.
	NoCandidate Reason = "no_candidate"
	// BelowThreshold rows have a candidate that is not probable enough.
	BelowThreshold Reason = "below_threshold"
	// Ambiguous rows have, or are one of, two candidates that cannot be told apart.
	Ambiguous Reason = "ambiguous"
	// Repeat rows are the same person as a linked row, in a file that may have only one.
	Repeat Reason = "repeat"
	// Displaced rows reach the threshold of [CIDACS], but their candidate prefers another row.
	Displaced Reason = "displaced"
)

var reasons = [...]Reason{resolve.NoCandidate: NoCandidate, resolve.BelowThreshold: BelowThreshold, resolve.Ambiguous: Ambiguous, resolve.Repeat: Repeat, resolve.Displaced: Displaced}

func newUnlinked(side int, id string, verdict resolve.Verdict, other *rows.Set) Unlinked {
	u := Unlinked{File: "ab"[side:][:1], ID: id, Reason: reasons[verdict.Fate], Probability: float64(verdict.Probability)}
	if verdict.Fate != resolve.NoCandidate {
		u.BestCandidate = idOf(other.Label(verdict.Candidate))
	}
	return u
}

// listUnlinked reads the files once more, since rows that had no candidate were not kept.
func (j *job) listUnlinked(m *Model, sets [2]*rows.Set, verdictOf func(place int, row uint32) resolve.Verdict) error {
	for side, reader := range j.readers {
		place, advance := j.place(side), j.step("listing unlinked rows of "+reader.File.Path, "rows", reader.Rows)
		set, other := sets[place], sets[1-place]
		linked, err := j.linkedRows(set, func(row uint32) resolve.Verdict { return verdictOf(place, row) })
		if err != nil {
			return err
		}
		report := func(v rows.Visit) error {
			var verdict resolve.Verdict
			if v.Kept {
				verdict = verdictOf(place, v.Row)
			}
			u := newUnlinked(side, idOf(v.Label, v.Number), verdict, other)
			if !m.rules.Usable(v.Record) {
				u.Reason = Unusable
			}
			if j.Method == CIDACS {
				u.Probability, u.Score = 0, u.Probability
			}
			return j.Unlinked(u)
		}
		if err := reader.Revisit(j.pool, m.rules.Frequencies, set, linked, report, advance); err != nil {
			return err
		}
	}
	return nil
}

// linkedRows marks the rows of a set that have a link. It goes in the order of the records, in which verdicts lie close together.
func (j *job) linkedRows(set *rows.Set, verdictOf func(row uint32) resolve.Verdict) ([]bool, error) {
	linked := memory.Make[bool](j.pool.Space, set.RowCount())
	return linked, j.pool.Ranges(set.Len(), 1<<14, func(_, lo, hi int) {
		for d := lo; d < hi; d++ {
			for _, row := range set.Rows(uint32(d)) {
				linked[row] = verdictOf(row).Fate == resolve.Linked
			}
		}
	})
}
