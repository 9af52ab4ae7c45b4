package clean

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Hash returns a hash of a record or of a field. Saved models hold its results,
// so it must never change.
func Hash(words []uint64) uint64 {
	hash := uint64(0x243f6a8885a308d3)
	for _, word := range words {
		high, low := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	return hash
}

func (r Record) table(fields int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&r[0])), 8*len(r))[:fields+1]
}

// Trim cuts a record with that many fields from the front of a longer run of words.
func (r Record) Trim(fields int) Record {
	return r[:int(r.table(fields)[fields])+int(uint16(r.tailWord(fields)))]
}

// Without makes field f missing, in place, and returns the shorter record.
func (r Record) Without(f, fields int) Record {
	if r.Several(fields) != 0 {
		return r.Filter(fields, func(field int, _ []uint64) bool { return field != f })
	}
	starts := r.table(fields)
	from, to := starts[f], starts[f+1]
	for later := f + 1; later <= fields; later++ {
		starts[later] -= to - from
	}
	return slices.Delete(r, int(from), int(to))
}

// Assemble makes a record of some values, in the scratch space.
func Assemble(scratch *[]uint64, fields int, value func(f int) []uint64) Record {
	record := append(Record((*scratch)[:0]), make([]uint64, tableWords(fields))...)
	for f := range fields {
		record.table(fields)[f] = byte(len(record))
		record = append(record, value(f)...)
	}
	record.table(fields)[fields], *scratch = byte(len(record)), record
	return record
}
