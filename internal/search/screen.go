package search

// screen gives a pair of sketches a rough match weight, in half bits, so that
// only promising pairs are compared in full.
type screen struct {
	// partial is the credit for a lane that agrees in one byte; penalty is the
	// debit for one that agrees in none.
	partial, penalty [Lanes]int32
	// others names, for each lane, two lanes to which its word may have moved.
	others [2][Lanes]uint32
}

// movedCost is taken from the credit for a word found in another place.
const movedCost = 6

func newScreen(lanes []Lane) *screen {
	s := new(screen)
	for i := range Lanes {
		s.others[0][i], s.others[1][i] = uint32(i), uint32(i)
	}
	for i, lane := range lanes {
		s.partial[i], s.penalty[i] = traits[lane.Part].partial, traits[lane.Part].penalty
		found := 0
		for j, other := range lanes {
			if j != i && other.Field == lane.Field && lane.Part <= surname {
				s.others[found][i] = uint32(j)
				found++
			}
		}
	}
	return s
}

func (s *screen) weigh(probe, held *Sketch) int32 {
	var total int32
	for i, y := range held {
		if y == 0 {
			continue
		}
		x, rarity := probe[i], int32(y&rarityByte)
		var credit int32
		switch differ := x ^ y; {
		case differ&^rarityByte == 0:
			credit = rarity
		case (probe[s.others[0][i]%Lanes]^y)&^rarityByte == 0 || (probe[s.others[1][i]%Lanes]^y)&^rarityByte == 0:
			credit = rarity - movedCost
		case x == 0:
		case differ&headByte == 0 || differ&tailByte == 0 || differ&wholeByte == 0:
			credit = s.partial[i]
		default:
			credit = -s.penalty[i]
		}
		total += credit
	}
	return total
}

func (s *screen) weighAll(weights []int32, hits []Pair, probes, held []Sketch) {
	for i, hit := range hits {
		weights[i] = int32(held[hit.Held][0])
	}
	for i, hit := range hits {
		weights[i] = s.weigh(&probes[hit.Probing], &held[hit.Held])
	}
}
