//go:build !amd64 || purego

package dice

func overflow(block []column, picks []uint32, start, digits int, over *column) {
	overflowGo(block, picks, start, digits, over)
}
