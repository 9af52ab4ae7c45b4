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
	return &tally{slots: make([]tallySlot, 1<<bits.Len(uint(3*expected/2+63)))}
}

func (t *tally) find(value uint64) *tallySlot {
	mask := uint64(len(t.slots) - 1)
	for i := mix(value) >> (bits.LeadingZeros64(mask) & 63); ; i = (i + 1) & mask {
		if s := &t.slots[i]; s.count == 0 || s.value == value {
			return s
		}
	}
}

func (t *tally) count(value uint64) int { return int(t.find(value).count) }

func (t *tally) add(value uint64, count int) *tallySlot { return t.addAt(t.find(value), value, count) }

// addAt adds to the slot that find returned for a value.
func (t *tally) addAt(s *tallySlot, value uint64, count int) *tallySlot {
	if s.count == 0 {
		if t.distinct++; 3*t.distinct > 2*len(t.slots) {
			t.grow()
			s = t.find(value)
		}
	}
	s.value, s.count, t.total = value, s.count+int32(count), t.total+count
	return s
}

func (t *tally) grow() {
	old := t.slots
	t.slots = make([]tallySlot, 4*len(old))
	for _, s := range old {
		if s.count != 0 {
			*t.find(s.value) = s
		}
	}
}

// addPerson counts a value once for a person whose rows come one after another.
func (t *tally) addPerson(value uint64, person int) {
	if s := t.find(value); s.count == 0 || s.person != int32(person) {
		t.addAt(s, value, 1).person = int32(person)
	}
}

// mapped returns the tally of convert's results, of which there are at most so many.
func (t *tally) mapped(convert func(uint64) uint64, most int) *tally {
	result := newTally(min(t.distinct, most))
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
