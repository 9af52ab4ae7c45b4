//go:build !amd64 || purego

package bloom

func set(blocks []block, spots []spot) int { return setGo(blocks, spots) }

func test(blocks []block, spots []spot, found []bool) { testGo(blocks, spots, found) }
