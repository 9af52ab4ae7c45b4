package bloomlink

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// candidates is what the search found. Sides come held first, then probing.
type candidates struct {
	// sets holds the whole held file, and the rows of the probing file that have a candidate.
	sets [2]*rows.Set
	// usable counts the rows of each file that a link could rest on.
	usable [2]int
	// repeats says, once it is known, whether a person may have several rows in each file.
	repeats [2]bool
	// An edge's X is a held record and its Y a probing one. Within one file, X is less than Y.
	edges []model.Edge
	// compared counts the edges, and any that were dropped as hopeless.
	compared int
}

// searchPiece is how many records a worker takes at a time.
const searchPiece = 4096

// searcher is the state of one search.
type searcher struct {
	*job
	*candidates
	model    *Model
	sketcher func(worker int) *blocking.Sketcher
	gate     gate
	// found holds the candidates so far, for each batch of the probing file or each piece of a lone file.
	found [][]blocking.Pair
	mutex sync.Mutex
}

// search reads the files and finds the pairs worth comparing.
func (j *job) search(m *Model) (*candidates, error) {
	s := &searcher{job: j, candidates: new(candidates), model: m}
	s.sketcher = parallel.PerWorker(j.pool, func() *blocking.Sketcher { return blocking.NewSketcher(m.plan.Lanes, m.rules.Frequencies) })
	kept, err := s.find()
	if err != nil {
		return nil, err
	}
	j.pool.Space.Tidy()
	s.sets[1] = s.sets[0]
	if !j.within() {
		if s.sets[1], err = kept.Set(j.pool, len(m.rules.Fields), rows.ByRow); err != nil {
			return nil, err
		}
	}
	s.listEdges()
	s.compared = len(s.edges)
	return s.candidates, j.findPinned(s.candidates)
}

// find indexes the held file by as many keys at a time as fit the memory, and
// looks the probing rows up. It returns the probing rows that found something.
func (s *searcher) find() (kept *rows.Collector, err error) {
	sketches, err := s.hold()
	if err != nil {
		return nil, err
	}
	if s.gate, err = s.newGate(sketches); err != nil {
		return nil, err
	}
	plan := s.model.plan
	s.pool.Space.Tidy()
	atOnce := plan.KeysAtOnce(len(sketches), s.pool.Workers, s.pool.Space.Room())
	passes := max(parallel.Pieces(len(plan.Keys), atOnce), 1)
	advance := s.step("searching", "rows", passes*s.probing.Rows)
	for pass := range passes {
		index, err := blocking.NewIndex(s.pool, plan, plan.Keys[pass*atOnce:min((pass+1)*atOnce, len(plan.Keys))], sketches)
		if err != nil {
			return nil, err
		}
		if s.within() {
			err = s.findWithin(index, advance)
		} else {
			if pass == passes-1 {
				kept = rows.NewCollector(s.pool.Space)
			}
			err = s.findAcross(index, kept, advance)
		}
		if err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// hold reads the held file and returns the sketches of its records.
func (s *searcher) hold() ([]blocking.Sketch, error) {
	collected, advance := rows.NewCollector(s.pool.Space), s.step("indexing", "rows", s.held.Rows)
	err := s.held.Scan(s.pool, s.model.rules.Frequencies, func(_ int, batch *rows.Batch) error {
		collected.Add(batch, nil)
		advance(batch.Len())
		return nil
	})
	if err != nil {
		return nil, err
	}
	held, err := collected.Set(s.pool, len(s.model.rules.Fields), rows.ByContent)
	if err != nil {
		return nil, err
	}
	s.sets[0] = held
	sketches := memory.Make[blocking.Sketch](s.pool.Space, held.Len())
	var usable atomic.Int64
	for _, part := range held.Parts() {
		err = s.pool.Ranges(held.Len(), searchPiece, func(worker, lo, hi int) {
			n := 0
			for d := uint32(lo); d < uint32(hi); d++ {
				if next := min(d+16, uint32(hi-1)); part.Has(next) {
					held.Warm(next)
				}
				if part.Has(d) && s.sketch(worker, &sketches[d], held.Record(d)) {
					n += len(held.Rows(d))
				}
			}
			usable.Add(int64(n))
		})
	}
	s.usable = [2]int{int(usable.Load()), int(usable.Load())}
	return sketches, err
}

// sketch leaves the sketch of an unusable record empty, so that it has no keys.
func (s *searcher) sketch(worker int, into *blocking.Sketch, record clean.Record) (usable bool) {
	*into = (blocking.Sketch{})
	if !s.model.rules.Usable(record) {
		return false
	}
	s.sketcher(worker).Sketch(into, record)
	return true
}

// update replaces one batch's candidates with what find makes of them, and returns those.
func (s *searcher) update(arena *memory.Arena, batch int, find func(earlier []blocking.Pair) []blocking.Pair) []blocking.Pair {
	s.mutex.Lock()
	for len(s.found) <= batch {
		s.found = append(s.found, nil)
	}
	earlier := s.found[batch]
	s.mutex.Unlock()
	found := find(earlier)
	pairs, _ := memory.Take[blocking.Pair](arena, len(found))
	copy(pairs, found)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.found[batch] = pairs
	return pairs
}

func (s *searcher) findWithin(index *blocking.Index, advance func(int)) error {
	finder, arena := parallel.PerWorker(s.pool, index.NewFinder), &memory.Arena{Space: s.pool.Space}
	if err := index.ForWithin(s.pool); err != nil {
		return err
	}
	advance(s.held.Rows - s.sets[0].Len())
	return s.pool.Ranges(s.sets[0].Len(), searchPiece, func(worker, lo, hi int) {
		s.update(arena, lo/searchPiece, func(earlier []blocking.Pair) []blocking.Pair { return finder(worker).FindWithin(lo, hi, earlier) })
		advance(hi - lo)
	})
}

// findAcross streams the probing file past the index. Given a collector, it
// keeps there the rows that found something, and numbers them as kept.
func (s *searcher) findAcross(index *blocking.Index, collected *rows.Collector, advance func(int)) error {
	finder, arena := parallel.PerWorker(s.pool, index.NewFinder), &memory.Arena{Space: s.pool.Space}
	type scratch struct {
		sketches []blocking.Sketch
		kept     []uint32
	}
	own := parallel.PerWorker(s.pool, func() *scratch { return &scratch{kept: []uint32{}} })
	var usable atomic.Int64
	err := s.probing.Scan(s.pool, s.model.rules.Frequencies, func(worker int, batch *rows.Batch) error {
		o, n := own(worker), 0
		o.sketches, o.kept = slices.Grow(o.sketches[:0], batch.Len())[:batch.Len()], o.kept[:0]
		for i := range o.sketches {
			if s.sketch(worker, &o.sketches[i], batch.Record(i)) {
				n++
			}
		}
		defer advance(batch.Len())
		if s.gate != nil {
			o.sketches = s.gate(worker, batch, o.sketches)
		}
		pairs := s.update(arena, batch.Index, func(earlier []blocking.Pair) []blocking.Pair { return finder(worker).Find(o.sketches, earlier) })
		if collected != nil {
			o.kept = s.rowsToKeep(o.kept, batch, pairs)
			collected.Add(batch, o.kept)
		}
		usable.Add(int64(n))
		return nil
	})
	s.usable[1] = int(usable.Load())
	return err
}

// rowsToKeep appends the rows of a batch that have a candidate or are pinned, and numbers the pairs by them.
func (s *searcher) rowsToKeep(kept []uint32, batch *rows.Batch, pairs []blocking.Pair) []uint32 {
	for row := range uint32(batch.Len()) {
		wanted := len(s.pinned.pairs) > 0 && s.mayBePinned(batch.Label(int(row)))
		for ; len(pairs) > 0 && pairs[0].Probing == row; pairs = pairs[1:] {
			pairs[0].Probing, wanted = uint32(len(kept)), true
		}
		if wanted {
			kept = append(kept, row)
		}
	}
	return kept
}

// listEdges turns the candidates into edges between distinct records.
func (s *searcher) listEdges() {
	total, probing := 0, s.sets[1]
	for _, pairs := range s.found {
		total += len(pairs)
	}
	s.edges = memory.Make[model.Edge](s.pool.Space, total)[:0]
	for batch, pairs := range s.found {
		for _, pair := range pairs {
			if s.within() {
				s.edges = append(s.edges, model.Edge{X: pair.Probing, Y: pair.Held})
				continue
			}
			row := probing.FirstRow(batch) + pair.Probing
			if record := probing.RecordOf(row); probing.Rows(record)[0] == row {
				s.edges = append(s.edges, model.Edge{X: pair.Held, Y: record})
			}
		}
	}
}
