package table

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
)

func (d *delimited) survey(ctx context.Context, workers, n int) (int, [][]string, error) {
	var (
		sample    = sampler{size: n, bound: math.MaxUint64}
		spans     = make([][]span, max(workers, 1))
		turn      = sync.NewCond(new(sync.Mutex))
		nextBlock int
	)
	err := d.walk(ctx, workers, func(worker int, b *Block) (err error) {
		spans[worker], err = d.findRows(b.text, spans[worker][:0])
		// Rows get their numbers only once the blocks before are counted.
		turn.L.Lock()
		defer turn.L.Unlock()
		for nextBlock != b.Index {
			turn.Wait()
		}
		for _, s := range spans[worker] {
			sample.offer(b.text[s.start:s.end])
		}
		nextBlock++
		turn.Broadcast()
		return err
	})
	var cells [][]string
	if err == nil {
		cells, err = d.parseSample(sample.chosen())
	}
	if err != nil {
		// Only a scan knows which fault comes first, and on what line.
		return 0, nil, cmp.Or(d.scan(ctx, workers, func(int, *Block) error { return nil }), err)
	}
	return sample.offered, cells, nil
}

type span struct{ start, end uint32 }

// findRows appends the places of the rows that are not empty. It parses only
// those that might be empty or faulty.
func (d *delimited) findRows(text []byte, spans []span) ([]span, error) {
	var scratch Block
	quote := indexFrom(text, 0, '"')
	for start, end := 0, 0; start < len(text); start = end {
		if end = indexFrom(text, start, '\n') + 1; end > quote {
			end = start + d.separator.rowEnd(text[start:])
			if end == start {
				return spans, d.parseCopy(&scratch, text[start:])
			}
			quote = indexFrom(text, end, '"')
		}
		if row := text[start:end]; !d.separator.hasContent(row) || len(row) > MaxCellBytes {
			if err := d.parseCopy(&scratch, row); err != nil {
				return spans, err
			}
			if scratch.Len() == 0 {
				continue
			}
		}
		spans = append(spans, span{uint32(start), uint32(end)})
	}
	return spans, nil
}

func (s separator) hasContent(row []byte) bool {
	for _, c := range row {
		if s.isContent(c) {
			return true
		}
	}
	return false
}

func (d *delimited) parseCopy(b *Block, text []byte) error {
	b.text = append(b.text[:0], text...)
	return d.parse(b)
}

func (d *delimited) parseSample(rows []sampledRow) ([][]string, error) {
	var b Block
	cells := make([][]string, len(rows))
	for i, row := range rows {
		b.text = row.text
		if err := d.parse(&b); err != nil {
			return nil, err
		}
		cells[i] = b.strings(0, d.columns)
	}
	return cells, nil
}

// sampler keeps the rows whose numbers have the lowest hashes, which is an even
// sample that needs no count beforehand.
type sampler struct {
	size    int
	offered int
	bound   uint64 // no higher hash can be among the lowest
	rows    []sampledRow
}

type sampledRow struct {
	number int
	hash   uint64
	text   []byte
}

func (s *sampler) offer(text []byte) {
	s.offered++
	if hash := mix(uint64(s.offered)); hash < s.bound {
		s.rows = append(s.rows, sampledRow{s.offered, hash, bytes.Clone(text)})
		if len(s.rows)/2 > s.size {
			s.prune()
		}
	}
}

func (s *sampler) prune() {
	if size := max(s.size, 0); len(s.rows) > size {
		slices.SortFunc(s.rows, func(a, b sampledRow) int { return cmp.Compare(a.hash, b.hash) })
		s.bound, s.rows = s.rows[size].hash, s.rows[:size]
	}
}

func (s *sampler) chosen() []sampledRow {
	s.prune()
	slices.SortFunc(s.rows, func(a, b sampledRow) int { return cmp.Compare(a.number, b.number) })
	return s.rows
}

// mix is SplitMix64. It is one-to-one, so no two rows tie.
func mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
