//go:build !purego

package bloom

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// ahead is how many spots early a block is fetched.
//
//lint:ignore U1000 the assembly uses it
const ahead = 48

var vectors = cpu.X86.HasAVX2

func set(blocks []block, spots []spot) int {
	if vectors {
		return setAVX2(blocks, spots)
	}
	return setGo(blocks, spots)
}

func test(blocks []block, spots []spot, found []bool) {
	if vectors {
		testAVX2(blocks, spots, found[:len(spots)])
	} else {
		testGo(blocks, spots, found)
	}
}

// For keys of 9 to 16 bytes, a call to XXH3 costs more than the hash, so the
// assembly spells that case out. It takes a batch up to its first other key.
func (t *table) takesShort() bool { return vectors && t.rounds == 1 }

func setShort[Key string | []byte](t *table, spots []spot, keys []Key) (done, changed int) {
	if !t.takesShort() {
		return 0, 0
	}
	return setShortAVX2(t.bits, spots[:len(keys)], unsafe.Pointer(&keys[0]), unsafe.Sizeof(keys[0]))
}

func testShort[Key string | []byte](t *table, spots []spot, keys []Key, found []bool) (done int) {
	if !t.takesShort() {
		return 0
	}
	return testShortAVX2(t.bits, spots[:len(keys)], unsafe.Pointer(&keys[0]), unsafe.Sizeof(keys[0]), found[:len(keys)])
}

func (t *table) hasKey(key string) bool {
	if t.takesShort() && uint(len(key)-9) < 8 {
		return hasShortAVX2(t.bits, key)
	}
	return t.has(HashString(key))
}

//go:noescape
func setShortAVX2(blocks []block, spots []spot, keys unsafe.Pointer, apart uintptr) (done, changed int)

//go:noescape
func testShortAVX2(blocks []block, spots []spot, keys unsafe.Pointer, apart uintptr, found []bool) (done int)

//go:noescape
func hasShortAVX2(blocks []block, key string) bool

//go:noescape
func setAVX2(blocks []block, spots []spot) (changed int)

//go:noescape
func testAVX2(blocks []block, spots []spot, found []bool)
