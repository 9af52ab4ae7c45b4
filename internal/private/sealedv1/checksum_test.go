package sealedv1

import (
	"math/rand/v2"
	"testing"
)

func TestChecksumsOfStretchesAddUp(t *testing.T) {
	records := make([]byte, 70_000)
	rand.NewChaCha8([32]byte{1}).Read(records)
	var whole Checksum
	whole.add(records)
	for _, cut := range []int{0, 1, 794, 65_536, len(records)} {
		var first, second Checksum
		first.add(records[:cut])
		second.add(records[cut:])
		if first.Extend(second); first != whole {
			t.Errorf("cut at %d: %v, want %v", cut, first, whole)
		}
	}
}
