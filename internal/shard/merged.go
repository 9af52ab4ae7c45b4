package shard

import (
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Merged is the [engine.Supplier] for all the parts of one linkage.
type Merged struct {
	job   *job.Job
	parts []*File
	notes notes
	model *trained.Model
}

// OpenMerged reads the headers of some parts. It refuses a missing, repeated or foreign one.
func OpenMerged(j *job.Job, paths []string) (m *Merged, err error) {
	if len(paths) == 0 {
		return nil, fault.Option("there are no parts to merge")
	}
	m = &Merged{job: j}
	if m.parts, err = gather(paths); err != nil {
		return nil, err
	}
	if m.notes, err = sumNotes(m.parts); err != nil {
		return nil, err
	}
	if m.model, err = trained.Decode(m.notes.Model); err != nil {
		return nil, m.parts[0].withRemedy(err)
	}
	if (m.model.Sealed != nil) != m.Sealed() {
		return nil, m.parts[0].damaged()
	}
	return m, nil
}

// Sealed reports whether the parts are of sealed files.
func (m *Merged) Sealed() bool { return m.notes.Sealed != nil || m.HoldsPairs() }

// Need implements [engine.Supplier].
func (m *Merged) Need() (need int64) {
	const rowBytes = 120 // its place in a set, and its standing among rivals
	for _, part := range m.parts {
		need += part.Size
	}
	return need + rowBytes*int64(m.rowCount())
}

func (m *Merged) rowCount() (n int) {
	for _, part := range m.parts {
		n += part.Rows[0] + part.Rows[1]
	}
	return n
}

// Candidates returns what one search of the whole sources would have.
func (m *Merged) Candidates(engine.Request) (*engine.Candidates, error) {
	fields, heldOrder := m.model.Rules.Fields, rows.ByContent
	if m.Sealed() {
		fields, heldOrder = nil, rows.ByRow
	}
	sets, edges, err := load(m.job.Pool, m.parts, fields, heldOrder, m.job.Step("reading", "rows", m.rowCount()))
	if err != nil {
		return nil, err
	}
	c := engine.NewCandidates(m.notes.Sources, m.notes.Held)
	c.Edges = edges
	for end, s := range c.Ends() {
		s.Set, s.Usable = sets[end], m.notes.Usable[end]
		if m.Sealed() && s.Set.Len() < s.Set.RowCount() {
			return nil, fault.Damaged("%s or another of the shards repeats a sealed record; "+
				"delete them, and make them with bloomlink.LinkShard", m.parts[0].Path)
		}
	}
	if m.Sealed() {
		c.Model, c.Compared, c.Weighed = m.model, m.notes.Compared, true
	} else {
		// The notes count the pairs of a row that is repeated in several parts more than once.
		c.Model, c.Compared = m.model.WithNicknames(m.notes.Nicknames), len(edges)
	}
	return c, nil
}
