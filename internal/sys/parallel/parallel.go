// Package parallel spreads work over goroutines without letting their number
// change the result.
package parallel

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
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

// InOrder is Ranges for work that makes bytes. produce appends a piece's bytes to
// out, on any worker, and consume gets the pieces one at a time, in order.
func (p Pool) InOrder(
	n, size int, produce func(worker int, out []byte, lo, hi int) []byte, consume func([]byte) error,
) error {
	// One set of pieces is consumed while the next is made.
	sets := [2][][]byte{make([][]byte, 4*p.Workers), make([][]byte, 4*p.Workers)}
	var consumer errgroup.Group
	for first := 0; first < n; first += size * len(sets[0]) {
		count := min(n-first, size*len(sets[0]))
		pieces := sets[0][:Pieces(count, size)]
		err := p.Ranges(count, size, func(worker, lo, hi int) {
			pieces[lo/size] = produce(worker, pieces[lo/size][:0], first+lo, first+hi)
		})
		if err = cmp.Or(consumer.Wait(), err); err != nil {
			return err
		}
		consumer.Go(func() error {
			for _, piece := range pieces {
				if err := consume(piece); err != nil {
					return err
				}
			}
			return nil
		})
		sets[0], sets[1] = sets[1], sets[0]
	}
	return consumer.Wait()
}
