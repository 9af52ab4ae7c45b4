//go:build !purego

package dice

import "golang.org/x/sys/cpu"

func overflow(block []column, picks []uint32, start, digits int, over *column) {
	if cpu.X86.HasAVX2 {
		overflowAVX2(block, picks, start, digits, over)
	} else {
		overflowGo(block, picks, start, digits, over)
	}
}

//go:noescape
func overflowAVX2(block []column, picks []uint32, start, digits int, over *column)
