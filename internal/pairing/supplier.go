// Package pairing supplies the candidate pairs of tables, of which a stored index is one kind.
//
// It samples the tables for term frequencies, u and blocking keys, holds the
// smallest in memory, and streams the other past it.
package pairing

import (
	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Supplier is the [engine.Supplier] for tables.
type Supplier struct {
	Tables *source.Tables
	// Saved, if set, gives the term frequencies and u, and its blocking keys if they suit the tables.
	Saved *trained.Model
	// ProbingSample, if set, spares the probing table its first pass.
	ProbingSample *rows.Sample
}

// Need implements [engine.Supplier].
func (s Supplier) Need() int64 {
	// Besides its text, a held row takes a sketch, keys and a place among the others.
	const heldRowBytes, keptRowBytes = 270, 80
	held, probing := s.Tables.Held, s.Tables.Probing
	var need int64
	for _, reader := range s.Tables.Readers {
		if reader == held || s.Tables.Within() {
			need += reader.File.Size + heldRowBytes*int64(reader.Rows)
		}
	}
	if s.Tables.Within() {
		return need
	}
	// About as many probing rows again are kept, or more of a much larger table.
	kept := int64(min(probing.Rows, held.Rows+probing.Rows/12))
	return need + kept*(keptRowBytes+probing.File.Size/int64(max(probing.Rows, 1)))
}

// Candidates implements [engine.Supplier].
func (s Supplier) Candidates(request engine.Request) (*engine.Candidates, error) {
	m, samples, err := s.Prepare(request)
	if err != nil {
		return nil, err
	}
	return s.SearchBy(m, samples, request)
}

// SearchBy finds the candidates, given what Prepare returned.
func (s Supplier) SearchBy(
	m *trained.Model, samples []rows.Sample, request engine.Request,
) (*engine.Candidates, error) {
	c, err := Search(s.Tables, m, request)
	for i := 0; i < len(samples) && err == nil && m.Weights == nil && !c.Pooled(); i++ {
		c.Sources[i].Sample = samples[i]
	}
	return c, err
}

// Prepare checks the tables' ids, and returns a model with all that comes before
// training: the term frequencies, u and the blocking keys. It also returns the samples that those came from.
func (s Supplier) Prepare(request engine.Request) (*trained.Model, []rows.Sample, error) {
	t := s.Tables
	if s.Saved == nil && !request.AllFields {
		if err := t.Schema.CheckTellsSiblingsApart(); err != nil {
			return nil, nil, err
		}
	}
	samples, err := s.sample()
	if err != nil {
		return nil, nil, err
	}
	var records [][]clean.Record
	for _, sample := range samples {
		records = append(records, sample.Records)
	}
	m, err := s.describeValues(records, request)
	if err != nil {
		return nil, nil, err
	}
	describe := func(r *rows.Reader) blocking.File {
		side := min(r.Side, len(samples)-1) // pooled tables have one sample
		return blocking.File{Rows: samples[side].Distinct, Sample: records[side]}
	}
	held, probing := describe(t.Held), describe(t.Probing)
	if m.Plan == nil || !m.Plan.Suits(held.Rows, probing.Rows) {
		m.Plan, err = blocking.NewPlan(t.Job.Pool, m.Rules.Fields, m.Rules.Frequencies, held, probing)
	}
	return m, samples, err
}

func (s Supplier) sample() (samples []rows.Sample, _ error) {
	t, total := s.Tables, s.Tables.Rows()
	advance := t.Job.Step("reading", "rows", total)
	for _, reader := range t.Readers {
		if reader == t.Probing && s.ProbingSample != nil {
			samples = append(samples, *s.ProbingSample)
			advance(reader.Rows)
			continue
		}
		size := trained.SampleSize(reader.Rows)
		if t.Config.Pooled {
			const fewest = 100 // enough to show a column that cannot be read
			size = max(trained.SampleSize(total)*reader.Rows/total, fewest)
		}
		sample, err := reader.Sample(t.Job.Pool, size, advance)
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
	}
	if t.Config.Pooled {
		return []rows.Sample{poolSamples(samples)}, nil
	}
	return samples, nil
}

// describeValues returns a model with term frequencies and u, and empties in the samples what it takes for missing.
func (s Supplier) describeValues(samples [][]clean.Record, request engine.Request) (*trained.Model, error) {
	t := s.Tables
	if s.Saved != nil {
		if err := s.Saved.CheckFields(t.Schema.Fields); err != nil {
			return nil, err
		}
		s.Saved.BlankPlaceholders(samples)
		s.Saved.LeaveOutUninformative(t.Schema, samples...)
		return s.Saved.WithNicknames(t.Schema.Nicknames), nil
	}
	m := &trained.Model{Rules: compare.Rules{Fields: t.Schema.Fields}, Learned: t.Schema.Learned}
	// An owner who encodes a file must keep the fields that the other owner does.
	if !request.AllFields && !t.Config.EncodedAlone {
		m.Uninformative = frequency.FindUninformative(t.Schema.Fields, samples)
	}
	m.LeaveOutUninformative(t.Schema, samples...)
	m = m.WithNicknames(t.Schema.Nicknames)
	// What an owner encodes may not depend on words that only one file showed.
	if !request.AllFields && !t.Config.EncodedAlone {
		if err := m.LearnEquivalents(t.Job.Pool, samples); err != nil {
			return nil, err
		}
	}
	return m, m.CountValues(t.Job.Pool, samples)
}
