// Package people keeps who is who in a register: the person of each row, the
// rows of each person, the ids that were retired, and the log. It holds no value of any row, not even its id.
//
// The table is a list of runs, which are segments of the store and never change. An edit
// appends a run with all the rows of each person that it touched, and with its lines of
// the log. The newest run that knows a person has the last word. Small runs are merged as they pile up.
//
// Runs are mapped, so all reading must be done within the store's Guard.
package people

import (
	"cmp"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/index/store"
)

// Place is a stored row: the number of its source, and its serial there.
type Place struct{ Source, Serial uint32 }

// Compare orders places by source, and then as they are stored.
func (p Place) Compare(other Place) int {
	return cmp.Compare(uint64(p.Source)<<32|uint64(p.Serial), uint64(other.Source)<<32|uint64(other.Serial))
}

// Row is a stored row, and where it belongs. Runs store it as it lies in memory.
type Row struct {
	Place
	Person      ID
	Probability float32
}

// Sort puts rows in the order of their places.
func Sort(rows []Row) { slices.SortFunc(rows, byPlace) }

func byPlace(x, y Row) int { return x.Compare(y.Place) }

// Table is the runs, oldest first.
type Table []*store.Segment

// Valid reports whether each segment has the shape of a run.
func (t Table) Valid() bool {
	return !slices.ContainsFunc(t, func(s *store.Segment) bool { return len(s.Sizes) != sections })
}

// Find returns the row in a place. It has no person if it is new.
func (t Table) Find(place Place) Row {
	for _, s := range slices.Backward(t) {
		if row, found := (run{s}).find(place); found {
			return row
		}
	}
	return Row{Place: place}
}

// Fill is Find for many rows.
func (t Table) Fill(rows []Row) {
	// A search costs about as much as reading so many rows in order.
	const searchCost = 64
	if len(rows)*searchCost < (&store.Table{Segments: t}).Rows() || !slices.IsSortedFunc(rows, byPlace) {
		for i := range rows {
			rows[i] = t.Find(rows[i].Place)
		}
		return
	}
	for _, s := range t {
		rest := rows
		for _, row := range all[Row](run{s}, rowsSection) {
			// Galloping keeps a small run from costing as much as all the rows.
			reach := 1
			for reach < len(rest) && rest[reach-1].Compare(row.Place) < 0 {
				reach *= 2
			}
			i, _ := slices.BinarySearchFunc(rest[:min(reach, len(rest))], row.Place, Row.Compare)
			for rest = rest[i:]; len(rest) > 0 && rest[0].Place == row.Place; rest = rest[1:] {
				rest[0] = row
			}
		}
	}
}

// AppendRows appends the rows of a person who is not retired.
func (t Table) AppendRows(rows []Row, person ID) []Row {
	before := len(rows)
	for i := len(t) - 1; i >= 0 && len(rows) == before; i-- {
		rows = run{t[i]}.appendRows(rows, person)
	}
	return rows
}

// Resolve follows an id through its merges. It returns zero if the person was removed.
func (t Table) Resolve(person ID) ID {
	for _, s := range t {
		for into, retired := (run{s}).retirementOf(person); retired; into, retired = (run{s}).retirementOf(person) {
			person = into
		}
	}
	return person
}

// Log returns the changes, oldest first.
func (t Table) Log() (log []Change) {
	for _, s := range t {
		log = append(log, all[Change](run{s}, logSection)...)
	}
	return log
}

// Write stores a segment.
type Write func(rows int, sections [][]byte) (*store.Segment, error)

// Append returns the table with a new run. That has all the rows of the
// people who changed, in the order of their places, and the new lines of the log.
func (t Table) Append(write Write, rows []Row, log []Change) (Table, error) {
	if len(rows)+len(log) == 0 {
		return t, nil
	}
	added, err := write(len(rows), layOut(rows, log))
	if err != nil {
		return nil, err
	}
	t = append(slices.Clip(t), added)
	// Merging runs is cheap beside finding people, but a small edit must not wait for a large merge.
	const mergeFactor, cheapMerge, manyRuns = 64, 1 << 18, 32
	mostRows := max(mergeFactor*len(rows), cheapMerge)
	if len(t) > manyRuns {
		mostRows = math.MaxInt
	}
	lo, hi := store.Pile(t, mostRows, math.MaxInt, math.MaxInt)
	if lo == hi {
		return t, nil
	}
	rows = t.inForce(lo, hi)
	merged, err := write(len(rows), layOut(rows, t[lo:hi].Log()))
	return slices.Replace(t, lo, hi, merged), err
}

// inForce returns the rows of the runs from lo to hi, less those of people whom a later run knows.
func (t Table) inForce(lo, hi int) (rows []Row) {
	var known []uint64
	mark := func(person ID) {
		known = append(known, make([]uint64, max(0, int(person/64)+1-len(known)))...)
		known[person/64] |= 1 << (person % 64)
	}
	outdated := func(row Row) bool {
		return int(row.Person/64) < len(known) && known[row.Person/64]>>(row.Person%64)&1 != 0
	}
	for i := len(t) - 1; i >= lo; i-- {
		own := all[Row](run{t[i]}, rowsSection)
		if i < hi {
			rows = merge(rows, slices.DeleteFunc(slices.Clone(own), outdated))
		}
		for _, row := range own {
			mark(row.Person)
		}
		for _, retired := range all[retirement](run{t[i]}, retiredSection) {
			mark(retired.person)
		}
	}
	return rows
}

// merge joins two lists that are in the order of their places.
func merge(xs, ys []Row) []Row {
	rows := make([]Row, 0, len(xs)+len(ys))
	for len(xs) > 0 && len(ys) > 0 {
		if byPlace(ys[0], xs[0]) < 0 {
			xs, ys = ys, xs
		}
		rows, xs = append(rows, xs[0]), xs[1:]
	}
	return append(append(rows, xs...), ys...)
}
