package bloom_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/bloomlink/bloomlink/bloom"
)

func TestViewAnswersAsItsFilter(t *testing.T) {
	for _, c := range []struct {
		keys uint64
		rate float64
	}{{0, 0.01}, {10, 0.01}, {5000, 0.05}, {5000, 1e-9}} {
		filter, _ := bloom.New(5000, c.rate)
		for key := range c.keys {
			filter.AddHash(key)
		}
		saved, _ := filter.MarshalBinary()
		view, err := bloom.OpenView(bytes.NewReader(saved))
		if err != nil {
			t.Fatal(err)
		}
		for key := range uint64(20_000) {
			if got, err := view.MayContainHash(key); got != filter.MayContainHash(key) || err != nil {
				t.Fatalf("%v, key %d: got %t, %v", c, key, got, err)
			}
		}
		if view, err = bloom.OpenView(bytes.NewReader(saved[:min(len(saved)/2, 1000)])); err == nil {
			for key := 0; key < 256 && err == nil; key++ {
				_, err = view.MayContain([]byte{byte(key)})
			}
		}
		if !errors.Is(err, bloom.ErrDamaged) {
			t.Errorf("%v: a cut filter gives %v", c, err)
		}
	}
}
