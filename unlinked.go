package bloomlink

import (
	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/rows"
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
		number, row := 0, uint32(0)
		report := func(label rows.Label, record clean.Record) error {
			var verdict resolve.Verdict
			if int(row) < set.RowCount() {
				if _, next := set.Label(row); next == number {
					verdict = verdictOf(place, row)
					row++
				}
			}
			if verdict.Fate == resolve.Linked {
				return nil
			}
			u := newUnlinked(side, idOf(label, number), verdict, other)
			if !m.rules.Usable(record) {
				u.Reason = Unusable
			}
			if j.Method == CIDACS {
				u.Probability, u.Score = 0, u.Probability
			}
			return j.Unlinked(u)
		}
		err := reader.Scan(parallel.Pool{Context: j.pool.Context, Workers: 1}, m.rules.Frequencies, func(_ int, batch *rows.Batch) error {
			for i := range batch.Len() {
				if err := report(batch.Label(i), batch.Record(i)); err != nil {
					return err
				}
				number++
			}
			advance(batch.Len())
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
