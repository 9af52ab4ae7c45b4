package bloom

import (
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Hash returns the hash that a filter takes of a key: XXH3, 64 bits, with no seed.
func Hash(key []byte) uint64 { return xxh3.Hash(key) }

// HashString is Hash for a string.
func HashString(key string) uint64 { return xxh3.HashString(key) }

// hashAll hashes many keys.
func hashAll[Key string | []byte](hashes []uint64, keys []Key) {
	for i := range keys {
		hashes[i] = xxh3.HashString(text(&keys[i]))
	}
}

// text returns a key without copying it. A slice begins as a string does: a pointer, then a length.
func text[Key string | []byte](key *Key) string { return *(*string)(unsafe.Pointer(key)) }
