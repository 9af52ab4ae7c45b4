package dice

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// tileRows is how many queries pass over a block while it is in the cache.
const tileRows = 64

func (l *linker) linkExactly() error {
	if err := l.listExactly(); err != nil {
		return err
	}
	return l.solve(true, l.step("pairing", "rows", l.sides[0].Rows))
}

// listExactly gives every free row its true shortlist.
func (l *linker) listExactly() error {
	a, b := l.sides[0], l.sides[1]
	rowsA, rowsB := a.freeRows(), b.freeRows()
	if err := l.searchAll("comparing", a, rowsA, b, rowsB); err != nil {
		return err
	}
	// A list with room to spare has all pairs of its row, so B need only search the other rows.
	l.mirror(rowsA)
	crowded := slices.DeleteFunc(rowsA, func(row uint32) bool { return !a.lists[row].full() })
	return l.searchAll("ranking", b, rowsB, a, crowded)
}

// mirror offers rows of A to the rows on their lists.
func (l *linker) mirror(rows []uint32) {
	for _, row := range rows {
		for _, c := range l.sides[0].lists[row] {
			if c != 0 {
				l.sides[1].lists[c.row()].offer(newCandidate(c.rank(), row))
			}
		}
	}
}

// searchAll compares some rows of one side with some of the other, for the lists of the former.
func (l *linker) searchAll(step string, from *side, rows []uint32, to *side, targets []uint32) error {
	if len(rows) == 0 || len(targets) == 0 {
		return nil
	}
	x, err := newIndex(l.pool, to, targets)
	if err != nil {
		return err
	}
	return l.searchIndex(step, from, rows, x)
}

func (l *linker) searchIndex(step string, from *side, rows []uint32, x *index) error {
	advance := l.step(step, "rows", len(rows))
	tile := parallel.PerWorker(l.pool, func() *[tileRows]query { return new([tileRows]query) })
	return l.pool.Ranges(len(rows), tileRows, func(worker, lo, hi int) {
		queries := tile(worker)[:hi-lo]
		for i, row := range rows[lo:hi] {
			queries[i].set(from.clk(row), &from.lists[row])
		}
		x.search(queries, l.least)
		advance(hi - lo)
	})
}

// searchAgain makes a row's list anew from the rows that are still free.
func (l *linker) searchAgain(from *side, row uint32, to *side) (err error) {
	if to.index == nil || to.free < to.index.rows*3/4 {
		if to.index, err = newIndex(l.pool, to, to.freeRows()); err != nil {
			return err
		}
	}
	var q [1]query
	from.lists[row] = shortlist{}
	q[0].set(from.clk(row), &from.lists[row])
	to.index.search(q[:], l.least)
	return l.pool.Context.Err()
}
