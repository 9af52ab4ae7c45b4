package model

import "github.com/bloomlink/bloomlink/internal/compare"

// limit keeps the weight of a level in its place among the others, whatever m was learned.
type limit struct {
	// slips is the least u of a near miss, as a multiple of the u of exact agreement. Strangers
	// who share a value have it mistyped as often as one person has.
	slips float32
	// leastRarity is the least 1/u.
	leastRarity float32
}

// margin is the least factor by which exact agreement outweighs a near miss, and an initial outweighs nothing.
const margin = 1.1

func limitsOf(m *Distribution) (limits [compare.Levels]limit) {
	if m[compare.Exact] == 0 {
		return limits
	}
	for level, p := range m {
		limits[level].slips = margin * p / m[compare.Exact]
	}
	if m[compare.Initial] > 0 {
		limits[compare.Initial].leastRarity = margin / m[compare.Initial]
	}
	return limits
}

// rarity returns 1/u for an outcome, within the limits of its level.
func (s *Scorer) rarity(feature int, outcome compare.Outcome) float32 {
	if outcome.ExactU == 0 && outcome.Level != compare.Initial {
		return 1 / outcome.U
	}
	limit := &s.limits[feature][outcome.Context][outcome.Level]
	return min(max(1/outcome.U, limit.leastRarity), 1/(limit.slips*outcome.ExactU))
}
