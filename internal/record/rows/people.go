package rows

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/text"
	"github.com/zeebo/xxh3"
)

// people holds one record for each person id that several rows have, with the values of them all.
// Each of those rows is read as that record, so later steps take them for identical rows.
type people struct {
	column  int
	records *memory.Arena
	byID    map[string]memory.Place
}

// PoolPeople reads the file for the rows that share a person id, if it has such a column. Only the
// first call does anything. Reading calls it, but a file that is to be narrowed needs it before that.
func (r *Reader) PoolPeople(pool parallel.Pool) error {
	column := r.Schema.Files[r.Side].PersonID()
	if column < 0 || r.people != nil && r.pooledFor == r.Schema {
		return nil
	}
	repeated, err := r.repeatedPeople(pool, column)
	if err != nil {
		return err
	}
	p := &people{column: column, records: &memory.Arena{Space: pool.Space}, byID: map[string]memory.Place{}}
	if len(repeated) > 0 {
		set, err := r.collectPeople(pool, column, repeated)
		if err != nil {
			return err
		}
		p.pool(set, r.Schema.Fields)
	}
	r.people, r.pooledFor = p, r.Schema
	return nil
}

// repeatedPeople returns the hashes of the person ids that more than one row has, in order.
func (r *Reader) repeatedPeople(pool parallel.Pool, column int) (repeated []uint64, err error) {
	wanted := make([]bool, len(r.File.Header))
	wanted[column] = true
	lists, own := make([][]uint64, pool.Workers), parallel.PerWorker(pool, r.newScratch)
	err = r.File.ScanColumns(pool.Context, pool.Workers, wanted, func(worker int, block *table.Block) error {
		s := own(worker)
		for i := range block.Len() {
			if s.cells = block.Row(i, s.cells); s.cleaner.NamesSomebody(s.cells[column]) {
				lists[worker] = append(lists[worker], xxh3.Hash(text.Trim(s.cells[column])))
			}
		}
		return nil
	})
	hashes := slices.Concat(lists...)
	slices.Sort(hashes)
	for i := 1; i < len(hashes); i++ {
		if hashes[i] == hashes[i-1] {
			repeated = append(repeated, hashes[i])
		}
	}
	return slices.Compact(repeated), err
}

// collectPeople returns the rows whose person ids have some hashes, labelled with those ids.
func (r *Reader) collectPeople(pool parallel.Pool, column int, hashes []uint64) (*Set, error) {
	collected, own := NewCollector(pool.Space), parallel.PerWorker(pool, r.newScratch)
	err := r.File.ScanColumns(pool.Context, pool.Workers, r.wanted(), func(worker int, block *table.Block) error {
		s := own(worker)
		b := &s.batch
		b.Reset(block.Index)
		for i := range block.Len() {
			s.cells = block.Row(i, s.cells)
			id := text.Trim(s.cells[column])
			if _, found := slices.BinarySearch(hashes, xxh3.Hash(id)); found {
				b.words, b.labels = s.cleaner.Append(b.words, s.cells), appendCell(b.labels, id)
				b.endRow()
			}
		}
		collected.Add(b, nil)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return collected.Set(pool, len(r.Schema.Fields), ByContent)
}

// member is so many identical rows of a person.
type member struct {
	id     []byte
	record uint32
	rows   int
}

// pool makes the record of each person. The values of their commonest row come first, and
// ties go by content, so that the order of the rows does not matter.
func (p *people) pool(set *Set, fields []schema.Field) {
	members := make([]member, set.RowCount())
	for row := range uint32(len(members)) {
		label, _ := set.Label(row)
		members[row] = member{label.ID(), set.RecordOf(row), 1}
	}
	slices.SortFunc(members, func(x, y member) int {
		return cmp.Or(bytes.Compare(x.id, y.id), cmp.Compare(x.record, y.record))
	})
	var (
		own     []member
		builder clean.Builder
		record  []uint64
	)
	for i, m := range members {
		if last := len(own) - 1; last >= 0 && own[last].record == m.record {
			own[last].rows++
		} else {
			own = append(own, m)
		}
		if i+1 < len(members) && bytes.Equal(members[i+1].id, m.id) {
			continue
		}
		slices.SortStableFunc(own, func(x, y member) int { return y.rows - x.rows })
		builder.Reset()
		builder.SetPerson(xxh3.Hash(m.id))
		addLimitingEvents(&builder, set, fields, own)
		for _, each := range own {
			for f, value := range set.Record(each.record).All(set.fields) {
				if fields[f].Kind != kind.Event {
					builder.Add(f, value)
				}
			}
		}
		record, own = builder.Append(record[:0], set.fields), own[:0]
		space, at := memory.Take[uint64](p.records, len(record))
		copy(space, record)
		p.byID[string(m.id)] = at
	}
}

// addLimitingEvents adds the one date of each event that holds the order for all of a person's rows:
// the last of those that come first, such as visits, and the first of those that follow.
func addLimitingEvents(builder *clean.Builder, set *Set, fields []schema.Field, own []member) {
	for f, field := range fields {
		var limit []uint64
		for i := 0; field.Kind == kind.Event && i < len(own); i++ {
			event := set.Record(own[i].record).Field(f)
			if len(event) == 0 {
				continue
			}
			if follows := clean.Event(event[0])&clean.Second != 0; limit == nil || follows == (event[0] < limit[0]) {
				limit = event
			}
		}
		builder.Add(f, limit)
	}
}

// appendRecord appends the record of the scratch's cells, or of the person whose row they are.
func (r *Reader) appendRecord(dst []uint64, s *scratch) []uint64 {
	if p := r.people; p != nil {
		if at, pooled := p.byID[string(text.Trim(s.cells[p.column]))]; pooled {
			return append(dst, clean.Record(p.records.At(at)).Trim(len(r.Schema.Fields))...)
		}
	}
	return s.cleaner.Append(dst, s.cells)
}

// OnePerson reports whether a person id says that the rows of a record are one person.
func (s *Set) OnePerson(d uint32) bool { return s.Record(d).Pooled(s.fields) }
