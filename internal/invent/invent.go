// Package invent makes registers of invented people, with families, twins and
// clerical errors, for tests and benchmarks. A seed always gives the same bytes.
//
// The truth is in the ids: "a17-0" and "b17-2" are both rows of person 17.
package invent

import (
	"cmp"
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
	return Plan{Seed: seed, People: rows, Overlap: overlap}.Pair()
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

// Plan describes two registers.
type Plan struct {
	Seed uint64
	// People is how many each register has, and Overlap the share of them who are in both.
	People  int
	Overlap float64
	// Twins is the probability that a child is the twin of the one before. Zero means 0.03.
	Twins float64
	// Noise scales the rate of every clerical error. Zero means 1.
	Noise float64
	// Repeats holds, for each register, the probability that a row is followed by another of its person.
	Repeats [2]float64
	// Frequent is how many more rows one of the people who are in both has in each register.
	Frequent [2]int
}

// Pair returns the registers.
func (p Plan) Pair() (a, b Register) {
	w := newWorld(p.Seed)
	w.twins, w.noise = cmp.Or(p.Twins, w.twins), cmp.Or(p.Noise, w.noise)
	offset := p.People - int(p.Overlap*float64(p.People))
	people := w.people(offset + p.People)
	var registers [2]Register
	for i := range p.People {
		for side, who := range [2]int{i, offset + i} {
			rows := 1
			for p.Repeats[side] > 0 && w.chance(p.Repeats[side]) {
				rows++
			}
			if who == offset {
				rows += p.Frequent[side]
			}
			for nth := range rows {
				registers[side] = append(registers[side], w.row("ab"[side:side+1], people, who, nth))
			}
		}
	}
	return w.shuffle(registers[0]), w.shuffle(registers[1])
}

// Tables returns the registers as tables.
func (p Plan) Tables() (a, b Table) {
	x, y := p.Pair()
	return x.Table(), y.Table()
}

// ID returns the id of a person's nth row in the file "a" or "b".
func ID(file string, who, nth int) string { return fmt.Sprintf("%s%d-%d", file, who, nth) }

func (w *world) row(file string, people []person, who, nth int) row {
	return row{ID(file, who, nth), w.record(people[who])}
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
