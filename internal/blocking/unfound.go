package blocking

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Match is the sketches of a true pair that the search found.
type Match struct{ Held, Probing Sketch }

// Unfound estimates how many true pairs the search loses for each that it finds.
//
// A pair is lost when too many of its fields are wrong or common at once. The matches show how each field fares,
// so new pairs are spliced from the fields of different matches, and put to the keys and the screen.
// The matches lack the pairs that were lost, so each round draws from the last one's losses as well:
// this is stochastic EM for a truncated sample.
func (p *Plan) Unfound(matches []*Match) float64 {
	const rounds, mostLostPerFound = 5, 4
	random, screen := rand.New(rand.NewPCG(3, 4)), newScreen(p.Lanes)
	fields := p.lanesByField()
	var lost []*Match
	for range rounds {
		s := splicer{fields: fields, donors: make([][damageClasses][]*Match, len(fields))}
		s.add(matches)
		s.add(lost)
		lost = nil
		for found := 0; found < len(matches) && len(lost) < mostLostPerFound*len(matches); {
			if spliced := s.splice(random); p.finds(screen, &spliced) {
				found++
			} else {
				kept := spliced
				lost = append(lost, &kept)
			}
		}
		if len(lost) == 0 {
			break
		}
	}
	return float64(len(lost)) / float64(max(len(matches), 1))
}

// damageClasses is how many numbers of differing lanes are told apart.
const damageClasses = 5

// splicer makes new pairs from old. Errors come in bunches, so a field is
// taken from a pair whose other fields are as damaged as those that it joins.
type splicer struct {
	fields [][]int
	all    []*Match
	// donors lists the pairs for each field, by the damage to the rest.
	donors [][damageClasses][]*Match
}

func (s *splicer) add(matches []*Match) {
	s.all = append(s.all, matches...)
	for _, m := range matches {
		damaged := m.damagedLanes()
		for f := range s.fields {
			class := &s.donors[f][s.damageOutside(f, damaged)]
			*class = append(*class, m)
		}
	}
}

// splice is one sweep of a Gibbs sampler, from a random pair.
func (s *splicer) splice(random *rand.Rand) Match {
	m := *s.all[random.IntN(len(s.all))]
	for f, lanes := range s.fields {
		donors := s.donors[f][s.damageOutside(f, m.damagedLanes())]
		if len(donors) == 0 {
			continue
		}
		donor := donors[random.IntN(len(donors))]
		for _, lane := range lanes {
			m.Held[lane], m.Probing[lane] = donor.Held[lane], donor.Probing[lane]
		}
	}
	return m
}

// damagedLanes has a bit for each lane that differs.
func (m *Match) damagedLanes() (damaged uint32) {
	for lane := range m.Held {
		if (m.Held[lane]^m.Probing[lane])&^rarityByte != 0 {
			damaged |= 1 << lane
		}
	}
	return damaged
}

func (s *splicer) damageOutside(field int, damaged uint32) int {
	for _, lane := range s.fields[field] {
		damaged &^= 1 << lane
	}
	return min(bits.OnesCount32(damaged), damageClasses-1)
}

// lanesByField groups the lanes, since the words of one name go wrong together.
func (p *Plan) lanesByField() (parts [][]int) {
	for i, lane := range p.Lanes {
		if i == 0 || lane.Field != p.Lanes[i-1].Field {
			parts = append(parts, nil)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], i)
	}
	return parts
}

func (p *Plan) finds(screen *screen, m *Match) bool {
	shared := func(key Key) bool { return key.shared(&m.Held, &m.Probing, p.Need) }
	return screen.weigh(&m.Probing, &m.Held) >= p.Floor && slices.ContainsFunc(p.Keys, shared)
}
