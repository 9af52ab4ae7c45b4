package resolve

import (
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/order"
)

// graph is the edges between people, in connected components. What is drawn in one does not bear on another.
type graph struct {
	// Component c has arcs[starts[c]:starts[c+1]], in the order of their x.
	arcs   []arc
	starts []uint32
}

// arc is an edge whose people are numbered from 0 within their component.
type arc struct {
	edge, x, y       uint32
	net, probability float32
}

// newGraph takes the number of people on each side, and the edges with their probabilities.
func newGraph(space *memory.Space, people [2]int, edges []model.Edge, probabilities []float32) *graph {
	// The people of the second side follow those of the first.
	all, firstY := people[0]+people[1], uint32(people[0])
	forest := NewForest(space, all)
	sorted := memory.Make[uint64](space, len(edges))
	for e, edge := range edges {
		forest.Unite(edge.X, firstY+edge.Y)
		sorted[e] = uint64(edge.X)<<32 | uint64(e)
	}
	sorted = order.ByHighHalf(space, sorted)
	for i, entry := range sorted {
		sorted[i] = uint64(forest.Of(uint32(entry>>32)))<<32 | uint64(uint32(entry))
	}
	sorted = order.ByHighHalf(space, sorted)

	g := &graph{arcs: memory.Make[arc](space, len(edges)), starts: memory.Make[uint32](space, len(edges)+1)[:0]}
	numbers, counts := memory.Make[uint32](space, all), [2]uint32{}
	number := func(side int, person uint32) uint32 {
		if numbers[person] == 0 {
			counts[side]++
			numbers[person] = counts[side]
		}
		return numbers[person] - 1
	}
	for i, entry := range sorted {
		if i == 0 || entry>>32 != sorted[i-1]>>32 {
			g.starts, counts = append(g.starts, uint32(i)), [2]uint32{}
		}
		e := uint32(entry)
		g.arcs[i] = arc{e, number(0, edges[e].X), number(1, firstY+edges[e].Y), edges[e].Net, probabilities[e]}
	}
	g.starts = append(g.starts, uint32(len(edges)))
	return g
}

func (g *graph) components() int { return len(g.starts) - 1 }

func (g *graph) component(c int) []arc { return g.arcs[g.starts[c]:g.starts[c+1]] }
