package invent

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Table is a register whose layout can be changed. Its first column is the id. Each method
// returns a new table, and panics at a column that is not there.
type Table struct {
	Header []string
	Rows   [][]string
	people []person
}

// Table returns the register under the columns of [Header].
func (r Register) Table() Table {
	t := Table{Header: strings.Split(strings.TrimSpace(Header), ",")}
	for _, row := range r {
		t.Rows = append(t.Rows, []string{row.id, row.name(), row.birth, row.sex, row.mother, row.town})
		t.people = append(t.people, row.person)
	}
	return t
}

// Row gives the cell of one row in a column.
type Row func(column string) string

func (t Table) column(name string) int {
	i := slices.Index(t.Header, name)
	if i < 0 {
		panic("invent: no column " + name)
	}
	return i
}

func (t Table) row(i int) Row {
	return func(column string) string { return t.Rows[i][t.column(column)] }
}

// Select keeps the id and these columns.
func (t Table) Select(columns ...string) Table {
	chosen := Table{Header: append([]string{"id"}, columns...), Rows: make([][]string, len(t.Rows)), people: t.people}
	for i := range t.Rows {
		for _, column := range chosen.Header {
			chosen.Rows[i] = append(chosen.Rows[i], t.row(i)(column))
		}
	}
	return chosen
}

// Drop leaves a column out. Without "name", a table is like a register of births that names only the mother.
func (t Table) Drop(column string) Table {
	i := t.column(column)
	return t.Select(slices.Concat(t.Header[1:i], t.Header[i+1:])...)
}

// Rename gives a column another header.
func (t Table) Rename(column, header string) Table {
	t.Header = slices.Clone(t.Header)
	t.Header[t.column(column)] = header
	return t
}

// Set rewrites the cells of a column, which it adds if need be.
func (t Table) Set(column string, cell func(Row) string) Table {
	return t.set(column, func(i int) string { return cell(t.row(i)) })
}

func (t Table) set(column string, cell func(i int) string) Table {
	if !slices.Contains(t.Header, column) {
		t.Header = append(slices.Clip(t.Header), column)
	}
	rows, at := make([][]string, len(t.Rows)), t.column(column)
	for i, row := range t.Rows {
		rows[i] = make([]string, len(t.Header))
		copy(rows[i], row)
		rows[i][at] = cell(i)
	}
	t.Rows = rows
	return t
}

// Where keeps some rows, such as the cohort that is part of a census.
func (t Table) Where(wanted func(Row) bool) Table {
	kept := Table{Header: t.Header}
	for i, row := range t.Rows {
		if wanted(t.row(i)) {
			kept.Rows, kept.people = append(kept.Rows, row), append(kept.people, t.people[i])
		}
	}
	return kept
}

// SurnameFirst moves the last word of each name in a column to the front, with no comma.
func (t Table) SurnameFirst(column string) Table {
	return t.Set(column, func(row Row) string {
		name := row(column)
		space := strings.LastIndexByte(name, ' ')
		if space < 0 {
			return name
		}
		return name[space+1:] + " " + name[:space]
	})
}

// Numbers adds a column of valid CPF numbers. The share borrowed of the rows
// bear the mother's, which siblings share, and the others their person's own.
func (t Table) Numbers(column string, borrowed float64) Table {
	random := rand.New(rand.NewPCG(uint64(len(t.Rows)), uint64(t.Rows[0][0][0])))
	return t.set(column, func(i int) string {
		if random.Float64() < borrowed {
			return Number(t.people[i].mothers)
		}
		return Number(t.people[i].own)
	})
}

// Number returns the nth valid CPF number. Neighbours do not look alike.
func Number(n int) string {
	digits := fmt.Appendf(nil, "%09d", rand.New(rand.NewPCG(uint64(n), 11)).IntN(1e9))
	for range 2 {
		sum := 0
		for i, digit := range digits {
			sum += int(digit-'0') * (len(digits) + 1 - i)
		}
		digits = append(digits, byte('0'+sum*10%11%10))
	}
	return string(digits)
}

// IDs returns the first column.
func (t Table) IDs() (ids []string) {
	for _, row := range t.Rows {
		ids = append(ids, row[0])
	}
	return ids
}

// CSV returns the table as a file.
func (t Table) CSV() []byte {
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(append([][]string{t.Header}, t.Rows...)) // a buffer takes every write
	return file.Bytes()
}

// Echo adds to each name in a column three words that follow from its first letters, and so say nothing new.
func (t Table) Echo(column string) Table {
	stems := []string{"Bel", "Cor", "Dun", "Fen", "Gal", "Lor", "Mir", "Nev", "Pol", "Rus"}
	return t.Set(column, func(row Row) string {
		name := row(column)
		n := int(name[0])*7 + int(name[1])*31
		return fmt.Sprintf("%s %s%sa %[3]s%[2]so %[2]s%[2]s%[3]s", name, stems[n%10], stems[n/10%10])
	})
}

// Translate gives each common first word of the names in a column another form, which is nothing like it.
func (t Table) Translate(column string) Table {
	const common = 20
	cut := func(row Row) (given, rest string, _ bool) { return strings.Cut(strings.ToUpper(row(column)), " ") }
	bearers := map[string]int{}
	for i := range t.Rows {
		given, _, _ := cut(t.row(i))
		bearers[given]++
	}
	return t.Set(column, func(row Row) string {
		given, rest, _ := cut(row)
		if bearers[given] < common {
			return row(column)
		}
		return strings.Map(func(r rune) rune { return 'A' + (r-'A'+13)%26 }, given) + " " + rest
	})
}
