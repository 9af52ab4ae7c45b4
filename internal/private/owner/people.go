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
	sealed.People
	layout *sealed.Layout
	from   *engine.Source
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
		return use(newPeople(t.Job.Pool, r, layout))
	})
	return err
}

func newPeople(pool parallel.Pool, r *engine.Result, layout *sealed.Layout) *people {
	set, rules, groups := r.Sources[0].Set, &r.Candidates.Model.Rules, r.People
	p := &people{layout: layout, from: r.Sources[0], personOf: memory.Make[uint32](pool.Space, set.RowCount())}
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
	scratch := parallel.PerWorker(pool, func() *[]uint64 { return new([]uint64) })
	p.Count = len(leaders)
	p.Record = func(worker, person int) clean.Record {
		record := consensus(scratch(worker), groups, leaders[person], len(rules.Fields))
		if !rules.Usable(record) {
			return clean.Assemble(scratch(worker), len(rules.Fields), func(int) []uint64 { return nil })
		}
		return record
	}
	p.Prefetch = func(persons []uint32) {
		for _, person := range persons {
			for record := range groups.Records(leaders[person]) {
				memory.PrefetchTwo(&set.Record(record)[0])
			}
		}
	}
	return p
}

// consensus returns one record for the person of a record, with the
// commonest value of each field, and of those the fullest.
func consensus(scratch *[]uint64, groups *resolve.People, record uint32, fields int) clean.Record {
	const mostVoters = 16
	var room [mostVoters]uint32
	set, voters := groups.Set, room[:0]
	for voter := range groups.Records(record) {
		if voters = append(voters, voter); len(voters) == mostVoters {
			break
		}
	}
	if len(voters) == 1 {
		return set.Record(record)
	}
	return clean.Assemble(scratch, fields, func(f int) (best []uint64) {
		bestVotes := 0
		for _, voter := range voters {
			value, votes := set.Record(voter).Field(f), 0
			for _, other := range voters {
				if len(value) > 0 && slices.Equal(value, set.Record(other).Field(f)) {
					votes += len(set.Rows(other))
				}
			}
			if votes > bestVotes || votes == bestVotes && len(value) > len(best) {
				best, bestVotes = value, votes
			}
		}
		return best
	})
}
