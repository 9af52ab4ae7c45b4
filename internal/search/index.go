package search

import (
	"math/bits"
	"slices"

	"github.com/bloomlink/bloomlink/internal/memory"
	"github.com/bloomlink/bloomlink/internal/parallel"
)

// crowded is the most rows that one look-up returns. A bucket with more is kept
// sorted, and a look-up returns the rows nearest to where the probing row
// would lie. That bounds the work for a row, however common its values.
const crowded = 48

// Index holds the keys of one file.
type Index struct {
	plan     *Plan
	screen   *screen
	sketches []Sketch
	tables   []table
	// An entry is a row number under rowMask and bits of the key above it.
	rowMask uint32
}

// table holds one kind of key. Bucket b is entries[starts[b]:starts[b+1]].
type table struct {
	key     Key
	starts  []uint32
	entries []uint32
}

// NewIndex indexes the sketches of the held file, and keeps them.
func NewIndex(pool parallel.Pool, plan *Plan, sketches []Sketch) (*Index, error) {
	ix := &Index{
		plan: plan, screen: newScreen(plan.Lanes), sketches: sketches,
		tables: make([]table, len(plan.Keys)), rowMask: 1<<bits.Len(uint(len(sketches))) - 1,
	}
	n := len(sketches)
	size := 2*n + 3
	space := memory.Make[uint32](size * len(plan.Keys))
	scratch := parallel.PerWorker(pool, func() *[]uint32 { return new(memory.Make[uint32](n)) })
	return ix, pool.Each(len(plan.Keys), func(worker, k int) {
		own := space[k*size:][:size]
		ix.tables[k] = table{key: plan.Keys[k], starts: own[:n+3], entries: own[n+3:]}
		ix.fill(&ix.tables[k], *scratch(worker))
	})
}

// bucket spreads hashes over as many buckets as there are rows, and one more.
func (ix *Index) bucket(hash uint32) uint32 {
	return uint32(uint64(hash) * uint64(len(ix.sketches)+1) >> 32)
}

// mark returns the bits of a key that its entries carry. They tell apart most
// of the keys that share a bucket.
func (ix *Index) mark(hash uint32) uint32 { return hash * 0x9e3779b1 &^ ix.rowMask }

func (ix *Index) fill(t *table, hashes []uint32) {
	t.key.hashAll(hashes, ix.sketches, ix.plan.Need)
	counts := t.starts[2:]
	for _, hash := range hashes {
		if hash != noKey {
			counts[ix.bucket(hash)]++
		}
	}
	var crowds []uint32
	var total uint32
	for b, count := range counts {
		if count > crowded {
			crowds = append(crowds, uint32(b))
		}
		total += count
		counts[b] = total
	}
	next := t.starts[1:]
	for row, hash := range hashes {
		if hash != noKey {
			at := &next[ix.bucket(hash)]
			t.entries[*at] = ix.mark(hash) | uint32(row)
			*at++
		}
	}
	var ranked []rankedEntry
	for _, b := range crowds {
		entries := t.entries[t.starts[b]:t.starts[b+1]]
		ranked = ranked[:0]
		for _, entry := range entries {
			ranked = append(ranked, rankedEntry{ix.rank(t, entry&^ix.rowMask, &ix.sketches[entry&ix.rowMask]), entry})
		}
		slices.SortFunc(ranked, func(x, y rankedEntry) int {
			if x.rank < y.rank || x.rank == y.rank && x.entry < y.entry {
				return -1
			}
			return 1
		})
		for i, r := range ranked {
			entries[i] = r.entry
		}
	}
}

type rankedEntry struct {
	rank  uint64
	entry uint32
}

func (ix *Index) rank(t *table, mark uint32, sketch *Sketch) uint64 {
	return uint64(mark)<<32 | uint64(t.key.order(sketch, ix.plan.Need))
}

// neighbours narrows a crowded bucket to the entries around a probing row. If
// that row is itself in the index, self is its number.
func (ix *Index) neighbours(t *table, entries []uint32, mark uint32, probe *Sketch, self uint32) []uint32 {
	rank := ix.rank(t, mark, probe)
	at, _ := slices.BinarySearchFunc(entries, rank, func(entry uint32, rank uint64) int {
		other := ix.rank(t, entry&^ix.rowMask, &ix.sketches[entry&ix.rowMask])
		if other < rank || other == rank && entry&ix.rowMask < self {
			return -1
		}
		return 1
	})
	return entries[min(max(at-crowded/2, 0), len(entries)-crowded):][:crowded]
}
