package dice

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// The search is exact up to exactPairs. Hashing a row costs about as much as
// comparing it with exactRows others, so against a file that small it is exact too.
const (
	exactPairs = 50_000_000_000
	exactRows  = 50_000
)

// Pair is a row of A, a row of B, and their score.
type Pair struct {
	A, B  int
	Score float64
}

// Result is what [Link] found.
type Result struct {
	// Pairs are in the order of A's rows.
	Pairs []Pair
	// Loss is nil if the search was exact.
	Loss *Loss
}

// Step announces a step over some rows, and returns the function that advances it.
type Step func(name, unit string, total int) func(done int)

// Link pairs rows as if it went through all pairs that reach a threshold in (0, 1], by
// falling score, then by A's row, then by B's, and took each whose rows were both free.
func Link(pool parallel.Pool, a, b *File, threshold float64, step Step) (Result, error) {
	if a.Bits != b.Bits {
		return Result{}, fmt.Errorf("the CLKs of %s have %d bits, but those of %s have %d; "+
			"encode both with the same schema", a.Path, a.Bits, b.Path, b.Bits)
	}
	l := newLinker(pool, a, b, threshold, step)
	l.linkIdentical()
	m, n := int64(l.sides[0].free), int64(l.sides[1].free)
	return l.link(m*n <= exactPairs || min(m, n) <= exactRows)
}

type linker struct {
	pool  parallel.Pool
	step  Step
	sides [2]*side
	// least is the rank of the threshold.
	least uint64
	pairs []Pair
}

type side struct {
	*File
	// counts says how many bits each row has set.
	counts []int32
	lists  []shortlist
	// taken marks the rows that are linked or empty, and free counts the others.
	taken []bool
	free  int
	// index, if set, holds all free rows.
	index *index
}

func newLinker(pool parallel.Pool, a, b *File, threshold float64, step Step) *linker {
	return &linker{pool: pool, step: step, sides: [2]*side{newSide(a), newSide(b)}, least: leastRank(threshold, a.Bits)}
}

func newSide(f *File) *side {
	s := &side{
		File: f, counts: make([]int32, f.Rows), lists: memory.Make[shortlist](nil, f.Rows), taken: make([]bool, f.Rows),
		free: f.Rows,
	}
	for row := range uint32(f.Rows) {
		if s.counts[row] = int32(sharedBits(s.clk(row), s.clk(row))); s.counts[row] == 0 {
			s.take(row)
		}
	}
	return s
}

func (s *side) clk(row uint32) []uint64 { return s.CLK(int(row)) }

func (s *side) take(row uint32) { s.taken[row], s.free = true, s.free-1 }

func (s *side) freeRows() []uint32 {
	rows := make([]uint32, 0, s.free)
	for row, taken := range s.taken {
		if !taken {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

func (l *linker) link(exact bool) (r Result, err error) {
	if exact {
		err = l.linkExactly()
	} else {
		r.Loss, err = l.linkByHashing()
	}
	slices.SortFunc(l.pairs, func(x, y Pair) int { return x.A - y.A })
	r.Pairs = l.pairs
	return r, err
}

func (l *linker) pair(rowA, rowB uint32) {
	l.sides[0].take(rowA)
	l.sides[1].take(rowB)
	l.pairs = append(l.pairs, Pair{int(rowA), int(rowB), l.score(rowA, rowB)})
}

func (l *linker) score(rowA, rowB uint32) float64 {
	a, b := l.sides[0], l.sides[1]
	return score(sharedBits(a.clk(rowA), b.clk(rowB)), int(a.counts[rowA]+b.counts[rowB]))
}

// linkIdentical takes the pairs that score 1, which come first and need no search.
func (l *linker) linkIdentical() {
	a, b := l.sides[0], l.sides[1]
	// Each distinct CLK of B maps to a linked list of the rows that have it, counted from 1.
	first, next := make(map[xxh3.Uint128]uint32, b.free), make([]uint32, b.Rows)
	for _, row := range slices.Backward(b.freeRows()) {
		key := xxh3.Hash128(memory.Bytes(b.clk(row)))
		first[key], next[row] = row+1, first[key]
	}
	for _, row := range a.freeRows() {
		key := xxh3.Hash128(memory.Bytes(a.clk(row)))
		if twin := first[key]; twin > 0 && slices.Equal(a.clk(row), b.clk(twin-1)) {
			first[key] = next[twin-1]
			l.pair(row, twin-1)
		}
	}
}
