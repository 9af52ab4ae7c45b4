// Package owner does an owner's part of a private linkage: it seals a table or
// encodes it as CLKs, and audits the result against the table.
package owner

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// people is an owner's table with the rows of each person merged.
// Left unmerged, they would share their anchors, and so lose them.
type people struct {
	*sealed.Plan
	from *engine.Source
	// personOf has an entry for each row.
	personOf []uint32
}

// mergeThreshold is high because a wrong merge gives two people one token, and so each other's links.
const mergeThreshold = 0.9

// withPeople deduplicates a table, and hands its people to use.
func withPeople(supplier pairing.Supplier, use func(*people) error) error {
	t := supplier.Tables
	path := t.Held.File.Path
	if t.Held.Rows > sealed.MaxRecords {
		return fmt.Errorf("%s: has %d rows, and a sealed file takes %d; split it", path, t.Held.Rows, sealed.MaxRecords)
	}
	fields := make([]sealed.Field, len(t.Schema.Fields))
	for f, field := range t.Schema.Fields {
		fields[f] = sealed.Field{Name: field.Name, Kind: field.Kind}
	}
	layout, err := sealed.NewLayout(fields)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	decider := &probabilistic.Decider{Job: t.Job, Cutoff: resolve.Cutoff{Threshold: mergeThreshold}}
	_, err = engine.Run(t.Job, supplier, decider, func(r *engine.Result) error {
		p, err := newPeople(t.Job.Pool, r, layout)
		if err != nil {
			return err
		}
		return use(p)
	})
	return err
}

func newPeople(pool parallel.Pool, r *engine.Result, layout *sealed.Layout) (p *people, err error) {
	set, rules, groups := r.Sources[0].Set, &r.Candidates.Model.Rules, r.People
	p = &people{from: r.Sources[0], personOf: memory.Make[uint32](pool.Space, set.RowCount())}
	leaders := memory.Make[uint32](pool.Space, r.Clusters)[:0] // the record of each person's leading row
	for row, placing := range r.Placings {
		if placing.Leader == uint32(row) {
			p.personOf[row] = uint32(len(leaders))
			leaders = append(leaders, set.RecordOf(placing.Leader))
		}
	}
	for row, placing := range r.Placings {
		p.personOf[row] = p.personOf[placing.Leader]
	}
	mergers := parallel.PerWorker(pool, func() *merger { return &merger{groups: groups, fields: len(rules.Fields)} })
	blank := new(clean.Builder).Append(nil, len(rules.Fields))
	p.Plan, err = sealed.NewPlan(pool, layout, sealed.People{
		Count: len(leaders),
		Record: func(worker, person int) clean.Record {
			if record := mergers(worker).merge(leaders[person]); rules.Usable(record) {
				return record
			}
			return blank
		},
	})
	return p, err
}

// merger makes one record of a person's. It serves one goroutine.
type merger struct {
	groups  *resolve.People
	fields  int
	voters  []uint32
	builder clean.Builder
	merged  clean.Record
}

// merge returns the record of a record's person. Each field has its commonest value first, and then the others.
func (m *merger) merge(record uint32) clean.Record {
	const mostVoters = 16
	set := m.groups.Set
	m.voters = m.voters[:0]
	for voter := range m.groups.Records(record) {
		if m.voters = append(m.voters, voter); len(m.voters) == mostVoters {
			break
		}
	}
	if len(m.voters) == 1 {
		return set.Record(record)
	}
	m.builder.Reset()
	for f := range m.fields {
		m.builder.Add(f, m.commonest(f))
	}
	for _, voter := range m.voters {
		for f, value := range set.Record(voter).All(m.fields) {
			m.builder.Add(f, value)
		}
	}
	m.merged = m.builder.Append(m.merged[:0], m.fields)
	return m.merged
}

// commonest returns the value of a field that most rows have, and of those the fullest.
func (m *merger) commonest(f int) (best []uint64) {
	set, bestVotes := m.groups.Set, 0
	for _, voter := range m.voters {
		value, votes := set.Record(voter).Field(f), 0
		for _, other := range m.voters {
			if len(value) > 0 && slices.Equal(value, set.Record(other).Field(f)) {
				votes += len(set.Rows(other))
			}
		}
		if votes > bestVotes || votes == bestVotes && len(value) > len(best) {
			best, bestVotes = value, votes
		}
	}
	return best
}
