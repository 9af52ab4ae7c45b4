package bloomlink

import (
	"slices"
	"sync"

	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/memory"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/rows"
	"github.com/bloomlink/bloomlink/internal/search"
)

// candidates is what the search found. Sides come held first, then probing.
type candidates struct {
	// sets holds the whole held file, and the rows of the probing file that have a candidate.
	sets [2]*rows.Set
	// usable counts the rows of each file that a link could rest on.
	usable [2]int
	// An edge's X is a held record and its Y a probing one. Within one file, X is less than Y.
	edges []model.Edge
}

// searchPiece is how many records a worker takes at a time.
const searchPiece = 4096

// search reads the files and finds the pairs worth comparing.
func (j *job) search(m *Model) (*candidates, error) {
	collected, advance := new(rows.Collector), j.step("indexing", "rows", j.held.Rows)
	err := j.held.Scan(j.pool, m.rules.Frequencies, func(_ int, batch *rows.Batch) error {
		collected.Add(batch, nil)
		advance(batch.Len())
		return nil
	})
	if err != nil {
		return nil, err
	}
	held, err := collected.Set(j.pool, len(m.rules.Fields), rows.ByContent)
	if err != nil {
		return nil, err
	}
	c := &candidates{sets: [2]*rows.Set{held, held}}
	sketchers := parallel.PerWorker(j.pool, func() *search.Sketcher { return search.NewSketcher(m.plan.Lanes, m.rules.Frequencies) })
	sketch := func(worker int, into *search.Sketch, record clean.Record) (usable bool) {
		if *into = (search.Sketch{}); m.rules.Usable(record) {
			sketchers(worker).Sketch(into, record)
			return true
		}
		return false
	}
	sketches, usable := memory.Make[search.Sketch](held.Len()), make([]int, parallel.Pieces(held.Len(), searchPiece))
	err = j.pool.Ranges(held.Len(), searchPiece, func(worker, lo, hi int) {
		for d := uint32(lo); d < uint32(hi); d++ {
			held.Warm(min(d+16, uint32(hi-1)))
			if sketch(worker, &sketches[d], held.Record(d)) {
				usable[lo/searchPiece] += len(held.Rows(d))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, n := range usable {
		c.usable[0] += n
	}
	index, err := search.NewIndex(j.pool, m.plan, m.plan.Keys, sketches)
	if err != nil {
		return nil, err
	}
	if j.within() {
		c.usable[1] = c.usable[0]
		return c, j.searchWithin(c, index)
	}
	return c, j.searchAcross(c, m, index, sketch)
}

func (j *job) searchWithin(c *candidates, index *search.Index) error {
	n := c.sets[0].Len()
	finder, advance := parallel.PerWorker(j.pool, index.NewFinder), j.step("searching", "rows", n)
	pieces := make([][]model.Edge, parallel.Pieces(n, searchPiece))
	err := j.pool.Ranges(n, searchPiece, func(worker, lo, hi int) {
		pairs := finder(worker).FindWithin(lo, hi)
		edges := make([]model.Edge, len(pairs))
		for i, pair := range pairs {
			edges[i] = model.Edge{X: pair.Probing, Y: pair.Held}
		}
		pieces[lo/searchPiece] = edges
		advance(hi - lo)
	})
	c.edges = slices.Concat(pieces...)
	return err
}

// searchAcross streams the probing file past the index, and keeps only the rows that find something.
func (j *job) searchAcross(c *candidates, m *Model, index *search.Index, sketch func(int, *search.Sketch, clean.Record) bool) error {
	finder, advance := parallel.PerWorker(j.pool, index.NewFinder), j.step("searching", "rows", j.probing.Rows)
	scratch := parallel.PerWorker(j.pool, func() *[]search.Sketch { return new([]search.Sketch) })
	var mutex sync.Mutex
	found, total, collected := map[int][]search.Pair{}, 0, new(rows.Collector)
	err := j.probing.Scan(j.pool, m.rules.Frequencies, func(worker int, batch *rows.Batch) error {
		sketches, usable := slices.Grow((*scratch(worker))[:0], batch.Len())[:batch.Len()], 0
		*scratch(worker) = sketches
		for i := range sketches {
			if sketch(worker, &sketches[i], batch.Record(i)) {
				usable++
			}
		}
		pairs, kept := slices.Clone(finder(worker).Find(sketches)), []uint32{}
		for i, pair := range pairs {
			if len(kept) == 0 || kept[len(kept)-1] != pair.Probing {
				kept = append(kept, pair.Probing)
			}
			pairs[i].Probing = uint32(len(kept) - 1)
		}
		collected.Add(batch, kept)
		advance(batch.Len())
		mutex.Lock()
		defer mutex.Unlock()
		found[batch.Index], total, c.usable[1] = pairs, total+len(pairs), c.usable[1]+usable
		return nil
	})
	if err != nil {
		return err
	}
	probing, err := collected.Set(j.pool, len(m.rules.Fields), rows.ByRow)
	if err != nil {
		return err
	}
	c.sets[1], c.edges = probing, memory.Make[model.Edge](total)[:0]
	for batch := range len(found) {
		for _, pair := range found[batch] {
			row := probing.FirstRow(batch) + pair.Probing
			if record := probing.RecordOf(row); probing.Rows(record)[0] == row {
				c.edges = append(c.edges, model.Edge{X: pair.Held, Y: record})
			}
		}
		found[batch] = nil
	}
	return nil
}

// eachPair calls do for the records of every edge, in parallel.
func (j *job) eachPair(c *candidates, edges []model.Edge, do func(worker, e int, x, y clean.Record), advance func(int)) error {
	const ahead = 4
	return j.pool.Ranges(len(edges), searchPiece, func(worker, lo, hi int) {
		for e := lo; e < hi; e++ {
			next := edges[min(e+2*ahead, hi-1)]
			c.sets[0].WarmPlace(next.X)
			c.sets[1].WarmPlace(next.Y)
			next = edges[min(e+ahead, hi-1)]
			c.sets[0].Warm(next.X)
			c.sets[1].Warm(next.Y)
			do(worker, e, c.sets[0].Record(edges[e].X), c.sets[1].Record(edges[e].Y))
		}
		advance(hi - lo)
	})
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
	edges := memory.Make[model.Edge](n)[:0]
	for _, edge := range c.edges {
		if edge.Net > 0 {
			edges = append(edges, edge)
		}
	}
	return edges, judge, err
}
