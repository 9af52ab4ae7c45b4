package resolve

import (
	"iter"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// People groups the records of one file into people. A person goes by the number of one of their records.
type People struct {
	Set *rows.Set
	// parent is a union-find forest; next threads each person's records into a ring.
	parent, next, size []uint32
}

// NewPeople starts with each record as a person.
func NewPeople(set *rows.Set) *People {
	column := func() []uint32 { return memory.Make[uint32](set.Space, set.Len()) }
	p := &People{Set: set, parent: column(), next: column(), size: column()}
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

// grouped reports whether a record's person has other records.
func (p *People) grouped(record uint32) bool { return p.next[record] != record }

// Records yields a person's records.
func (p *People) Records(person uint32) iter.Seq[uint32] {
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

// unite joins the people of two records, unless they are one.
func (p *People) unite(x, y uint32) {
	if x, y = p.Of(x), p.Of(y); x != y {
		p.join(x, y)
	}
}

// release makes each marked record a person of its own.
func (p *People) release(marked []bool) {
	old := *p
	*p = *NewPeople(p.Set)
	for person := range uint32(p.Set.Len()) {
		if old.parent[person] != person || old.size[person] == 1 {
			continue
		}
		first := true
		var kept uint32
		for d := range old.Records(person) {
			switch {
			case marked[d]:
			case first:
				kept, first = d, false
			default:
				kept = p.join(kept, d)
			}
		}
	}
}

// mostWitnesses is how many records speak for a person, so that the cost of a comparison is bounded.
const mostWitnesses = 5

// witnesses appends the record that brought a person into question, and a few that stand for their others.
func (p *People) witnesses(witnesses []model.Witness, record uint32) []model.Witness {
	witnesses = append(witnesses, p.witness(record))
	others := p.size[p.Of(record)] - 1
	taken := min(others, mostWitnesses-1)
	for range taken {
		for range min(others/taken, 8) {
			record = p.next[record]
		}
		weight := float32(others) / float32(taken)
		witnesses = append(witnesses, model.Witness{Record: p.Set.Record(record), Weight: weight})
	}
	return witnesses
}

func (p *People) witness(record uint32) model.Witness {
	return model.Witness{Record: p.Set.Record(record), Weight: 1}
}
