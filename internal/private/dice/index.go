package dice

import (
	"math/bits"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// index holds rows of one side in blocks for the kernel. They are sorted by how many bits
// they have, so that one count of shared bits is a tight bound for a whole block.
type index struct {
	side   *side
	blocks []block
	rows   int
}

type block struct {
	rows []uint32
	// columns ends with an empty one, to pad the picks with.
	columns []column
	// free marks the rows that are not yet known to be taken.
	free                column
	leastBits, mostBits int
	leastRow            uint32
}

func newIndex(pool parallel.Pool, s *side, rows []uint32) (*index, error) {
	rows = s.sortedByCount(rows)
	x := &index{side: s, blocks: make([]block, parallel.Pieces(len(rows), blockRows)), rows: len(rows)}
	return x, pool.Ranges(len(rows), blockRows, func(_, lo, hi int) {
		b := block{rows: rows[lo:hi], columns: make([]column, 64*s.width()+1), leastRow: slices.Min(rows[lo:hi])}
		b.leastBits, b.mostBits = int(s.counts[rows[lo]]), int(s.counts[rows[hi-1]])
		for lane := range parallel.Pieces(len(b.rows), 64) {
			b.fill(lane, s)
		}
		x.blocks[lo/blockRows] = b
	})
}

// sortedByCount sorts rows by their number of set bits, stably.
func (s *side) sortedByCount(rows []uint32) []uint32 {
	starts, sorted := make([]int, s.Bits+2), make([]uint32, len(rows))
	for _, row := range rows {
		starts[s.counts[row]+1]++
	}
	for count := range s.Bits {
		starts[count+1] += starts[count]
	}
	for _, row := range rows {
		sorted[starts[s.counts[row]]] = row
		starts[s.counts[row]]++
	}
	return sorted
}

// fill transposes the rows of a lane into bit slices.
func (b *block) fill(lane int, s *side) {
	rows := b.rows[64*lane : min(64*lane+64, len(b.rows))]
	b.free[lane] = 1<<len(rows) - 1
	for w := range s.width() {
		var words square
		for i, row := range rows {
			words[i] = s.clk(row)[w]
		}
		words.transpose()
		for bit, word := range &words {
			b.columns[64*w+bit][lane] = word
		}
	}
}

func (x *index) dropTaken() {
	for i := range x.blocks {
		b := &x.blocks[i]
		for j, row := range b.rows {
			if x.side.taken[row] {
				b.free[j/64] &^= 1 << (j % 64)
			}
		}
	}
}

func appendPicks(picks []uint32, clk []uint64) []uint32 {
	for w, word := range clk {
		for ; word != 0; word &= word - 1 {
			picks = append(picks, uint32(64*w+bits.TrailingZeros64(word))*columnBytes)
		}
	}
	return picks
}

// query is a CLK that is not empty, and the list that its candidates go to.
type query struct {
	clk   []uint64
	count int
	picks []uint32
	list  *shortlist
}

func (q *query) set(clk []uint64, list *shortlist) {
	q.picks = appendPicks(q.picks[:0], clk)
	q.clk, q.count, q.list = clk, len(q.picks), list
	for len(q.picks)%stride != 0 {
		q.picks = append(q.picks, uint32(64*len(clk))*columnBytes)
	}
}

// search offers each query the free rows of the least rank or more. A block
// stays in the cache for all queries. Once rows have been taken, calls must not overlap.
func (x *index) search(queries []query, least uint64) {
	for b := range x.blocks {
		for q := range queries {
			x.searchBlock(&x.blocks[b], &queries[q], least)
		}
	}
}

func (x *index) searchBlock(b *block, q *query, least uint64) {
	if last := q.list.last(); last != 0 {
		// A tie gets on a full list only with a lower row.
		if least = last.rank(); b.leastRow >= last.row() {
			least++
		}
	}
	need := needed(least, q.count+b.leastBits)
	if need > min(q.count, b.mostBits) || b.free == (column{}) {
		return
	}
	var reached column
	reach(b.columns, q.picks, need, &reached)
	for lane, word := range reached {
		for word &= b.free[lane]; word != 0; word &= word - 1 {
			row := b.rows[64*lane+bits.TrailingZeros64(word)]
			if x.side.taken[row] {
				b.free[lane] &^= word & -word
			} else if r := rank(sharedBits(q.clk, x.side.clk(row)), q.count+int(x.side.counts[row])); r >= least {
				q.list.offer(newCandidate(r, row))
			}
		}
	}
}
