package rows

import (
	"fmt"

	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/table"
)

// leastUnread is the fewest values that can show a whole column to be unreadable.
const leastUnread = 3

// readings counts what became of the values of some rows.
type readings struct {
	// read is indexed by field, and unread by column.
	read   []int
	unread []unread
}

// unread counts the values of a column that could not be read, and places the first.
type unread struct {
	count, field int
	block        int
	line         table.Line
}

func (r *Reader) newReadings() readings {
	return readings{make([]int, len(r.Schema.Fields)), make([]unread, len(r.Schema.Files[r.Side].Columns))}
}

// note counts the values of row i of a block, which the scratch has just cleaned into a record.
func (s *scratch) note(record clean.Record, block *table.Block, i int) {
	for f := range s.readings.read {
		if len(record.Field(f)) > 0 {
			s.readings.read[f]++
			continue
		}
		s.cleaner.Unread(f, s.cells, func(column int) {
			s.readings.unread[column].add(unread{1, f, block.Index, block.Line(i)})
		})
	}
}

func (u *unread) add(more unread) {
	total := u.count + more.count
	if u.count == 0 || more.count > 0 && more.block < u.block {
		*u = more
	}
	u.count = total
}

// sumReadings adds up the counts of all workers.
func (r *Reader) sumReadings(own func(worker int) *scratch, workers int) readings {
	sum := r.newReadings()
	for worker := range workers {
		part := own(worker).readings
		for f, n := range part.read {
			sum.read[f] += n
		}
		for column, u := range part.unread {
			sum.unread[column].add(u)
		}
	}
	return sum
}

// checkReadable refuses a column of which most values could not be read.
func (r *Reader) checkReadable(counts readings, cleaner *clean.Cleaner) error {
	for column, u := range counts.unread {
		if u.count >= leastUnread && u.count > counts.read[u.field] {
			return fmt.Errorf("%s: most values of column %q cannot be read, this one among them: each must be %s; "+
				"mend them, or give the column another role or \"ignore\" in Options.Config",
				u.line, r.File.Header[column], cleaner.Expected(u.field))
		}
	}
	return nil
}

// Unread returns how many values of a column the last Scan could not read.
func (r *Reader) Unread(column int) int {
	if r.scanned.unread == nil {
		return 0
	}
	return r.scanned.unread[column].count
}
