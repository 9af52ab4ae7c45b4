package clean

import (
	"iter"
	"slices"

	"github.com/bloomlink/bloomlink/internal/schema"
)

// A field may have further values, such as a maiden name or a second telephone. A record that has any
// holds one more word between its table and its first field: from the lowest, 16 bits for the length
// of its tail, 24 with one for each such field, and 24 of a hash of its person id if it pools several
// rows. The tail follows the last field. It lists the further values in the order of their fields,
// each after a word that gives its field and its length.

const severalShift, personShift = 16, 16 + schema.MaxFields

// MaxValues is the most values that a field keeps. It bounds the work for a row.
const MaxValues = 16

// Several returns a bit for each field that has further values, in a record with that many fields.
func (r Record) Several(fields int) uint32 {
	return uint32(r.tailWord(fields)>>severalShift) & (1<<schema.MaxFields - 1)
}

// Pooled reports whether the record stands for several rows that have one person id.
func (r Record) Pooled(fields int) bool { return r.tailWord(fields)>>personShift != 0 }

func (r Record) tailWord(fields int) uint64 {
	if table := tableWords(fields); int(r.table(fields)[0]) != table {
		return r[table]
	}
	return 0
}

// Further yields the further values with their fields.
func (r Record) Further(fields int) iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) { r.tail(fields).all(yield) }
}

func (r Record) tail(fields int) valueList {
	return valueList(r[r.table(fields)[fields]:][:uint16(r.tailWord(fields))])
}

// AppendValues appends all the values of field f, the first value first.
func (r Record) AppendValues(dst [][]uint64, f, fields int) [][]uint64 {
	if first := r.Field(f); len(first) > 0 {
		dst = append(dst, first)
	}
	for field, value := range r.Further(fields) {
		if field == f {
			dst = append(dst, value)
		}
	}
	return dst
}

// Filter keeps the values that pass a test, in place, and returns the shorter record.
func (r Record) Filter(fields int, keep func(f int, value []uint64) bool) Record {
	kept := Builder{person: r.tailWord(fields) >> personShift}
	for f, value := range r.All(fields) {
		if keep(f, value) {
			kept.Add(f, value)
		}
	}
	return kept.Append(r[:0], fields)
}

// All yields the first values with their fields, then the further ones.
func (r Record) All(fields int) iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		for f := range fields {
			if value := r.Field(f); len(value) > 0 && !yield(f, value) {
				return
			}
		}
		r.tail(fields).all(yield)
	}
}

// SoundTail reports whether a record that was read from a file, and whose table is sound, ends as it says.
func (r Record) SoundTail(fields int) bool {
	tail := r[r.table(fields)[fields]:]
	if len(tail) != int(uint16(r.tailWord(fields))) {
		return false
	}
	for len(tail) > 0 {
		f, size := int(tail[0]>>32), int(uint32(tail[0]))
		if f >= fields || size == 0 || size >= len(tail) {
			return false
		}
		tail = tail[1+size:]
	}
	return true
}

// valueList holds values as a record's tail does.
type valueList []uint64

func (l valueList) add(f int, value []uint64) valueList {
	return append(append(l, uint64(f)<<32|uint64(len(value))), value...)
}

func (l valueList) all(yield func(int, []uint64) bool) {
	for len(l) > 0 {
		end := 1 + int(uint32(l[0]))
		if !yield(int(l[0]>>32), l[1:end]) {
			return
		}
		l = l[end:]
	}
}

// Builder makes a record of values that come in any order. Its zero value is ready for use.
type Builder struct {
	values valueList
	counts [schema.MaxFields]uint8
	person uint64
}

// SetPerson marks the record as that of the person whose id has a hash.
func (b *Builder) SetPerson(hash uint64) { b.person = max(hash>>personShift, 1) }

// Reset forgets the values.
func (b *Builder) Reset() { *b = Builder{values: b.values[:0]} }

// Add gives field f a copy of a value, unless that is empty, repeated or past MaxValues.
func (b *Builder) Add(f int, value []uint64) {
	if len(value) == 0 || b.counts[f] == MaxValues {
		return
	}
	for field, known := range b.values.all {
		if field == f && slices.Equal(known, value) {
			return
		}
	}
	b.values = b.values.add(f, value)
	b.counts[f]++
}

// Append appends the record to dst. A field's first value is the one that was added first.
func (b *Builder) Append(dst []uint64, fields int) []uint64 {
	var several uint64
	for f, count := range b.counts {
		if count > 1 {
			several |= 1 << f
		}
	}
	origin, table := len(dst), tableWords(fields)
	dst = append(dst, make([]uint64, table+int(min(several|b.person, 1)))...)
	for f := range fields + 1 {
		Record(dst[origin:]).table(fields)[f] = byte(len(dst) - origin)
		for field, value := range b.values.all {
			if field == f {
				dst = append(dst, value...)
				break
			}
		}
	}
	tail := len(dst)
	for f := 0; several>>f != 0; f++ {
		first := true
		for field, value := range b.values.all {
			if field == f && !first {
				dst = valueList(dst).add(f, value)
			}
			first = first && field != f
		}
	}
	if several|b.person != 0 {
		dst[origin+table] = b.person<<personShift | several<<severalShift | uint64(len(dst)-tail)
	}
	return dst
}

// addFurther gives field f of the current row a further value. It takes the place of a missing first one.
func (c *Cleaner) addFurther(f int, value []uint64) { c.further.Add(f, value) }

// withFurther rewrites the record at the end of dst with the row's further values.
func (c *Cleaner) withFurther(dst []uint64, origin int) []uint64 {
	c.all.Reset()
	for f, value := range Record(dst[origin:]).All(len(c.fields)) {
		c.all.Add(f, value)
	}
	for f, value := range c.further.values.all {
		c.all.Add(f, value)
	}
	c.further.Reset()
	return c.all.Append(dst[:origin], len(c.fields))
}
