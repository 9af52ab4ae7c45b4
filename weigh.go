package bloomlink

import (
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// eachPair calls do for the records of every edge, in parallel.
func (j *job) eachPair(c *candidates, edges []model.Edge, do func(worker, e int, x, y clean.Record), advance func(int)) error {
	const ahead = 4
	xs, ys := c.sets[0], c.sets[1]
	// Across files the edges follow the probing rows, so only the held ones are read at random.
	yParts := ys.Parts()
	if !j.within() {
		yParts = []rows.Part{ys.Whole()}
	}
	for _, xPart := range xs.Parts() {
		for _, yPart := range yParts {
			err := j.pool.Ranges(len(edges), searchPiece, func(worker, lo, hi int) {
				due := make([]int32, 0, searchPiece)
				for e := lo; e < hi; e++ {
					if xPart.Has(edges[e].X) && yPart.Has(edges[e].Y) {
						due = append(due, int32(e-lo))
					}
				}
				for i, e := range due {
					next := edges[lo+int(due[min(i+2*ahead, len(due)-1)])]
					xs.WarmPlace(next.X)
					ys.WarmPlace(next.Y)
					next = edges[lo+int(due[min(i+ahead, len(due)-1)])]
					xs.Warm(next.X)
					ys.Warm(next.Y)
					do(worker, lo+int(e), xs.Record(edges[lo+int(e)].X), ys.Record(edges[lo+int(e)].Y))
				}
				advance(len(due))
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// weigh returns the edges with their evidence under a model, less the hopeless ones, and the judges that it used.
func (j *job) weigh(c *candidates, m *Model) ([]model.Edge, func(worker int) *model.Judge, error) {
	judge := m.judges(j.pool, c.usable[1])
	hopeless := float64(c.usable[1]) / 1e4
	err := j.eachPair(c, c.edges, func(worker, e int, x, y clean.Record) {
		if evidence := judge(worker).Pair(x, y); evidence.Net > hopeless {
			edge := &c.edges[e]
			edge.Net = model.Narrow(evidence.Net)
			edge.Describe(evidence, judge(worker).Stage(x, y))
		} else {
			c.edges[e].Net = 0
		}
	}, j.step("comparing", "pairs", len(c.edges)))
	n := 0
	for _, edge := range c.edges {
		if edge.Net > 0 {
			n++
		}
	}
	edges := memory.Make[model.Edge](j.pool.Space, n)[:0]
	for _, edge := range c.edges {
		if edge.Net > 0 {
			edges = append(edges, edge)
		}
	}
	return edges, judge, err
}
