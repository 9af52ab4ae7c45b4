package bloom

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Hash returns the hash that a filter takes of a key: XXH3, 64 bits, with no seed.
func Hash(key []byte) uint64 { return xxh3.Hash(key) }

// HashString is Hash for a string.
func HashString(key string) uint64 { return xxh3.HashString(key) }

// hashAll hashes many keys. It spells out XXH3's case for 9 to 16 bytes, where
// a call would cost more than the hash.
func hashAll[Key string | []byte](hashes []uint64, keys []Key) {
	hashes = hashes[:len(keys)]
	for i := range keys {
		// A slice begins as a string does: a pointer, then a length.
		text := *(*string)(unsafe.Pointer(&keys[i]))
		if len(text) < 9 || len(text) > 16 {
			hashes[i] = xxh3.HashString(text)
			continue
		}
		key := unsafe.Slice(unsafe.StringData(text), len(text))
		first := binary.LittleEndian.Uint64(key) ^ 0x6782737bea4239b9
		last := binary.LittleEndian.Uint64(key[len(key)-8:]) ^ 0xaf56bc3b0996523a
		high, low := bits.Mul64(first, last)
		hash := uint64(len(key)) + bits.ReverseBytes64(first) + last + (high ^ low)
		hash = (hash ^ hash>>37) * 0x165667919e3779f9
		hashes[i] = hash ^ hash>>32
	}
}
