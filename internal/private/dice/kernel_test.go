package dice

import (
	"math/rand/v2"
	"testing"
)

func TestKernelsCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	block := make([]column, 500)
	for i := range block {
		block[i] = column{
			random.Uint64(), random.Uint64() & random.Uint64(), random.Uint64() | random.Uint64(), ^uint64(0),
		}
	}
	for _, length := range []int{32, 64, 480, 1024, MaxBits} {
		picks := make([]uint32, length)
		var counts [blockRows]int
		for i := range picks {
			picked := random.IntN(len(block))
			picks[i] = uint32(picked) * columnBytes
			for row := range counts {
				counts[row] += int(block[picked][row/64] >> (row % 64) & 1)
			}
		}
		for _, need := range []int{1, 31, 32, 64, counts[0], counts[0] + 1, counts[64], counts[128], length} {
			var want, got, portable column
			for row, count := range counts {
				if count >= need {
					want[row/64] |= 1 << (row % 64)
				}
			}
			reach(block, picks, need, &got)
			overflowGo(block, picks, 1<<maxDigits-need, maxDigits, &portable)
			if got != want || portable != want {
				t.Errorf("%d of %d: got %x, and %x in Go; want %x", need, length, got, portable, want)
			}
		}
	}
}
