package model

// Edge is a candidate pair of people, numbered within each file.
type Edge struct {
	X, Y uint32
	// Net is the net evidence that they are one person.
	Net float32
}

// Sizes says among how many people the edges were sought.
type Sizes struct {
	// X is the side whose every candidate is among the edges.
	X, Y int
	// Within is true if the X are some of the Y, and a row may match many others.
	Within bool
}

// Contest turns evidence into probabilities.
//
// Between two files, each person has one partner or none, so the candidates of
// a person compete, on both sides at once. The probabilities come from belief
// propagation: each end of an edge tells it how much room its rivals leave.
type Contest struct {
	sizes Sizes
	edges []Edge
	// Probabilities holds the result for each edge.
	Probabilities []float32
	// Matches is the expected number of true pairs.
	Matches float64
	// roomX and roomY are the messages; sumX and sumY the odds that each person is offered.
	roomX, roomY []float32
	sumX, sumY   []float64
}

// NewContest starts a contest. The caller may change the edges' evidence between rounds.
func NewContest(edges []Edge, sizes Sizes) *Contest {
	c := &Contest{sizes: sizes, edges: edges, Probabilities: make([]float32, len(edges)), Matches: 0.3 * float64(min(sizes.X, sizes.Y))}
	if sizes.Within {
		return c
	}
	var lastX, lastY uint32
	c.roomX, c.roomY = make([]float32, len(edges)), make([]float32, len(edges))
	for e, edge := range edges {
		lastX, lastY, c.roomY[e] = max(lastX, edge.X), max(lastY, edge.Y), 1
	}
	c.sumX, c.sumY = make([]float64, lastX+1), make([]float64, lastY+1)
	return c
}

// imagined is how many people with a partner, and how many without, are added
// to the counts, so that a few rows cannot make the prior odds extreme.
const imagined = 5

// PriorOdds returns the odds that a pair is one person before it is compared.
func (c *Contest) PriorOdds() float64 { return c.sizes.PriorOdds(c.Matches) }

// PriorOdds returns the odds that a pair is one person, given how many are.
func (s Sizes) PriorOdds(matches float64) float64 {
	x, y := float64(s.X), float64(s.Y)
	if s.Within {
		return (matches + imagined) / ((x + 2*imagined) * (y - x/2 + LeastPopulation))
	}
	// However well the files overlap, a few people are taken to be left over.
	leftOver := func(n float64) float64 { return max(n-matches, n/50) + imagined }
	// Where a large file yields no matches, the imagined ones must not make any.
	doubt := imagined * min(1, 100/(min(x, y)+1))
	return (matches + doubt) / (leftOver(min(x, y)) * (leftOver(max(x, y)) + LeastPopulation))
}

// mostOdds keeps a sum of odds exact enough to take one of them out again.
const mostOdds = 1e13

// Round updates the probabilities and the expected number of matches once.
func (c *Contest) Round() {
	prior := c.PriorOdds()
	odds := func(e int) float64 { return min(prior*float64(c.edges[e].Net), mostOdds) }
	c.Matches = 0
	if c.sizes.Within {
		for e := range c.edges {
			c.settle(e, odds(e))
		}
		return
	}
	clear(c.sumX)
	clear(c.sumY)
	for e, edge := range c.edges {
		c.sumX[edge.X] += float64(odds(e) * float64(c.roomY[e]))
	}
	for e, edge := range c.edges {
		c.roomX[e] = float32(1 / (1 + max(c.sumX[edge.X]-float64(odds(e)*float64(c.roomY[e])), 0)))
		c.sumY[edge.Y] += float64(odds(e) * float64(c.roomX[e]))
	}
	for e, edge := range c.edges {
		offered := float64(odds(e) * float64(c.roomX[e]))
		room := 1 / (1 + max(c.sumY[edge.Y]-offered, 0))
		c.roomY[e] = float32(room)
		c.settle(e, offered*room)
	}
}

func (c *Contest) settle(e int, odds float64) {
	probability := odds / (1 + odds)
	c.Probabilities[e] = float32(probability)
	c.Matches += probability
}

// Finish runs enough rounds for the probabilities to settle.
func (c *Contest) Finish() {
	const rounds = 12
	for range rounds {
		c.Round()
	}
}
