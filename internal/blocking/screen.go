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
			sameName := other.Field == lane.Field && lane.Part <= surname
			if sameName && j != i && max(i, j) < movable && found < len(s.others) {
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

// agreement is how far a lane of the held row agrees with the probing row.
type agreement uint8

const (
	different agreement = iota
	missing
	partly
	moved
	equal
)

func (s *screen) agreement(probe *Sketch, lane int, y uint32) agreement {
	same := func(x uint32) bool { return (x^y)&^rarityByte == 0 }
	switch differ := probe[lane] ^ y; {
	case y == 0:
		return missing
	case same(probe[lane]):
		return equal
	case lane < movable && (same(probe[s.others[0][lane]]) || same(probe[s.others[1][lane]])):
		return moved
	case probe[lane] == 0:
		return missing
	case differ&headByte == 0 || differ&tailByte == 0 || differ&wholeByte == 0:
		return partly
	}
	return different
}

func (s *screen) weigh(probe, held *Sketch) (total int32) {
	for lane, y := range held {
		switch s.agreement(probe, lane, y) {
		case equal:
			total += int32(y & rarityByte)
		case moved:
			total += int32(y&rarityByte) - movedCost
		case partly:
			total += s.partial[lane]
		case different:
			total += s.mismatch[lane]
		}
	}
	return total
}

// onlyRelatives reports whether two rows can be relatives at most: of their given names,
// birthdays and personal numbers, at least two disagree and none agrees even in part.
func (s *screen) onlyRelatives(probe, held *Sketch) bool {
	differing := 0
	for _, lane := range s.personal {
		switch s.agreement(probe, lane, held[lane]) {
		case different:
			differing++
		case missing:
		default:
			return false
		}
	}
	return differing >= 2
}
