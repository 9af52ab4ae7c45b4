package bloom

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"
)

// ErrUnlike is returned for filters of different sizes, which put the same key in different places.
var ErrUnlike = errors.New("the filters are unlike")

// Union adds all the keys of another filter, made with the same capacity and error rate.
func (f *Filter) Union(other *Filter) error {
	return f.merge(other, func(own, theirs uint64) uint64 { return own | theirs })
}

// Intersect keeps the keys that another filter, made with the same capacity and
// error rate, has too. More false positives remain than if only those keys had been added.
func (f *Filter) Intersect(other *Filter) error {
	return f.merge(other, func(own, theirs uint64) uint64 { return own & theirs })
}

func (s *shape) like(other *shape) error {
	if s.blocks != other.blocks || s.rounds != other.rounds {
		return fmt.Errorf("%w: one has a capacity of %d at an error rate of %g, the other %d at %g",
			ErrUnlike, s.capacity, s.errorRate, other.capacity, other.errorRate)
	}
	return nil
}

func (f *Filter) merge(other *Filter, combine func(own, theirs uint64) uint64) error {
	if other == nil {
		return fmt.Errorf("%w: the other one is nil", ErrUnlike)
	}
	// The two locks are never held together, so filters may merge each other at once.
	other.mutex.Lock()
	theirs, their := other.load(), other.history
	other.mutex.Unlock()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	t, h := f.load(), &f.history
	if err := t.like(&theirs.shape); err != nil {
		return err
	}
	var gained, lost, digest uint64
	for b := range t.bits {
		for w := range blockWords {
			own := t.bits[b][w]
			if word := combine(own, atomic.LoadUint64(&theirs.bits[b][w])); word != own {
				gained, lost, digest = gained|word&^own, lost|own&^word, (digest+word)*golden
				atomic.StoreUint64(&t.bits[b][w], word)
			}
		}
	}
	if gained|lost == 0 {
		return nil
	}
	h.leap(digest)
	if estimate := uint64(math.Round(t.estimatedSpots())); lost != 0 {
		h.filled, h.shrunk = min(estimate, h.filled, their.filled), h.revision
	} else {
		h.filled = min(max(estimate, h.filled, their.filled), h.filled+their.filled)
	}
	return nil
}
