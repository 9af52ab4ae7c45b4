package blocking

import (
	"math/rand/v2"
	"slices"
)

// Match is the sketches of a true pair that the search found.
type Match struct{ Held, Probing Sketch }

// Unfound estimates how many true pairs the search loses for each that it finds.
//
// A pair is lost when too many of its fields are wrong or common at once. The matches show how each field fares
// alone, so new pairs are spliced from the fields of different matches, and put to the keys and the screen.
// The matches lack the pairs that were lost, so each round draws from the last one's losses as well:
// this is stochastic EM for a truncated sample.
func (p *Plan) Unfound(matches []*Match) float64 {
	const rounds, mostLostPerFound = 5, 4
	random, screen, parts := rand.New(rand.NewPCG(3, 4)), newScreen(p.Lanes), p.lanesByField()
	var lost []Match
	for range rounds {
		earlier := lost
		lost = nil
		for found := 0; found < len(matches) && len(lost) < mostLostPerFound*len(matches); {
			var spliced Match
			for _, lanes := range parts {
				var donor *Match
				if i := random.IntN(len(matches) + len(earlier)); i < len(matches) {
					donor = matches[i]
				} else {
					donor = &earlier[i-len(matches)]
				}
				for _, lane := range lanes {
					spliced.Held[lane], spliced.Probing[lane] = donor.Held[lane], donor.Probing[lane]
				}
			}
			if p.finds(screen, &spliced) {
				found++
			} else {
				lost = append(lost, spliced)
			}
		}
		if len(lost) == 0 {
			break
		}
	}
	return float64(len(lost)) / float64(max(len(matches), 1))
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
