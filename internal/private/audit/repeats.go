package audit

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/order"
	"github.com/zeebo/xxh3"
)

var le = binary.LittleEndian

// values finds repeats among numbered strings in linear time, by 96 bits of their hashes.
type values struct {
	space *memory.Space
	// An entry has 32 bits of a hash in its high half and the string's number in its low half.
	// rest has 64 more bits of each hash, by number.
	entries, rest []uint64
}

func newValues(space *memory.Space, n int) *values {
	return &values{space, memory.Make[uint64](space, n), memory.Make[uint64](space, n)}
}

func (v *values) set(number int, s []byte) {
	hash := xxh3.Hash128(s)
	v.entries[number], v.rest[number] = hash.Hi<<32|uint64(number), hash.Lo
}

// repeats returns how many strings equal an earlier one, and may be called only once.
func (v *values) repeats() (n int) {
	rest := func(entry uint64) uint64 { return v.rest[uint32(entry)] }
	for run := range order.Runs(order.ByHighHalf(v.space, v.entries)) {
		slices.SortFunc(run, func(x, y uint64) int { return cmp.Compare(rest(x), rest(y)) })
		n += len(run) - len(slices.CompactFunc(run, func(x, y uint64) bool { return rest(x) == rest(y) }))
	}
	return n
}
