package shard

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

const batchRows = 1 << 14

// start is where a part's batches, probing rows and edges go among all.
type start struct {
	batches       [2]int
	probing, edge int
}

// after returns the start of the part that follows one.
func (s start) after(part *File) start {
	for side, rows := range part.Rows {
		s.batches[side] += rows/batchRows + 1
	}
	s.probing += part.Rows[1]
	s.edge += part.Edges
	return s
}

// load puts the parts that gather returned together, as one search of the whole
// files would have left them. fields are those of the records, or nil for rows.Named,
// and held is the order that the held records were numbered in.
func load(
	pool parallel.Pool, parts []*File, fields []schema.Field, held rows.Order, advance func(rows int),
) (sets [2]*rows.Set, edges []model.Edge, err error) {
	starts := make([]start, len(parts)+1)
	for p, part := range parts {
		starts[p+1] = starts[p].after(part)
	}
	edges = memory.Make[model.Edge](pool.Space, starts[len(parts)].edge)
	collectors := [2]*rows.Collector{rows.NewCollector(pool.Space), rows.NewCollector(pool.Space)}
	faults := make([]error, len(parts))
	err = pool.Each(len(parts), func(_, p int) {
		faults[p] = parts[p].read(func(r *bufio.Reader) error {
			for side, collector := range collectors {
				if err := parts[p].readRows(r, fields, side, collector, starts[p].batches[side], advance); err != nil {
					return err
				}
			}
			_, err := io.ReadFull(r, memory.Bytes(edges[starts[p].edge:starts[p+1].edge]))
			return err
		})
	})
	err = cmp.Or(err, cmp.Or(faults...))
	for side, order := range [2]rows.Order{held, rows.ByRow} {
		if err == nil {
			sets[side], err = collectors[side].Set(pool, max(len(fields), 1), order)
		}
	}
	if err != nil {
		return sets, nil, err
	}
	// A record that is in several parts has the same candidates in each.
	kept := edges[:0]
	for p, part := range parts {
		for _, edge := range edges[starts[p].edge:starts[p+1].edge] {
			if int(edge.X) >= sets[0].Len() || int(edge.Y) >= part.Rows[1] || !soundEdge(edge) {
				return sets, nil, part.damaged()
			}
			row := uint32(starts[p].probing) + edge.Y
			edge.Y = sets[1].RecordOf(row)
			if sets[1].Rows(edge.Y)[0] == row {
				kept = append(kept, edge)
			}
		}
	}
	return sets, kept, nil
}

func (f *File) readRows(
	r *bufio.Reader, fields []schema.Field, side int, collector *rows.Collector, index int, advance func(int),
) error {
	var (
		batch   rows.Batch
		numbers []uint32
		record  clean.Record
		label   rows.Label
	)
	for left, span := f.Rows[side], f.Spans[side]; left >= 0; left, index = left-batchRows, index+1 {
		batch.Reset(index)
		next := 0
		for numbers = numbers[:0]; len(numbers) < min(left, batchRows); next++ {
			var sizes [3]int
			for i, most := range [3]int64{int64(span - next - 1), math.MaxUint16, f.end - f.start} {
				size, err := binary.ReadUvarint(r)
				sizes[i] = int(size)
				if err != nil || most < 0 || size > uint64(most) {
					return cmp.Or(err, errDamaged)
				}
			}
			passed, words, labelBytes := sizes[0], sizes[1], sizes[2]
			next += passed
			record, label = slices.Grow(record[:0], words)[:words], slices.Grow(label[:0], labelBytes)[:labelBytes]
			for _, into := range [...][]byte{memory.Bytes(record), label} {
				if _, err := io.ReadFull(r, into); err != nil {
					return err
				}
			}
			if !soundRecord(record, fields) || !soundLabel(label, f.Kept[side]) {
				return errDamaged
			}
			batch.Append(record, label)
			numbers = append(numbers, uint32(next))
		}
		if left < batchRows {
			next = span
		}
		collector.AddAmong(&batch, numbers, next)
		span -= next
		advance(len(numbers))
	}
	return nil
}
