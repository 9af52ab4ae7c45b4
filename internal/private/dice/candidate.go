package dice

import (
	"math"
	"math/bits"
	"slices"
)

// A rank is half a score in fixed point. Two fractions whose denominators are
// at most 2*MaxBits differ by 2^-rankBits or more, so ranks order pairs exactly as scores do.
const (
	rankBits = 34
	rowBits  = 64 - rankBits
	rowMask  = 1<<rowBits - 1
)

func score(shared, total int) float64 { return float64(2*shared) / float64(total) }

func rank(shared, total int) uint64 { return uint64(shared) << rankBits / uint64(total) }

// needed returns how many bits two CLKs with total bits between them must share to reach a rank.
func needed(rank uint64, total int) int {
	return int((rank*uint64(total) + 1<<rankBits - 1) >> rankBits)
}

// leastRank returns the least rank whose score, rounded as a float64, reaches a threshold in (0, 1].
func leastRank(threshold float64, length int) uint64 {
	least := rank(1, 2)
	for total := 2; total <= 2*length; total++ {
		shared := int(math.Floor(threshold * float64(total) / 2))
		for score(shared, total) < threshold {
			shared++
		}
		least = min(least, rank(shared, total))
	}
	return least
}

func sharedBits(x, y []uint64) (n int) {
	for y = y[:len(x)]; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		n += bits.OnesCount64(x[0]&y[0]) + bits.OnesCount64(x[1]&y[1]) + bits.OnesCount64(x[2]&y[2]) +
			bits.OnesCount64(x[3]&y[3])
	}
	for i := range x {
		n += bits.OnesCount64(x[i] & y[i])
	}
	return n
}

// candidate is a rank and a row of the other file. The greater is the better:
// it has the higher score, or else the lower row. Zero is none.
type candidate uint64

func newCandidate(rank uint64, row uint32) candidate {
	return candidate(rank<<rowBits | uint64(rowMask-row))
}

func (c candidate) rank() uint64 { return uint64(c >> rowBits) }
func (c candidate) row() uint32  { return rowMask - uint32(c&rowMask) }

// shortlist holds a row's best candidates, best first.
type shortlist [8]candidate

func (l *shortlist) last() candidate { return l[len(l)-1] }

// full reports whether candidates may have been left off.
func (l *shortlist) full() bool { return l.last() != 0 }

func (l *shortlist) offer(c candidate) {
	if c <= l.last() || slices.Contains(l[:], c) {
		return
	}
	i := len(l) - 1
	for ; i > 0 && l[i-1] < c; i-- {
		l[i] = l[i-1]
	}
	l[i] = c
}
