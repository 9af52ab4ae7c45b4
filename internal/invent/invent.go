// Package invent makes registers of invented people, with families, twins and
// clerical errors, for tests and benchmarks. A seed always gives the same bytes.
//
// The truth is in the ids: "a17-0" and "b17-2" are both rows of person 17.
package invent

import (
	"fmt"
	"slices"
)

// Header is the first line of a register.
const Header = "id,name,birth_date,sex,mother_name,city\n"

// Register is the rows of a file.
type Register []row

type row struct {
	id string
	person
}

// Pair returns two registers of so many rows each, with no repeats. The share
// overlap of each one's people is in the other.
func Pair(seed uint64, rows int, overlap float64) (a, b Register) {
	w := newWorld(seed)
	offset := rows - int(overlap*float64(rows))
	people := w.people(offset + rows)
	for i := range rows {
		a = append(a, w.row("a", people, i, 0))
		b = append(b, w.row("b", people, offset+i, 0))
	}
	return w.shuffle(a), w.shuffle(b)
}

// Duplicated returns a register in which about a quarter of the people have several rows.
func Duplicated(seed uint64, rows int) Register {
	w := newWorld(seed)
	people := w.people(rows)
	var r Register
	for who, nth := 0, 0; len(r) < rows; nth++ {
		if nth > 0 && !w.chance(0.25) {
			who, nth = who+1, 0
		}
		r = append(r, w.row("a", people, who, nth))
	}
	return w.shuffle(r)
}

func (w *world) row(file string, people []person, who, nth int) row {
	return row{fmt.Sprintf("%s%d-%d", file, who, nth), w.record(people[who])}
}

func (w *world) shuffle(r Register) Register {
	w.Shuffle(len(r), func(i, j int) { r[i], r[j] = r[j], r[i] })
	return r
}

// AppendCSV appends the rows, without the [Header], to dst.
func (r Register) AppendCSV(dst []byte) []byte {
	dst = slices.Grow(dst, 96*len(r))
	for _, row := range r {
		dst = fmt.Appendf(dst, "%s,%s,%s,%s,%s,%s\n", row.id, row.name(), row.birth, row.sex, row.mother, row.town)
	}
	return dst
}
