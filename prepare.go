package bloomlink

import (
	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// sampleSize returns how many rows of a file the frequencies are counted in.
func sampleSize(rows int) int { return min(max(30_000, rows/12), 1_000_000) }

// prepare checks the files' ids and returns a model with all that comes before
// training: the frequencies, the chances among strangers and the plan of the search.
func (j *job) prepare() (*Model, error) {
	total := 0
	for _, reader := range j.readers {
		total += reader.Rows
	}
	advance := j.step("reading", "rows", total)
	samples, distinct := make([][]clean.Record, len(j.readers)), make([]int, len(j.readers))
	for side, reader := range j.readers {
		sample, err := reader.Sample(j.pool, sampleSize(reader.Rows), advance)
		if err != nil {
			return nil, err
		}
		samples[side], distinct[side] = sample.Records, sample.Distinct
	}
	m := &Model{rules: compare.Rules{Fields: j.schema.Fields}}
	if j.Model != nil {
		if err := j.Model.fits(j.schema.Fields); err != nil {
			return nil, err
		}
		m = j.Model
		blankPlaceholders(m.rules.Frequencies, samples)
	} else if j.Method != CIDACS && !j.config.Apart { // the method and the other owner count on every field
		m.idle = frequency.FindUninformative(j.schema.Fields, samples)
	}
	m.leaveOutIdle(j.schema, samples...)
	m = m.knowing(j.schema.Nicknames)
	if j.Model == nil {
		if err := j.countValues(m, samples); err != nil {
			return nil, err
		}
	}
	file := func(side int) blocking.File { return blocking.File{Rows: distinct[side], Sample: samples[side]} }
	held, probing := file(j.held.Side), file(j.probing.Side)
	if m.plan != nil && m.plan.Suits(held.Rows, probing.Rows) {
		return m, nil
	}
	var err error
	m.plan, err = blocking.NewPlan(j.pool, m.rules.Fields, m.rules.Frequencies, held, probing)
	return m, err
}

// leaveOutIdle empties the model's idle fields, in the samples and in all rows that the schema reads from now on.
func (m *Model) leaveOutIdle(s *schema.Schema, samples ...[]clean.Record) {
	for f, idle := range m.idle {
		if !idle {
			continue
		}
		s.LeaveOut(f, "says little of the person, since rows of one person often differ in it")
		for _, sample := range samples {
			for i, record := range sample {
				sample[i] = record.Without(f, len(s.Fields))
			}
		}
	}
}

// countValues sets a model's frequencies and chances, and takes the placeholders that it finds out of the samples.
func (j *job) countValues(m *Model, samples [][]clean.Record) error {
	people := make([][]frequency.Person, len(samples))
	err := j.pool.Each(len(samples), func(_, side int) { people[side] = frequency.People(m.rules.Fields, samples[side]) })
	if err != nil {
		return err
	}
	if m.rules.Frequencies, err = frequency.Count(j.pool, m.rules.Fields, people); err != nil {
		return err
	}
	if frequency.FindPlaceholders(m.rules.Frequencies, m.rules.Fields, people) {
		blankPlaceholders(m.rules.Frequencies, samples)
		if err := j.recount(m, people); err != nil {
			return err
		}
	}
	return m.rules.LearnU(j.pool, samples)
}

// recount counts a model's frequencies anew, keeping its placeholders.
func (j *job) recount(m *Model, people [][]frequency.Person) error {
	frequencies, err := frequency.Count(j.pool, m.rules.Fields, people)
	for f := range frequencies {
		frequencies[f].Placeholders = m.rules.Frequencies[f].Placeholders
	}
	m.rules.Frequencies = frequencies
	return err
}

func blankPlaceholders(frequencies []frequency.Field, samples [][]clean.Record) {
	for _, sample := range samples {
		for i, record := range sample {
			sample[i] = frequency.Blank(frequencies, record)
		}
	}
}
