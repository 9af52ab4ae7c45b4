package register

import (
	"math"
	"testing"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/register/people"
)

func TestPeopleWhoClaimOneRowShareItsProbability(t *testing.T) {
	for _, c := range []struct {
		claims      []float32
		person      people.ID
		probability float64
	}{
		{[]float32{0.8}, 1, 0.8},
		{[]float32{0.75, 0.9}, 2, 9.0 / 13},
		{[]float32{1, 1}, 0, 0.5},
	} {
		claims := map[people.ID]engine.Link{}
		for i, probability := range c.claims {
			claims[people.ID(i+1)] = engine.Link{Probability: probability}
		}
		person, link := winner(claims)
		if person != c.person || math.Abs(float64(link.Probability)-c.probability) > 1e-4 {
			t.Errorf("%v: got person %d at %v", c.claims, person, link.Probability)
		}
	}
}
