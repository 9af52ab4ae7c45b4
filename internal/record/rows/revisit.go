package rows

import (
	"fmt"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Visit is a row of a file that is read again.
type Visit struct {
	Record clean.Record
	Label  Label
	// Number is the row's in the file, from zero, and Row is its number in the set, if it was Kept.
	Number int
	Row    uint32
	Kept   bool
}

// Revisit reads the file that a set was collected from, but spends no cleaning on the set's
// rows that skip marks. It calls each for all others, one at a time and in order, and advance
// for the rows gone through.
func (r *Reader) Revisit(
	pool parallel.Pool, frequencies []frequency.Field, set *Set, skip []bool,
	each func(Visit) error, advance func(rows int),
) error {
	var (
		own     = parallel.PerWorker(pool, r.newScratch)
		lists   = make([][]Visit, pool.Workers)
		turns   = parallel.NewTurns()
		failure error
	)
	return r.File.ScanColumns(pool.Context, pool.Workers, r.wanted(), func(worker int, block *table.Block) error {
		s, visits := own(worker), lists[worker][:0]
		s.batch.Reset(block.Index)
		same := block.Len() == 0 || block.Index < len(set.parts) && block.Len() == set.parts[block.Index].rows
		for i := 0; same && i < block.Len(); i++ {
			if row, kept := set.RowAt(block.Index, uint32(i)); !kept || !skip[row] {
				r.read(s, block, i, frequencies)
				visits = append(visits, Visit{Number: set.firstNumber[block.Index] + i, Row: row, Kept: kept})
			}
		}
		lists[worker] = visits

		turns.Await(block.Index)
		defer turns.Pass()
		if failure == nil && !same {
			failure = fmt.Errorf("%s: the file changed while it was being read; run again once it is saved",
				r.File.Path)
		}
		for i := 0; i < len(visits) && failure == nil; i++ {
			visits[i].Record, visits[i].Label = s.batch.Record(i), s.batch.Label(i)
			failure = each(visits[i])
		}
		if failure == nil {
			advance(block.Len())
		}
		return failure
	})
}
