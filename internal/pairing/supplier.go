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
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Supplier is the [engine.Supplier] for tables.
type Supplier struct {
	Tables *source.Tables
	// Saved, if set, gives the term frequencies and u, and its blocking keys if they suit the tables.
	Saved *trained.Model
}

// Need implements [engine.Supplier].
func (s Supplier) Need() int64 {
	// Besides its text, a held row takes a sketch, keys and a place among the others.
	const heldRowBytes, keptRowBytes = 270, 80
	held, probing := s.Tables.Held, s.Tables.Probing
	need := held.File.Size + heldRowBytes*int64(held.Rows)
	if s.Tables.Within() {
		return need
	}
	// About as many probing rows again are kept, or more of a much larger table.
	kept := int64(min(probing.Rows, held.Rows+probing.Rows/12))
	return need + kept*(keptRowBytes+probing.File.Size/int64(max(probing.Rows, 1)))
}

// Candidates implements [engine.Supplier].
func (s Supplier) Candidates(request engine.Request) (*engine.Candidates, error) {
	m, err := s.Prepare(request)
	if err != nil {
		return nil, err
	}
	return Search(s.Tables, m, request)
}

// Prepare checks the tables' ids, and returns a model with all that comes before
// training: the term frequencies, u and the blocking keys.
func (s Supplier) Prepare(request engine.Request) (*trained.Model, error) {
	t := s.Tables
	samples, distinct, err := s.sample()
	if err != nil {
		return nil, err
	}
	m, err := s.describeValues(samples, request)
	if err != nil {
		return nil, err
	}
	held := blocking.File{Rows: distinct[t.Held.Side], Sample: samples[t.Held.Side]}
	probing := blocking.File{Rows: distinct[t.Probing.Side], Sample: samples[t.Probing.Side]}
	if m.Plan == nil || !m.Plan.Suits(held.Rows, probing.Rows) {
		m.Plan, err = blocking.NewPlan(t.Job.Pool, m.Rules.Fields, m.Rules.Frequencies, held, probing)
	}
	return m, err
}

// sample returns some records of each table, and about how many distinct ones each has.
func (s Supplier) sample() (samples [][]clean.Record, distinct []int, _ error) {
	t, total := s.Tables, 0
	for _, reader := range t.Readers {
		total += reader.Rows
	}
	advance := t.Job.Step("reading", "rows", total)
	for _, reader := range t.Readers {
		sample, err := reader.Sample(t.Job.Pool, trained.SampleSize(reader.Rows), advance)
		if err != nil {
			return nil, nil, err
		}
		samples, distinct = append(samples, sample.Records), append(distinct, sample.Distinct)
	}
	return samples, distinct, nil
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
	m := &trained.Model{Rules: compare.Rules{Fields: t.Schema.Fields}}
	// An owner who encodes a file must keep the fields that the other owner does.
	if !request.AllFields && !t.Config.EncodedAlone {
		m.Uninformative = frequency.FindUninformative(t.Schema.Fields, samples)
	}
	m.LeaveOutUninformative(t.Schema, samples...)
	m = m.WithNicknames(t.Schema.Nicknames)
	return m, m.CountValues(t.Job.Pool, samples)
}
