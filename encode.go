package bloomlink

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// GenerateKey returns the content of a new key file for [Encode]: 256 random bits.
func GenerateKey() []byte { return key.New().File() }

// Sealing accounts for a file that was encoded.
type Sealing struct {
	// File counts as Linked the rows that were merged with others.
	File FileSummary
	// Fields and KeyFingerprint must be the same for both owners.
	Fields, KeyFingerprint string
	// Records counts the people, and Unlinkable those who have no anchor of their own.
	Records, Unlinkable int
	Elapsed             time.Duration
}

// Encode seals a file of people with the key in keyPath, so that [Link] can link
// it, without the key, to another that was sealed alike. It writes the records to
// sealedTo, for the linker alone, and the CSV token,id to lookupTo, which stays with the owner.
func Encode(ctx context.Context, path, keyPath string, sealedTo, lookupTo io.Writer, options Options) (_ *Sealing, err error) {
	k, err := key.Load(keyPath)
	if err != nil {
		return nil, err
	}
	j, err := openApart(ctx, path, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	defer j.budget()(&err)
	o, err := j.own()
	if err != nil {
		return nil, err
	}
	outcome, err := sealed.Write(j.pool, sealedTo, o.layout, k, o.people, j.step("sealing", "rows", o.people.Count))
	if err != nil {
		return nil, err
	}
	err = result.Write(lookupTo, Format{}, columnsNamed("token", "id"), j.pool.Workers, len(o.personOf), func(r *result.Row, row int) {
		r.Text(outcome.Tokens[o.personOf[row]].AppendTo(r.Scratch()))
		writeID(r, o.set, uint32(row))
	})
	if err != nil {
		return nil, err
	}
	s := &Sealing{File: o.file, Fields: sealed.DescribeFields(o.layout.Fields), KeyFingerprint: sealed.Fingerprint(k), Records: o.people.Count}
	for _, anchors := range outcome.Anchors {
		if anchors == 0 {
			s.Unlinkable++
		}
	}
	s.Elapsed = time.Since(j.started)
	return s, nil
}

// openApart opens an owner's file, which must be understood without the other owner's. The caller must close the job.
func openApart(ctx context.Context, path string, options Options) (*job, error) {
	j, err := newJob(ctx, options)
	if err != nil {
		return nil, err
	}
	j.config.Apart = true
	if err := j.open([]string{path}); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

// owned is an owner's file, as people.
type owned struct {
	layout   *sealed.Layout
	people   sealed.People
	set      *rows.Set
	personOf []uint32 // by row
	file     FileSummary
}

// mergeThreshold is high because a wrong merge gives two people one token, and so each other's links.
const mergeThreshold = 0.9

// own merges the rows of each person. Left apart, they would share their anchors, and so lose them.
func (j *job) own() (*owned, error) {
	if j.held.Rows > sealed.MaxRecords {
		return nil, fmt.Errorf("%s: has %d rows, and a sealed file takes %d; split it", j.held.File.Path, j.held.Rows, sealed.MaxRecords)
	}
	fields := make([]sealed.Field, len(j.schema.Fields))
	for f, field := range j.schema.Fields {
		fields[f] = sealed.Field{Name: field.Name, Kind: field.Kind}
	}
	layout, err := sealed.NewLayout(fields)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.held.File.Path, err)
	}
	m, clusters, err := j.dedupe(resolve.Cutoff{Threshold: mergeThreshold})
	if err != nil {
		return nil, err
	}
	set := clusters.clustering.Set
	o := &owned{layout: layout, set: set, personOf: memory.Make[uint32](j.pool.Space, set.RowCount()), file: clusters.Summary.Files[0]}
	records := memory.Make[uint32](j.pool.Space, clusters.Summary.Clusters)[:0]
	for row, placing := range clusters.placings {
		if placing.namer == uint32(row) {
			o.personOf[row], records = uint32(len(records)), append(records, set.RecordOf(uint32(row)))
		}
	}
	for row, placing := range clusters.placings {
		o.personOf[row] = o.personOf[placing.namer]
	}
	scratch := parallel.PerWorker(j.pool, func() *[]uint64 { return new([]uint64) })
	o.people = sealed.People{Count: len(records), Record: func(worker, person int) clean.Record {
		record := consensus(scratch(worker), clusters.clustering.People, records[person], len(fields))
		if !m.rules.Usable(record) {
			record = clean.Assemble(scratch(worker), len(fields), func(int) []uint64 { return nil })
		}
		return record
	}}
	o.people.Prefetch = func(persons []uint32) {
		for _, person := range persons {
			for d := range clusters.clustering.People.Records(records[person]) {
				memory.PrefetchTwo(&set.Record(d)[0])
			}
		}
	}
	return o, nil
}

// consensus returns one record for the person of a record, with the commonest value of each field, and of those the fullest.
func consensus(scratch *[]uint64, people *resolve.People, record uint32, fields int) clean.Record {
	const mostVoters = 16
	var room [mostVoters]uint32
	voters := room[:0]
	for d := range people.Records(record) {
		if voters = append(voters, d); len(voters) == mostVoters {
			break
		}
	}
	if len(voters) == 1 {
		return people.Set.Record(record)
	}
	return clean.Assemble(scratch, fields, func(f int) (best []uint64) {
		bestVotes := 0
		for _, d := range voters {
			value, votes := people.Set.Record(d).Field(f), 0
			for _, other := range voters {
				if len(value) > 0 && slices.Equal(value, people.Set.Record(other).Field(f)) {
					votes += len(people.Set.Rows(other))
				}
			}
			if votes > bestVotes || votes == bestVotes && len(value) > len(best) {
				best, bestVotes = value, votes
			}
		}
		return best
	})
}
