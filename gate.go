package bloomlink

import (
	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// gate drops from a batch, and from its sketches, the rows that training will not look at.
type gate func(worker int, batch *rows.Batch, sketches []blocking.Sketch) []blocking.Sketch

// newGate returns nil unless the job only trains, on a small share of the held records.
//
// Training sees the candidates of the first held records alone. An index of just those
// stays in the cache, and tells for little which probing rows need a full look-up.
func (s *searcher) newGate(held []blocking.Sketch) (gate, error) {
	if !s.onlyTrains || s.within() || len(held) < 8*blocking.TrainingRows {
		return nil, nil
	}
	index, err := blocking.NewIndex(s.pool, s.model.plan, s.model.plan.Keys, held[:blocking.TrainingRows])
	if err != nil {
		return nil, err
	}
	finder := parallel.PerWorker(s.pool, index.NewFinder)
	return func(worker int, batch *rows.Batch, sketches []blocking.Sketch) []blocking.Sketch {
		var passed []uint32
		for _, pair := range finder(worker).Find(sketches, nil) {
			if len(passed) == 0 || passed[len(passed)-1] != pair.Probing {
				sketches[len(passed)] = sketches[pair.Probing]
				passed = append(passed, pair.Probing)
			}
		}
		batch.Keep(passed)
		return sketches[:len(passed)]
	}, nil
}
