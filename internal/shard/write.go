package shard

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// share returns which of n things fall to part index, from 1, of so many.
func share(n, index, of int) (lo, hi int) { return n * (index - 1) / of, n * index / of }

// write writes a part, and renumbers the edges as it does. It fills in the header's
// counts, but for the span of the probing file. sets holds the whole held file,
// and the rows of the stretch that have a candidate.
func write(ctx context.Context, w io.Writer, h Header, sets [2]*rows.Set, edges []model.Edge) error {
	lo, hi := share(sets[0].RowCount(), h.Index, h.Of)
	h.Spans[0], h.Rows, h.Edges = hi-lo, [2]int{hi - lo, sets[1].RowCount()}, len(edges)
	content, err := json.Marshal(h)
	if err != nil {
		return err
	}
	if _, err := w.Write(format.Wrap(content)); err != nil {
		return err
	}
	sum := crc32.New(castagnoli)
	body := bufio.NewWriterSize(io.MultiWriter(w, sum), 1<<18) // it keeps its first error for Flush
	for side, first := range [2]int{lo, 0} {
		next, set := first, sets[side]
		for row := uint32(first); int(row) < first+h.Rows[side]; row++ {
			if row%batchRows == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			label, number := set.Label(row)
			label, record := label.Trim(h.Kept[side]), set.Record(set.RecordOf(row)).Trim(h.Fields)
			line := body.AvailableBuffer()
			for _, n := range [...]int{number - next, len(record), len(label)} {
				line = binary.AppendUvarint(line, uint64(n))
			}
			_, _ = body.Write(append(append(line, memory.Bytes(record)...), label...))
			next = number + 1
		}
	}
	for e := range edges {
		edges[e].Y = sets[1].Rows(edges[e].Y)[0]
	}
	_, _ = body.Write(memory.Bytes(edges))
	if err := cmp.Or(body.Flush(), ctx.Err()); err != nil {
		return err
	}
	_, err = w.Write(binary.LittleEndian.AppendUint32(nil, sum.Sum32()))
	return err
}
