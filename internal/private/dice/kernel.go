package dice

import "math/bits"

// Counting the bits of a AND b costs some 35 vector operations a pair at 1,024
// bits. The kernel instead takes 256 CLKs bit-sliced (transposed), so that one
// vector holds the same bit of them all, and adds up the vectors at the bits
// that a has. Its 256 counters are bit-sliced too, one vector for each binary
// digit, and carry-save adders take 5 operations a vector: about 9 a pair.

const (
	blockRows = 256
	// stride is how many columns the kernel adds in a step, and lowDigits the digits that they fill.
	lowDigits = 5
	stride    = 1 << lowDigits
	maxDigits = 17

	columnBytes = blockRows / 8
)

// column has one bit for each row of a block.
type column [blockRows / 64]uint64

// reach marks the rows of a block that have need bits or more, from 1 to MaxBits, in the
// picked columns. Picks are offsets in bytes, and their number is a positive multiple of stride.
func reach(block []column, picks []uint32, need int, reached *column) {
	// The counters start so far below their limit that they overflow at need.
	digits := max(bits.Len(uint(need)), lowDigits+1)
	overflow(block, picks, 1<<digits-need, digits, reached)
}

func overflowGo(block []column, picks []uint32, start, digits int, over *column) {
	for lane := range over {
		var counter [maxDigits]uint64
		for d := range digits {
			counter[d] = -uint64(start >> d & 1)
		}
		ones, twos, fours := counter[0], counter[1], counter[2]
		over[lane] = 0
		for p := picks; len(p) >= 8; p = p[8:] {
			at := func(i int) uint64 { return block[p[i]/columnBytes][lane] }
			var a, b, c, carry uint64
			ones, a = addThree(ones, at(0), at(1))
			ones, b = addThree(ones, at(2), at(3))
			twos, c = addThree(twos, a, b)
			ones, a = addThree(ones, at(4), at(5))
			ones, b = addThree(ones, at(6), at(7))
			twos, a = addThree(twos, a, b)
			fours, carry = addThree(fours, a, c)
			for d := 3; d < digits; d++ {
				counter[d], carry = counter[d]^carry, counter[d]&carry
			}
			over[lane] |= carry
		}
	}
}

func addThree(x, y, z uint64) (sum, carry uint64) { return x ^ (y ^ z), y&z | x&(y^z) }
