package model

import "github.com/bloomlink/bloomlink/internal/compare"

// Sample is the candidates that a model is trained on.
type Sample struct {
	Features []compare.Feature
	Edges    []Edge
	// Outcomes holds the vector of each edge, one after another.
	Outcomes []compare.Outcome
	Sizes    Sizes
	// Population is set for pairs within a sample of a file, and is the size of that file.
	Population int
	// HidesKin is true if the candidates leave out most relatives, so that their rates cannot be learned.
	HidesKin bool
}

// Vector returns the comparison vector of an edge.
func (s *Sample) Vector(e int) compare.Vector {
	return s.Outcomes[e*len(s.Features):][:len(s.Features)]
}

// Keep drops the edges that are not wanted.
func (s *Sample) Keep(wanted func(e int) bool) {
	kept := 0
	for e, edge := range s.Edges {
		if wanted(e) {
			s.Edges[kept] = edge
			copy(s.Vector(kept), s.Vector(e))
			kept++
		}
	}
	s.Edges = s.Edges[:kept]
}

// pairs returns how many pairs the edges were chosen from.
func (s Sizes) pairs() float64 {
	x, y := float64(s.X), float64(s.Y)
	if s.Within {
		y -= x / 2
	}
	return max(x*y, 1)
}
