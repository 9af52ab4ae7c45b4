package blocking

import (
	"github.com/bloomlink/bloomlink/internal/kind"
)

// screen gives a pair of sketches a rough match weight, in half bits, so that
// only promising pairs are compared in full.
type screen struct {
	// partial is the credit for a lane that agrees in one byte, and mismatch for one that agrees in none.
	partial, mismatch [Lanes]int32
	// others names, for each of the first lanes, two to which its word may have moved.
	others [2][movable]uint32
	// personal lists the lanes that relatives do not share.
	personal []int
}

const (
	// movable is how many lanes are searched for moved words. Names come first.
	movable = 8
	// movedCost is taken from the credit for a word found in another place.
	movedCost = 6
)

func newScreen(lanes []Lane) *screen {
	s := new(screen)
	for i := range uint32(movable) {
		s.others[0][i], s.others[1][i] = i, i
	}
	for i, lane := range lanes {
		s.partial[i], s.mismatch[i] = traits[lane.Part].partial, -traits[lane.Part].penalty
		found := 0
		for j, other := range lanes {
			if j != i && max(i, j) < movable && other.Field == lane.Field && lane.Part <= surname && found < len(s.others) {
				s.others[found][i] = uint32(j)
				found++
			}
		}
		if lane.Kind == kind.Name && lane.Part == givenName || lane.Part == birthday || lane.Kind.Spec().Personal {
			s.personal = append(s.personal, i)
		}
	}
	return s
}

// likeness says how a lane of the held row relates to the probing row.
type likeness uint8

const (
	unlike likeness = iota
	absent
	partly
	moved
	equal
)

func (s *screen) likeness(probe *Sketch, lane int, y uint32) likeness {
	same := func(x uint32) bool { return (x^y)&^rarityByte == 0 }
	switch differ := probe[lane] ^ y; {
	case y == 0:
		return absent
	case same(probe[lane]):
		return equal
	case lane < movable && (same(probe[s.others[0][lane]]) || same(probe[s.others[1][lane]])):
		return moved
	case probe[lane] == 0:
		return absent
	case differ&headByte == 0 || differ&tailByte == 0 || differ&wholeByte == 0:
		return partly
	}
	return unlike
}

func (s *screen) weigh(probe, held *Sketch) (total int32) {
	for lane, y := range held {
		switch s.likeness(probe, lane, y) {
		case equal:
			total += int32(y & rarityByte)
		case moved:
			total += int32(y&rarityByte) - movedCost
		case partly:
			total += s.partial[lane]
		case unlike:
			total += s.mismatch[lane]
		}
	}
	return total
}

// merelyRelated reports whether two rows have a given name, a birthday or a
// personal number, at least two of those, and no likeness in any of them.
func (s *screen) merelyRelated(probe, held *Sketch) bool {
	differing := 0
	for _, lane := range s.personal {
		switch s.likeness(probe, lane, held[lane]) {
		case unlike:
			differing++
		case absent:
		default:
			return false
		}
	}
	return differing >= 2
}
