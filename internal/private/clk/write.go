package clk

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Source says which rows to encode, and how.
type Source struct {
	File   *table.File
	Schema *Schema
	Secret []byte
	// Cells turns a row into a cell for each of the schema's features.
	Cells func(worker int, row [][]byte) [][]byte
}

// Counts says how many CLKs were written, and how many of them have no bit set.
type Counts struct{ Rows, Empty int }

// maxPending is the most text that a worker holds before it waits for its turn.
const maxPending = 4 << 20

// Write writes the JSON file of a table's CLKs, in the order of its rows.
func Write(pool parallel.Pool, w io.Writer, source Source, advance func(rows int)) (Counts, error) {
	out := &orderedFile{w: w, turns: parallel.NewTurns()}
	workers := parallel.PerWorker(pool, func() *worker { return new(worker) })
	err := source.File.Scan(pool.Context, pool.Workers, func(id int, block *table.Block) error {
		defer advance(block.Len())
		own := workers(id)
		err := own.encode(id, &source, block, out)
		// A block that failed must still pass its turn, or later blocks would wait for ever.
		return cmp.Or(err, out.flush(own, block.Index, true))
	})
	if err == nil {
		_, err = io.WriteString(w, "]}")
	}
	return out.Counts, err
}

type worker struct {
	encoder      *Encoder
	row          [][]byte
	clk, pending []byte
	counts       Counts // of what is pending
}

func (w *worker) encode(id int, source *Source, block *table.Block, out *orderedFile) (err error) {
	if w.encoder == nil {
		if w.encoder, err = source.Schema.NewEncoder(source.Secret); err != nil {
			return err
		}
	}
	for i := range block.Len() {
		w.row = block.Row(i, w.row)
		if w.clk, err = w.encoder.Append(w.clk[:0], source.Cells(id, w.row)); err != nil {
			return fmt.Errorf("%s: %w", block.Line(i), err)
		}
		if w.counts.Rows++; !slices.ContainsFunc(w.clk, func(b byte) bool { return b != 0 }) {
			w.counts.Empty++
		}
		w.pending = append(base64.StdEncoding.AppendEncode(append(w.pending, separator+`"`...), w.clk), '"')
		if len(w.pending) > maxPending {
			if err := out.flush(w, block.Index, false); err != nil {
				return err
			}
		}
	}
	return nil
}

const separator = ", "

// orderedFile lets workers write in the order of their blocks.
type orderedFile struct {
	Counts
	w     io.Writer
	turns *parallel.Turns
}

func (f *orderedFile) flush(from *worker, block int, done bool) (err error) {
	f.turns.Await(block)
	text := from.pending
	if f.Rows == 0 && len(text) > 0 {
		text = append([]byte(`{"clks": [`), text[len(separator):]...)
	}
	_, err = f.w.Write(text)
	f.Rows, f.Empty = f.Rows+from.counts.Rows, f.Empty+from.counts.Empty
	from.pending, from.counts = from.pending[:0], Counts{}
	if done {
		f.turns.Pass()
	}
	return err
}
