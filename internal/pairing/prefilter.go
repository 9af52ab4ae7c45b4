package pairing

import (
	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// prefilter drops the probing rows that training will not look at.
//
// Training sees only the candidates of the first held records. The keys of just those
// stay in the cache, so they tell cheaply which probing rows need a full look-up.
type prefilter struct {
	finder func(worker int) *blocking.Finder
}

// newPrefilter returns nil unless training sees a small share of the held records.
func newPrefilter(pool parallel.Pool, plan *blocking.Plan, held []blocking.Sketch) (*prefilter, error) {
	if len(held) < 8*blocking.TrainingRows {
		return nil, nil
	}
	byKey, err := blocking.NewIndex(pool, plan, plan.Keys, held[:blocking.TrainingRows])
	if err != nil {
		return nil, err
	}
	return &prefilter{parallel.PerWorker(pool, byKey.NewFinder)}, nil
}

// apply drops rows from a batch, and returns the sketches of those that are left.
func (p *prefilter) apply(worker int, batch *rows.Batch, sketches []blocking.Sketch) []blocking.Sketch {
	var passed []uint32
	for _, pair := range p.finder(worker).Find(sketches, nil) {
		if len(passed) == 0 || passed[len(passed)-1] != pair.Probing {
			sketches[len(passed)] = sketches[pair.Probing]
			passed = append(passed, pair.Probing)
		}
	}
	batch.Keep(passed)
	return sketches[:len(passed)]
}
