// Package resolve turns the evidence about pairs into links and clusters.
package resolve

import (
	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/rows"
	"github.com/bloomlink/bloomlink/internal/tune"
)

// People groups the records of one file into people. A person goes by the number of one of their records.
type People struct {
	Set *rows.Set
	// parent is a union-find forest; next threads each person's records into a ring.
	parent, next, size []uint32
}

// NewPeople starts with each record as a person.
func NewPeople(set *rows.Set) *People {
	p := &People{Set: set, parent: make([]uint32, set.Len()), next: make([]uint32, set.Len()), size: make([]uint32, set.Len())}
	for d := range uint32(set.Len()) {
		p.parent[d], p.next[d], p.size[d] = d, d, 1
	}
	return p
}

// Of returns the person of a record.
func (p *People) Of(record uint32) uint32 {
	for p.parent[record] != record {
		record = p.parent[record]
	}
	return record
}

// Records yields a person's records.
func (p *People) Records(person uint32) func(yield func(uint32) bool) {
	return func(yield func(uint32) bool) {
		for d := person; yield(d) && p.next[d] != person; {
			d = p.next[d]
		}
	}
}

// RowCount returns how many rows a person has.
func (p *People) RowCount(person uint32) (n int) {
	for d := range p.Records(person) {
		n += len(p.Set.Rows(d))
	}
	return n
}

func (p *People) join(x, y uint32) uint32 {
	if p.size[x] < p.size[y] {
		x, y = y, x
	}
	p.parent[y], p.size[x] = x, p.size[x]+p.size[y]
	p.next[x], p.next[y] = p.next[y], p.next[x]
	return x
}

// mostWitnesses is how many records speak for a person, so that the cost of a comparison is bounded.
var mostWitnesses = uint32(tune.F("witnesses", 5))

// witnesses appends the record that brought a person into question and a few of their others.
func (p *People) witnesses(records []clean.Record, record uint32) []clean.Record {
	records = append(records, p.Set.Record(record))
	person := p.Of(record)
	step, skipped, taken := min(p.size[person]/mostWitnesses, 8), uint32(0), uint32(1)
	for d := range p.Records(person) {
		if skipped++; d != record && skipped >= step {
			records, skipped, taken = append(records, p.Set.Record(d)), 0, taken+1
		}
		if taken == mostWitnesses {
			break
		}
	}
	return records
}

// informative reports whether identical copies of a record must be one person:
// nobody else among so many is expected to have it, or it has a full name with
// a whole birth date or a personal number.
func informative(judge *model.Judge, record clean.Record, population int) bool {
	return frequency.Identity(judge.Fields, record) != 0 || judge.Pair(record, record).Ratio >= 4*float64(population+model.LeastPopulation)
}

func probability(odds float64) float64 { return odds / (1 + odds) }
