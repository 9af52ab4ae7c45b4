package bloom

import (
	"fmt"
	"math"
	"sort"
)

// The error rates that a filter may be asked for.
const (
	DefaultErrorRate = 0.01
	MinErrorRate     = 1e-9
	MaxErrorRate     = 0.5
)

// MaxBytes is the size of the largest filter: 13 billion keys at 1%.
const MaxBytes uint64 = 16 << 30

const maxBlocks, maxRounds = MaxBytes / blockBytes, 4

// shape is what a filter was asked for and the size that follows.
type shape struct {
	capacity  uint64
	errorRate float64
	// A key goes into one block in each round.
	blocks, rounds uint64
}

// validRate is false for NaN too.
func validRate(rate float64) bool { return rate >= MinErrorRate && rate <= MaxErrorRate }

func newShape(capacity uint64, errorRate float64) (shape, error) {
	if errorRate == 0 {
		errorRate = DefaultErrorRate
	}
	if !validRate(errorRate) {
		return shape{}, fmt.Errorf("the error rate must lie between %g and %g, not at %g",
			MinErrorRate, MaxErrorRate, errorRate)
	}
	if capacity == 0 {
		return shape{}, fmt.Errorf("the capacity must be at least 1")
	}
	best := shape{capacity, errorRate, math.MaxUint32, 0}
	for rounds := uint64(1); rounds <= maxRounds; rounds++ {
		blocks := 1 + uint64(sort.Search(int(maxBlocks), func(i int) bool {
			return shape{capacity, errorRate, uint64(i + 1), rounds}.suffices()
		}))
		// Another round is another cache miss, so it must save a tenth of the space.
		if blocks <= maxBlocks && 10*blocks < 9*best.blocks {
			best.blocks, best.rounds = blocks, rounds
		}
	}
	if best.rounds == 0 {
		return shape{}, fmt.Errorf("%d keys at an error rate of %g need more than the limit of %d GiB; "+
			"split the keys or allow more errors", capacity, errorRate, MaxBytes>>30)
	}
	return best, nil
}

// suffices reports whether a filter that is filled to its capacity stays within its error rate.
//
// The textbook formula takes all bits to be equally crowded. Blocks are not:
// their loads follow a Poisson distribution, and the fuller ones make most of
// the errors. So the rate is averaged over the loads, and then raised by five
// standard errors, since a filter of few blocks may be unlucky.
func (s shape) suffices() bool {
	load := float64(s.capacity) * float64(s.rounds) / float64(s.blocks)
	if load > 400 {
		return false
	}
	var mean, square, withLoad float64
	chance, unset := math.Exp(-load), 1.0
	for keys := 0.0; keys < 2*load+60; keys++ {
		rate := 1 - unset
		for range 3 { // to the power of blockWords
			rate *= rate
		}
		mean += float64(chance * rate)
		square += float64(chance * rate * rate)
		withLoad += float64(chance * rate * (keys - load))
		chance, unset = chance*load/(keys+1), unset*63/64
	}
	// The total load is fixed, which takes out the part of the variance that follows it.
	// How a block's keys happen to overlap adds about a sixth of the mean.
	variance := square - float64(mean*mean) - withLoad*withLoad/load + mean*mean/36
	unlucky := float64(1.01*mean) + float64(5*math.Sqrt(max(variance, 0)/float64(s.blocks)))
	sameHash := float64(s.capacity) / (1 << 64)
	return math.Pow(unlucky, float64(s.rounds))+sameHash <= s.errorRate
}

// historyLimit is how many changes a filter remembers: about 1% of its size, or a thousand.
func (s *shape) historyLimit() int { return int(max(s.blocks/8, 1024)) }
