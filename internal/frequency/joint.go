package frequency

import (
	"math"
	"slices"
)

// Conditional gives the chance that a stranger has a value, given that they have another, its condition.
// Like a Table, it holds nothing that fewer than MinCount people share.
type Conditional struct {
	// Table holds the chance of each common combination. Under the combination of a common
	// condition with zero, it holds the most that the chance of any other value can be.
	Table
}

func combine(condition, value uint64) uint64 { return mix(condition) + value }

// Given returns the chance of a value under a condition. overall is its chance under none.
func (c *Conditional) Given(condition, value uint64, overall float32) float32 {
	if chance, common := c.Lookup(combine(condition, value)); common {
		return chance
	}
	return min(overall, c.Frequency(combine(condition, 0)))
}

// Joint counts how often values occur together.
type Joint struct {
	conditions, values, both *tally
	// common lists the combinations whose count has reached MinCount.
	common [][2]uint64
}

// NewJoint returns a Joint that has counted nothing.
func NewJoint() *Joint {
	return &Joint{conditions: newTally(0), values: newTally(0), both: newTally(0)}
}

// Add counts one combination, unless either half is zero, which stands for missing.
func (j *Joint) Add(condition, value uint64) {
	if condition == 0 || value == 0 {
		return
	}
	j.conditions.add(condition, 1)
	j.values.add(value, 1)
	if j.both.add(combine(condition, value), 1).count == MinCount {
		j.common = append(j.common, [2]uint64{condition, value})
	}
}

// Information returns the mutual information in nats, less what Akaike's criterion charges for the
// combinations. For values that have nothing to do with each other it is below zero.
func (j *Joint) Information() float64 {
	entropy := func(t *tally) (sum float64) {
		for _, count := range t.all() {
			sum -= float64(float64(count) * math.Log(float64(count)/float64(t.total)))
		}
		return sum
	}
	freedom := (j.conditions.distinct - 1) * (j.values.distinct - 1)
	gain := entropy(j.conditions) + entropy(j.values) - entropy(j.both)
	return (gain - float64(freedom)) / float64(max(j.both.total, 1))
}

// Conditional returns the chance of each value under each condition.
func (j *Joint) Conditional() *Conditional {
	chances := map[uint64]float32{}
	for _, pair := range j.common {
		both, people := combine(pair[0], pair[1]), float32(j.conditions.count(pair[0]))
		chances[both], chances[combine(pair[0], 0)] = float32(j.both.count(both))/people, MinCount/people
	}
	return &Conditional{tableOf(chances)}
}

// Customs holds the combinations of values that are far commoner than chance would make them.
type Customs struct {
	// Table holds the inverse of each one's lift.
	Table
}

// Lift returns how many times commoner a combination is than chance would make it, or 1.
func (c *Customs) Lift(condition, value uint64) float32 {
	return 1 / c.Frequency(combine(condition, value))
}

// Customs returns the customary combinations, or nil if there are none.
func (j *Joint) Customs() *Customs {
	// Among thousands of combinations, some reach a smaller lift by luck.
	const leastLift = 3
	inverses := map[uint64]float32{}
	for _, pair := range j.common {
		both := combine(pair[0], pair[1])
		expected := float32(j.conditions.count(pair[0])) * float32(j.values.count(pair[1])) / float32(j.both.total)
		if seen := float32(j.both.count(both)); seen >= leastLift*expected {
			inverses[both] = expected / seen
		}
	}
	if len(inverses) == 0 {
		return nil
	}
	return &Customs{tableOf(inverses)}
}

// tableOf returns a table that gives 1 for all other values.
func tableOf(chances map[uint64]float32) Table {
	t := Table{Rare: 1}
	for value := range chances {
		t.Values = append(t.Values, value)
	}
	slices.Sort(t.Values)
	for _, value := range t.Values {
		t.Frequencies = append(t.Frequencies, chances[value])
	}
	t.Prepare()
	return t
}
