package blocking

import (
	"cmp"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Batch is rows to be looked up together in a Stored.
type Batch struct {
	// Sketches has one for each of so many Records, and then their variants.
	Sketches []Sketch
	Records  int
	// Skip reports whether a stored row no longer counts.
	Skip func(row uint32) bool
	// Guard runs code that reads the stored sections, on any goroutine.
	Guard func(read func() error) error
	// Release is called when enough has been read that its memory should be given back.
	Release func()
}

// FindAll returns what a Finder would: the candidates of each sketch, in their order. Held is the stored row.
func (s *Stored) FindAll(pool parallel.Pool, b Batch) (pairs []Pair, _ error) {
	defer b.Release()
	suits, err := s.suits(b)
	if err != nil {
		return nil, err
	}
	find := s.lookUpAll
	if !suits {
		find = s.scanByNewKeys
	} else if s.cheaperToScan(b) {
		find = s.scanByOwnKeys
	}
	found, err := find(pool, b)
	for probing, candidates := range found {
		for _, candidate := range candidates {
			pairs = append(pairs, Pair{uint32(candidate), uint32(probing), weightOf(candidate)})
		}
	}
	return pairs, err
}

// lookUpAll takes one key at a time, so that few of the stored pages are needed at once.
func (s *Stored) lookUpAll(pool parallel.Pool, b Batch) ([][]uint64, error) {
	found := make([][]uint64, len(b.Sketches))
	// A true pair arrives by most keys, so each probe remembers the last sketch that passed, plus one.
	passed := make([]uint32, len(b.Sketches))
	screen := func(probing int, sketch uint32) {
		if passed[probing] == sketch+1 {
			return
		}
		probe, held := &b.Sketches[probing], s.sketch(sketch)
		weight := s.ix.screen.weigh(probe, held)
		if weight < s.Plan.Floor || probing >= TrainingRows && s.ix.screen.onlyRelatives(probe, held) {
			return
		}
		passed[probing] = sketch + 1
		if row := s.rowOf(sketch); !b.Skip(row) {
			found[probing] = s.Plan.insert(found[probing], row, weight)
		}
	}
	batches := batchesOf(b.Sketches)
	errs := make([]error, len(batches))
	// A Stored without keys is screened whole, in one pass.
	for k := range max(s.Ends[s.reachFor(b)], 1) {
		due := len(batches)
		if len(s.ix.tables) > 0 && k >= s.Ends[Named] { // these keys cost most, and variants add little to them
			due = parallel.Pieces(b.Records, stride)
		}
		err := pool.Each(due, func(_, i int) {
			errs[i] = b.Guard(func() error {
				s.visitAll(k, &batches[i], func(probing int, sketch uint32) { screen(i*stride+probing, sketch) })
				return nil
			})
		})
		if err = cmp.Or(err, cmp.Or(errs...)); err != nil {
			return nil, err
		}
		if k%keysAtOnce == keysAtOnce-1 {
			b.Release()
		}
	}
	return found, nil
}

// reachFor says how far a batch is looked up. The keys for short queries cost more than all the others. They
// are worth it where the planned keys are long, as in a large index, and cost little if the batch is small.
func (s *Stored) reachFor(b Batch) Reach {
	const largeIndex, smallBatch = 1 << 21, 1000
	if s.Plan.HeldRows >= largeIndex || b.Records <= smallBatch {
		return Worded
	}
	return Planned
}

// nearestByName is how many rows a key for short queries gives. Its blocks are large, but a whole row finds its place.
const nearestByName = 8

// keysAtOnce is how many tables stay in memory. Those of a full segment take about as much as its sketches.
const keysAtOnce = 12

// visitAll visits the stored sketches that share key k with each of a batch.
func (s *Stored) visitAll(k int, b *batch, visit func(probing int, sketch uint32)) {
	if len(s.ix.tables) == 0 {
		for i := range b.sketches {
			for sketch := range uint32(len(s.ix.sketches)) {
				visit(i, sketch)
			}
		}
		return
	}
	var hashes [stride]uint32
	t, most := &s.ix.tables[k], maxHits
	if k >= s.Ends[Planned] {
		most = nearestByName
	}
	hashBatch(&hashes, b, t.key, s.Plan.Need)
	for _, hash := range hashes[:len(b.sketches)] {
		memory.Prefetch(&t.starts[s.ix.bucket(hash)])
	}
	for i, hash := range hashes[:len(b.sketches)] {
		if hash != noKey {
			s.visitBucket(k, hash, &b.sketches[i], most, func(sketch uint32) { visit(i, sketch) })
		}
	}
}
