package resolve

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/record/rows"
)

// Gather groups rows into people by links that are already decided, where their values cannot be seen and so
// groups cannot be compared as wholes. Links are taken strongest first, and one that would break a constraint is
// left out. It also returns the probability of each record's best link that stands, or zero.
func Gather(set *rows.Set, links []Match, known Constraints) (*People, []float32, error) {
	bonds, err := known.bind(set)
	if err != nil {
		return nil, nil, err
	}
	people, probabilities := NewPeople(set), make([]float32, set.Len())
	barriers := bonds.start(people)
	slices.SortStableFunc(links, func(x, y Match) int { return cmp.Compare(y.Probability, x.Probability) })
	for _, link := range links {
		records := [2]uint32{set.RecordOf(link.Rows[0]), set.RecordOf(link.Rows[1])}
		if x, y := people.Of(records[0]), people.Of(records[1]); x != y {
			if _, barred := barriers.between(x, y); barred {
				continue
			}
			barriers.join(people, x, y)
		}
		for _, record := range records {
			probabilities[record] = max(probabilities[record], link.Probability)
		}
	}
	return people, probabilities, nil
}
