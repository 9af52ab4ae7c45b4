package table

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table/format"
)

// Survey counts the rows and returns n of them, or all if there are fewer, in
// file order. The choice depends only on n and the number of rows. Survey does
// not look into every row, so Scan may find a fault that it missed.
func (f *File) Survey(ctx context.Context, workers, n int) (int, [][]string, error) {
	var (
		sample = sampler{size: n, bound: math.MaxUint64}
		turns  = parallel.NewTurns()
		pieces []Piece
	)
	err := f.walk(ctx, workers, nil, func(_ int, p *part, b *Block) error {
		rows, row, err := p.skim(b)
		// Rows get their numbers only once the blocks before are counted.
		turns.Await(b.Index)
		defer turns.Pass()
		for i := 0; i < rows && err == nil; i++ {
			if sample.wantsNext() {
				var cells []string
				cells, err = row(i)
				for _, cell := range b.Constants {
					cells = append(cells, string(cell))
				}
				sample.add(cells)
			}
		}
		pieces = append(pieces, newPiece(p, b, rows))
		return err
	})
	if err != nil {
		// Only a scan knows which fault comes first, and on what line.
		return 0, nil, cmp.Or(f.Scan(ctx, workers, func(int, *Block) error { return nil }), err)
	}
	chosen := sample.chosen()
	f.pieces, f.Size = pieces, textBytes(chosen)*int64(sample.offered)/int64(max(len(chosen), 1))
	return sample.offered, chosen, nil
}

func (p *part) skim(b *Block) (rows int, row func(i int) ([]string, error), err error) {
	if s, ok := p.format.(format.Skimmer); ok {
		return s.Skim(b)
	}
	err = p.format.Parse(b)
	return b.Len(), func(i int) ([]string, error) { return b.Strings(int(b.Rows[i].FirstCell), b.Columns), nil }, err
}

func textBytes(rows [][]string) (n int64) {
	for _, row := range rows {
		for _, cell := range row {
			n += int64(len(cell)) + 1
		}
	}
	return n
}

// sampler keeps the rows whose numbers have the lowest hashes, which is an even
// sample that needs no count beforehand.
type sampler struct {
	size    int
	offered int
	bound   uint64 // no higher hash can be among the lowest
	rows    []sampledRow
}

type sampledRow struct {
	number int
	hash   uint64
	cells  []string
}

// wantsNext counts a row, and reports whether it must be added.
func (s *sampler) wantsNext() bool {
	s.offered++
	return format.Mix(uint64(s.offered)) < s.bound
}

func (s *sampler) add(cells []string) {
	if s.rows = append(s.rows, sampledRow{s.offered, format.Mix(uint64(s.offered)), cells}); len(s.rows)/2 > s.size {
		s.prune()
	}
}

func (s *sampler) prune() {
	if size := max(s.size, 0); len(s.rows) > size {
		slices.SortFunc(s.rows, func(a, b sampledRow) int { return cmp.Compare(a.hash, b.hash) })
		s.bound, s.rows = s.rows[size].hash, s.rows[:size]
	}
}

func (s *sampler) chosen() (rows [][]string) {
	s.prune()
	slices.SortFunc(s.rows, func(a, b sampledRow) int { return cmp.Compare(a.number, b.number) })
	for _, row := range s.rows {
		rows = append(rows, row.cells)
	}
	return rows
}
