//go:build !purego

package bloom

import "golang.org/x/sys/cpu"

// ahead is how many spots early a block is fetched.
const ahead = 48

func set(blocks []block, spots []spot) int {
	if cpu.X86.HasAVX2 {
		return setAVX2(blocks, spots)
	}
	return setGo(blocks, spots)
}

func test(blocks []block, spots []spot, found []bool) {
	if cpu.X86.HasAVX2 {
		testAVX2(blocks, spots, found[:len(spots)])
	} else {
		testGo(blocks, spots, found)
	}
}

//go:noescape
func setAVX2(blocks []block, spots []spot) (changed int)

//go:noescape
func testAVX2(blocks []block, spots []spot, found []bool)
