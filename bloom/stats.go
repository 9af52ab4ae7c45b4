package bloom

import (
	"math"
	"math/bits"
	"sync/atomic"
)

// Capacity returns the number of keys that the filter was sized for.
func (f *Filter) Capacity() uint64 { return f.load().capacity }

// ErrorRate returns the false-positive rate that the filter was sized for.
func (f *Filter) ErrorRate() float64 { return f.load().errorRate }

// Bits returns the size of the filter.
func (f *Filter) Bits() uint64 { return f.load().blocks * blockBits }

// Added returns how many keys changed the filter when they were added. Repeats
// do not, nor do false positives. After a union or an intersection it starts
// from an estimate. Past [Filter.Capacity], the error rate is no longer kept.
func (f *Filter) Added() uint64 {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	rounds := max(f.load().rounds, 1)
	return (f.history.filled + rounds - 1) / rounds
}

// EstimatedCount returns the number of distinct keys that would set as many bits as are set. It reads the whole filter.
func (f *Filter) EstimatedCount() uint64 {
	t := f.load()
	return uint64(math.Round(t.estimatedSpots() / float64(max(t.rounds, 1))))
}

func (t *table) estimatedSpots() float64 {
	if t.blocks == 0 {
		return 0
	}
	ones, size := 0, float64(t.blocks*blockBits)
	for b := range t.bits {
		for w := range blockWords {
			ones += bits.OnesCount64(atomic.LoadUint64(&t.bits[b][w]))
		}
	}
	return math.Log1p(-min(float64(ones), size-0.5)/size) / math.Log1p(-blockWords/size)
}

// FalsePositiveRate returns the chance that the filter, as it is now, passes a key that was never added.
// It reads the whole filter.
func (f *Filter) FalsePositiveRate() float64 {
	t, total := f.load(), 0.0
	for b := range t.bits {
		ways := 1.0
		for w := range blockWords {
			ways *= float64(bits.OnesCount64(atomic.LoadUint64(&t.bits[b][w]))) / 64
		}
		total += ways
	}
	return math.Pow(total/float64(max(t.blocks, 1)), float64(t.rounds))
}
