package frequency

import (
	"iter"
	"math/bits"
)

// tally counts the people who have each value.
type tally struct {
	slots    []tallySlot
	distinct int
	total    int
}

type tallySlot struct {
	value  uint64
	count  int32
	person int32 // the last one counted
}

func newTally(expected int) *tally {
	return &tally{slots: make([]tallySlot, 1<<bits.Len(uint(2*expected+63)))}
}

func (t *tally) find(value uint64) *tallySlot {
	mask := uint64(len(t.slots) - 1)
	for i := value * golden >> (bits.LeadingZeros64(mask) & 63); ; i = (i + 1) & mask {
		if s := &t.slots[i]; s.count == 0 || s.value == value {
			return s
		}
	}
}

func (t *tally) count(value uint64) int { return int(t.find(value).count) }

func (t *tally) add(value uint64, count int) *tallySlot {
	if 2*t.distinct >= len(t.slots) {
		old := t.slots
		t.slots = make([]tallySlot, 4*len(old))
		for _, s := range old {
			if s.count != 0 {
				*t.find(s.value) = s
			}
		}
	}
	s := t.find(value)
	if s.count == 0 {
		t.distinct++
	}
	s.value, s.count = value, s.count+int32(count)
	t.total += count
	return s
}

// addPerson counts a value once for a person whose rows come one after another.
func (t *tally) addPerson(value uint64, person int) {
	if s := t.find(value); s.count == 0 || s.person != int32(person) {
		t.add(value, 1).person = int32(person)
	}
}

// mapped returns the tally of convert's results.
func (t *tally) mapped(convert func(uint64) uint64) *tally {
	result := newTally(0)
	for value, count := range t.all() {
		result.add(convert(value), count)
	}
	return result
}

func (t *tally) all() iter.Seq2[uint64, int] {
	return func(yield func(uint64, int) bool) {
		for _, s := range t.slots {
			if s.count != 0 && !yield(s.value, int(s.count)) {
				return
			}
		}
	}
}

// dropRare forgets the values that too few people have to be a heap.
func (t *tally) dropRare() {
	kept := newTally(0)
	for value, count := range t.all() {
		if count >= MinCount {
			kept.add(value, count)
		}
	}
	kept.total = t.total
	*t = *kept
}
