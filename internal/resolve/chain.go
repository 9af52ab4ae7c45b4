package resolve

import (
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/model"
)

// chain draws the matching of a large component by Metropolis–Hastings.
//
// Adding or dropping one edge at a time would hardly ever get from one strong matching to another, since
// all that lie between are weak. So a move is a whole alternating path or cycle: a person of the first
// side makes another choice, whoever loses a partner by that chooses next, and so on until nobody does.
// The same people, from last to first, can choose their way back, which makes the move reversible.
type chain struct {
	random *rand.Rand
	// choices has those of each person of the first side, and chosen the one that stands. The first is no partner.
	choices [][]choice
	chosen  []int
	// holder has the partner of each person of the second side.
	holder []int
	path   []step
}

type choice struct {
	edge    uint32
	partner int
	// odds is the choice's weight in the posterior, and appeal its weight in proposals.
	odds, appeal float64
}

// step records what a person had chosen before a move.
type step struct{ person, choice int }

const (
	nobody = -1
	// sweeps is how many moves each person starts. The tests compare the outcome with exact probabilities.
	sweeps = 40
	// longestMove bounds the work of one move.
	longestMove = 16
)

func newChain(arcs []arc, prior float64, random *rand.Rand) *chain {
	people := int(arcs[len(arcs)-1].x) + 1
	c := &chain{random: random, choices: make([][]choice, people), chosen: make([]int, people)}
	all := make([]choice, 0, people+len(arcs))
	for i, first := 0, 0; i < len(arcs); i++ {
		a := arcs[i]
		if i == 0 || a.x != arcs[i-1].x {
			first, all = len(all), append(all, choice{partner: nobody, odds: 1, appeal: 1})
		}
		if int(a.y) == len(c.holder) {
			c.holder = append(c.holder, nobody)
		}
		all = append(all, choice{a.edge, int(a.y), model.Odds(prior, a.net), float64(a.probability)})
		all[first].appeal = max(all[first].appeal-float64(a.probability), 0)
		c.choices[a.x] = all[first:]
	}
	for person, choices := range c.choices {
		// Belief propagation is too sure of itself in a ring of rivals, so every choice gets a share of the proposals.
		const evenShare = 0.25
		for i := range choices {
			if choices[i].appeal > 0.5 && c.holderOf(choices[i]) == nobody {
				c.choose(person, i)
			}
			choices[i].appeal += evenShare / float64(len(choices))
		}
	}
	return c
}

// draw runs the chain from the likeliest matches, and calls take for each edge that it ends with.
func (c *chain) draw(take func(edge uint32)) {
	for range sweeps * len(c.choices) {
		c.move(c.random.IntN(len(c.choices)))
	}
	for person, i := range c.chosen {
		if i > 0 {
			take(c.choices[person][i].edge)
		}
	}
}

// move proposes a path that starts with a person, and keeps it or takes it back.
func (c *chain) move(person int) {
	c.path = c.path[:0]
	acceptance := 1.0
	for person != nobody && len(c.path) < longestMove {
		c.path = append(c.path, step{person, c.chosen[person]})
		next, ratio := c.propose(c.choices[person], c.chosen[person])
		acceptance *= ratio
		person = c.choose(person, next)
	}
	if person == nobody && c.random.Float64() < acceptance {
		return
	}
	for _, s := range slices.Backward(c.path) {
		c.choose(s.person, s.choice)
	}
}

// propose picks a choice other than the present one, and returns its factor of the Hastings ratio.
func (c *chain) propose(choices []choice, present int) (next int, ratio float64) {
	total := 0.0
	for _, choice := range choices {
		total += choice.appeal
	}
	from := choices[present]
	point := float64(c.random.Float64() * (total - from.appeal))
	for i := 0; i < len(choices) && point >= 0; i++ {
		if i != present {
			next, point = i, point-choices[i].appeal
		}
	}
	to := choices[next]
	forth, back := to.appeal/(total-from.appeal), from.appeal/(total-to.appeal)
	return next, to.odds * back / (from.odds * forth)
}

// choose gives a person one of their choices, and returns whoever loses a partner by it.
func (c *chain) choose(person, i int) (displaced int) {
	from, to := c.choices[person][c.chosen[person]], c.choices[person][i]
	if c.holderOf(from) == person {
		c.holder[from.partner] = nobody
	}
	c.chosen[person], displaced = i, c.holderOf(to)
	if to.partner != nobody {
		c.holder[to.partner] = person
	}
	return displaced
}

func (c *chain) holderOf(of choice) int {
	if of.partner == nobody {
		return nobody
	}
	return c.holder[of.partner]
}
