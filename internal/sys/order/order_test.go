package order

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestByHighHalfIsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{0, 1, 1023, 1024, 5000} {
		for _, mask := range []uint64{1<<64 - 1, 0x80100401_ffffffff, 0xffffffff} {
			entries := make([]uint64, n)
			for i := range entries {
				entries[i] = random.Uint64() & mask
			}
			want := slices.Clone(entries)
			slices.SortStableFunc(want, func(x, y uint64) int { return cmp.Compare(x>>32, y>>32) })
			if !slices.Equal(ByHighHalf(nil, entries), want) {
				t.Errorf("%d entries under the mask %x are out of order", n, mask)
			}
		}
	}
}
