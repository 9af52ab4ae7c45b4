// Package rows reads the rows of a table as cleaned records, and holds the ones
// that a job needs again.
package rows

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Reader reads one file of a job.
type Reader struct {
	File   *table.File
	Schema *schema.Schema
	// Side is the file's place in the schema, and Rows its number of rows.
	Side, Rows int
	// Stored is true of the rows of an index, which nobody can mend, so that unreadable values do not stop a job.
	Stored bool
	// NeedsIDs is true of a batch for a register, whose rows cannot go by their numbers.
	NeedsIDs bool
	// Keep lists the columns that a Label carries after the id.
	Keep []int
	// Watch, if set, is shown each batch of a Scan beside the cells that it came from, concurrently.
	Watch func(*Batch, *table.Block)

	scanned   readings
	people    *people
	pooledFor *schema.Schema
}

// Batch is a run of rows.
type Batch struct {
	// Index counts batches in file order.
	Index  int
	words  []uint64
	labels []byte
	// Row i lies between ends[i] and ends[i+1].
	ends []batchEnd
}

type batchEnd struct{ words, labels uint32 }

// Len returns the number of rows.
func (b *Batch) Len() int { return len(b.ends) - 1 }

// Record returns the record of row i.
func (b *Batch) Record(i int) clean.Record { return b.words[b.ends[i].words:b.ends[i+1].words] }

// Label returns the label of row i.
func (b *Batch) Label(i int) Label { return b.labels[b.ends[i].labels:b.ends[i+1].labels] }

// Reset empties the batch, and gives it a number.
func (b *Batch) Reset(index int) {
	*b = Batch{Index: index, words: b.words[:0], labels: b.labels[:0], ends: append(b.ends[:0], batchEnd{})}
}

// Append adds a row.
func (b *Batch) Append(record clean.Record, label Label) {
	b.words, b.labels = append(b.words, record...), append(b.labels, label...)
	b.endRow()
}

// Keep drops all but some rows, which must be in order.
func (b *Batch) Keep(rows []uint32) {
	all := *b
	all.ends = slices.Clone(b.ends)
	b.Reset(b.Index)
	for _, i := range rows {
		b.Append(all.Record(int(i)), all.Label(int(i)))
	}
}

func (b *Batch) endRow() {
	b.ends = append(b.ends, batchEnd{uint32(len(b.words)), uint32(len(b.labels))})
}

// Label holds the cells of a row that go into results, each after its length:
// the id, which is empty if rows go by their numbers, then the columns to keep.
type Label []byte

func (l Label) cut() (cell []byte, rest Label) {
	size, n := binary.Uvarint(l)
	return l[n:][:size], l[n+int(size):]
}

// ID returns the id.
func (l Label) ID() []byte {
	id, _ := l.cut()
	return id
}

// Trim cuts a label with so many kept cells from the front of a longer run of bytes.
func (l Label) Trim(kept int) Label {
	rest := l
	for range 1 + kept {
		_, rest = rest.cut()
	}
	return l[:len(l)-len(rest)]
}

// Kept yields the n cells that were kept.
func (l Label) Kept(n int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		_, rest := l.cut()
		for range n {
			var cell []byte
			if cell, rest = rest.cut(); !yield(cell) {
				return
			}
		}
	}
}

func appendCell(label, cell []byte) []byte {
	return append(binary.AppendUvarint(label, uint64(len(cell))), cell...)
}

// scratch is what one goroutine needs to read rows.
type scratch struct {
	cleaner *clean.Cleaner
	// id is the column of ids, or -1.
	id       int
	cells    [][]byte
	batch    Batch
	readings readings
}

func (r *Reader) newScratch() *scratch {
	return &scratch{cleaner: clean.NewCleaner(r.Schema, r.Side), id: r.IDColumn(), readings: r.newReadings()}
}

// read adds row i of a block to the scratch's batch.
func (r *Reader) read(s *scratch, block *table.Block, i int, frequencies []frequency.Field) {
	b := &s.batch
	s.cells = block.Row(i, s.cells)
	start := len(b.words)
	b.words = r.appendRecord(b.words, s)
	s.note(b.words[start:], block, i)
	b.words = b.words[:start+len(frequency.Blank(frequencies, b.words[start:]))]
	if s.id >= 0 {
		b.labels = appendCell(b.labels, s.cells[s.id])
	} else {
		b.labels = appendCell(b.labels, nil)
	}
	for _, column := range r.Keep {
		b.labels = appendCell(b.labels, s.cells[column])
	}
	b.endRow()
}

// wanted marks the columns that go into records and labels.
func (r *Reader) wanted() []bool {
	wanted := make([]bool, len(r.File.Header))
	for i, column := range r.Schema.Files[r.Side].Columns {
		wanted[i] = column.Role != schema.RoleIgnore || slices.Contains(r.Keep, i)
	}
	return wanted
}

// Scan calls each for every batch, concurrently, with the placeholders that the
// frequencies list taken out. A batch is reused once each returns.
func (r *Reader) Scan(pool parallel.Pool, frequencies []frequency.Field, each func(worker int, b *Batch) error) error {
	if err := r.PoolPeople(pool); err != nil {
		return err
	}
	own, wanted := parallel.PerWorker(pool, r.newScratch), r.wanted()
	if r.Watch != nil {
		wanted = nil
	}
	defer func() { r.scanned = r.sumReadings(own, pool.Workers) }()
	return r.File.ScanColumns(pool.Context, pool.Workers, wanted, func(worker int, block *table.Block) error {
		s := own(worker)
		b := &s.batch
		b.Reset(block.Index)
		for i := range block.Len() {
			r.read(s, block, i, frequencies)
		}
		if r.Watch != nil {
			r.Watch(b, block)
		}
		return each(worker, b)
	})
}
