package clean

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// valueColumns is the columns that make one value of a field, or one for each item if they hold lists.
type valueColumns struct {
	field
	// index is the field's, and further the number that the schema gives these columns.
	index, further int
	lists          []int
}

// severalValues is the part of a Cleaner that reads lists and the columns of further values.
type severalValues struct {
	columns []schema.Column
	sources []valueColumns
	// items holds the items of each column of lists, and row a row with one item in place of each list.
	items        [][][]byte
	row          [][]byte
	value, whole []uint64
	aside        [1][]byte
}

// columnsOf returns the columns of field f that have one number in the schema.
func (s *severalValues) columnsOf(f int, like *field, further int) *valueColumns {
	at := slices.IndexFunc(s.sources, func(v valueColumns) bool { return v.index == f && v.further == further })
	if at < 0 {
		empty := field{Spec: like.Spec, marks: like.marks, name: like.name, kind: like.kind}
		at, s.sources = len(s.sources), append(s.sources, valueColumns{field: empty, index: f, further: further})
	}
	return &s.sources[at]
}

// cutLists returns the cells with the first item in place of each list.
func (s *severalValues) cutLists(cells [][]byte) [][]byte {
	s.row = append(s.row[:0], cells...)
	for v := range s.sources {
		for _, i := range s.sources[v].lists {
			s.items[i] = schema.AppendItems(s.items[i][:0], cells[i], s.columns[i].Role, MaxValues)
			s.row[i] = s.items[i][0]
		}
	}
	return s.row
}

// takeItem puts item k of each of some lists in the row, and reports whether any list is so long.
func (s *severalValues) takeItem(lists []int, k int) (found bool) {
	for _, i := range lists {
		if s.row[i] = nil; k < len(s.items[i]) {
			s.row[i], found = s.items[i][k], true
		}
	}
	return found || k == 0
}

// readFurther adds the further values of the row that cutLists was last given. The record has its first values.
func (c *Cleaner) readFurther(record Record) {
	s := &c.several
	for v := range s.sources {
		source := &s.sources[v]
		f, k := &source.field, 0
		if source.further == 0 {
			f, k = &c.fields[source.index], 1
		}
		for ; s.takeItem(source.lists, k); k++ {
			s.value = c.appendValue(s.value[:0], f, s.row)
			if f.Cleaning == kind.AsName {
				c.addOtherName(source.index, record.Field(source.index), s.value, len(f.whole) > 0)
			} else {
				c.addFurther(source.index, s.value)
			}
		}
	}
}
