package bloom

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestRateAtCapacity(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of look-ups")
	}
	var text []byte
	sources := map[string]func(uint64) uint64{
		"hashes": func(i uint64) uint64 { return i },
		"keys":   func(i uint64) uint64 { text = strconv.AppendUint(text[:0], i, 10); return Hash(text) },
	}
	for name, source := range sources {
		for _, rate := range []float64{0.5, 0.1, 0.01, 1e-3, 1e-4, 1e-6, 1e-9} {
			for _, capacity := range []uint64{1, 45, 1000, 100_000, 1_000_000} {
				f, next, hashes := must(New(capacity, rate)), uint64(0), make([]uint64, 0, 1000)
				take := func(n uint64) []uint64 {
					for hashes = hashes[:0]; uint64(len(hashes)) < n; next++ {
						hashes = append(hashes, source(next))
					}
					return hashes
				}
				for next < capacity {
					f.AddHashes(take(min(capacity-next, 1000)))
				}
				if got := f.FalsePositiveRate(); got > rate {
					t.Errorf("%d %s at %g: the bits give %g", capacity, name, rate, got)
				}
				if rate < 1e-6 {
					continue
				}
				var found []bool
				tries, wrong := min(max(1000/rate, 1e5), 3e6), 0
				for range int(tries / 1000) {
					found = f.MayContainHashes(found[:0], take(1000))
					wrong += passed(found)
				}
				// A sample may stray above the true rate by chance.
				if want := tries * rate; float64(wrong) > want+2*math.Sqrt(want) {
					t.Errorf("%d %s at %g: %d false positives in %g", capacity, name, rate, wrong, tries)
				}
			}
		}
	}
}

func TestBitsPerKey(t *testing.T) {
	if got := float64(must(New(100_000, 0)).Bits()) / 100_000; got > 10.3 {
		t.Errorf("%.2f bits a key", got)
	}
}

func TestImpossibleSizes(t *testing.T) {
	for _, c := range []struct {
		capacity uint64
		rate     float64
	}{
		{0, 0.01}, {14e9, 0.01}, {math.MaxUint64, 0.5},
		{1, -1}, {1, 0.6}, {1, 1e-10}, {1, math.NaN()}, {1, math.Inf(1)},
	} {
		if _, err := newShape(c.capacity, c.rate); err == nil {
			t.Errorf("accepted %d keys at %g", c.capacity, c.rate)
		}
	}
}

func TestHugeShapesAreUsedToTheEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, s := range []shape{must(newShape(1e9, 0.01)), must(newShape(13e9, 0.01)), must(newShape(2e9, 1e-9))} {
		hashes, spots := make([]uint64, 100_000), make([]spot, 100_000)
		for i := range hashes {
			hashes[i] = random.Uint64()
		}
		for round := range s.rounds {
			s.locateAll(spots, hashes, round)
			last := uint64(slices.Max(spots).block())
			if last*blockBits < 1<<32 || last >= s.blocks || last < s.blocks-s.blocks/10_000 {
				t.Errorf("%+v: the last block used is %d", s, last)
			}
			if !slices.Equal(must(s.unpack(s.pack(spots), uint64(len(spots)))), spots) {
				t.Errorf("%+v: spots change when packed", s)
			}
		}
	}
}
