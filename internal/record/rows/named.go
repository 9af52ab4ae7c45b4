package rows

import (
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Named returns a Set of n rows of which only the ids are known.
// Each is a record of its own, with the row's number after first.
func Named(pool parallel.Pool, n, first int, appendID func(id []byte, row int) []byte) (*Set, error) {
	const size = 1 << 14
	collected := NewCollector(pool.Space)
	err := pool.Ranges(n, size, func(_, lo, hi int) {
		var id []byte
		var scratch []uint64
		b, number := Batch{Index: lo / size, ends: []batchEnd{{}}}, []uint64{0}
		for row := lo; row < hi; row++ {
			id, number[0] = appendID(id[:0], row), uint64(first+row)
			record := clean.Assemble(&scratch, 1, func(int) []uint64 { return number })
			b.words = append(b.words, record...)
			b.labels = appendCell(b.labels, id)
			b.endRow()
		}
		collected.Add(&b, nil)
	})
	if err != nil {
		return nil, err
	}
	return collected.Set(pool, 1, ByRow)
}
