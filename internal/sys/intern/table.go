// Package intern numbers millions of short strings, such as ids. Unlike a map it holds no
// pointers for the collector to follow, and can fetch the memory of many keys at once.
package intern

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// List holds strings end to end, numbered from 0.
type List struct {
	text []byte
	// String n lies between bounds[n] and bounds[n+1].
	bounds []int
}

// Len returns the number of strings.
func (l *List) Len() int { return max(len(l.bounds)-1, 0) }

// At returns a string, which must not be changed.
func (l *List) At(n int32) []byte { return l.text[l.bounds[n]:l.bounds[n+1]] }

// Append adds a copy of s and returns its number.
func (l *List) Append(s []byte) int32 {
	if l.bounds == nil {
		l.bounds = []int{0}
	}
	l.text = append(roomFor(l.text, len(s)), s...)
	l.bounds = append(roomFor(l.bounds, 1), len(l.text))
	return int32(l.Len() - 1)
}

// roomFor doubles a full slice. Append adds a quarter, and so copies four times as much.
func roomFor[T any](s []T, more int) []T {
	if len(s)+more > cap(s) {
		return slices.Grow(s, len(s)+more)
	}
	return s
}

// Table numbers distinct keys from 0, in the order that they come. The zero Table is empty.
type Table struct {
	keys List
	// A slot is 0, or the top half of a key's hash above its number plus one. At most half are taken.
	slots []uint64
}

var seed = maphash.MakeSeed()

func tagOf(key []byte) uint64 { return maphash.Bytes(seed, key) >> 32 << 32 }

func numberIn(slot uint64) int32 { return int32(slot) - 1 }

// home is where the search for a tag starts. It rises with the tag, so growing goes through memory in order.
func (t *Table) home(tag uint64) int {
	at, _ := bits.Mul64(tag, uint64(len(t.slots)))
	return int(at)
}

// seek returns the first slot from at on that is free or has the tag.
func (t *Table) seek(at int, tag uint64) int {
	for ; ; at++ {
		at &= len(t.slots) - 1
		if slot := t.slots[at]; slot == 0 || slot>>32 == tag>>32 {
			return at
		}
	}
}

// slotOf returns the slot that has a key, or the free one that would.
func (t *Table) slotOf(key []byte, tag uint64) *uint64 {
	at := t.seek(t.home(tag), tag)
	for t.slots[at] != 0 && !bytes.Equal(t.Key(numberIn(t.slots[at])), key) {
		at = t.seek(at+1, tag)
	}
	return &t.slots[at]
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.keys.Len() }

// Key returns the key that has a number. It must not be changed.
func (t *Table) Key(n int32) []byte { return t.keys.At(n) }

// Find returns the number of a key, if it has one.
func (t *Table) Find(key []byte) (n int32, found bool) {
	if t.slots == nil {
		return -1, false
	}
	n = numberIn(*t.slotOf(key, tagOf(key)))
	return n, n >= 0
}

// Number returns the number of a key, and gives the next to one that is new.
func (t *Table) Number(key []byte) int32 {
	if 2*t.Len() >= len(t.slots) {
		t.grow()
	}
	tag := tagOf(key)
	slot := t.slotOf(key, tag)
	if *slot == 0 {
		*slot = tag | uint64(t.keys.Append(key)+1)
	}
	return numberIn(*slot)
}

func (t *Table) grow() {
	old := t.slots
	t.slots = memory.Make[uint64](nil, max(2*len(old), 16))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := t.home(slot >> 32 << 32)
		for t.slots[at] != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		t.slots[at] = slot
	}
}
