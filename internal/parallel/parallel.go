// Package parallel spreads work over goroutines without letting their number
// change the result.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/bloomlink/bloomlink/internal/memory"
)

// Pool says how many goroutines may work, in what memory, and when they must give up.
type Pool struct {
	Context context.Context
	Workers int
	Space   *memory.Space
}

// Ranges cuts [0, n) into pieces of the given size and calls do for each. The
// pieces do not depend on the number of workers, so sums that are kept for each
// piece and added in order come out the same. Once the context is done, the
// remaining pieces are skipped and its error is returned.
func (p Pool) Ranges(n, size int, do func(worker, lo, hi int)) error {
	var next atomic.Int64
	work := func(worker int) {
		for p.Context.Err() == nil {
			lo := int(next.Add(1)-1) * size
			if lo >= n {
				return
			}
			do(worker, lo, min(lo+size, n))
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(p.Workers, Pieces(n, size)); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return p.Context.Err()
}

// Each calls do for every number in [0, n).
func (p Pool) Each(n int, do func(worker, i int)) error {
	return p.Ranges(n, 1, func(worker, i, _ int) { do(worker, i) })
}

// Pieces returns how many calls Ranges makes.
func Pieces(n, size int) int { return (n + size - 1) / size }

// PerWorker returns one value for each worker, made on first use.
func PerWorker[T any](p Pool, create func() *T) func(worker int) *T {
	values := make([]*T, p.Workers)
	return func(worker int) *T {
		if values[worker] == nil {
			values[worker] = create()
		}
		return values[worker]
	}
}
