package dice

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// The bits of CLKs are uneven and correlated, so no fixed number of them gives
// buckets of a useful size. Each round therefore draws an order of the bits,
// and splits a bucket by the next one for as long as it is crowded.
const (
	// pieceRows is how many rows each row is compared with in a bucket that is still crowded after a whole key.
	pieceRows = 6
	// A round draws maxDepth bits.
	maxDepth = 4 * keyBits
)

// round offers each free row the rows that it meets in a bucket.
type round struct {
	*linker
	bits [maxDepth]uint32
	// Entries go from all to spare and back as they are sorted.
	all, spare bucket
	workspaces func(worker int) *workspace
}

func newRound(l *linker) *round {
	r := &round{linker: l, workspaces: parallel.PerWorker(l.pool, func() *workspace { return new(workspace) })}
	for i, s := range l.sides {
		r.all[i], r.spare[i] = memory.Make[entry](nil, s.free), memory.Make[entry](nil, s.free)
	}
	return r
}

// workspace is the memory that one worker compares rows in.
type workspace struct {
	panel  panel
	shared [panelRows]uint64
}

func (r *round) run() error {
	for side := range r.all {
		if err := r.enter(side); err != nil {
			return err
		}
	}
	var starts [2][digitValues + 1]uint32
	err := r.pool.Each(2, func(_, side int) { starts[side] = sortByDigit(r.spare[side], r.all[side], 0) })
	if err != nil {
		return err
	}
	return r.pool.Each(digitValues, func(worker, digit int) {
		var b bucket
		for side := range b {
			lo, hi := starts[side][digit], starts[side][digit+1]
			b[side] = r.all[side][lo:hi]
			sortByDigit(b[side], r.spare[side][lo:hi], digitBits)
		}
		r.descend(r.workspaces(worker), b, digitBits)
	})
}

// enter lists a side's free rows with their first keys. The index has each bit of 256 rows
// in one place, so this reads only the bits that were drawn.
func (r *round) enter(side int) error {
	blocks := r.sides[side].index.blocks
	starts := make([]int, len(blocks)+1)
	for i := range blocks {
		starts[i+1] = starts[i] + sharedBits(blocks[i].free[:], blocks[i].free[:])
	}
	r.all[side] = r.all[side][:starts[len(blocks)]]
	return r.pool.Ranges(len(blocks), 16, func(_, lo, hi int) {
		entries := r.all[side][starts[lo]:starts[lo]]
		for i := lo; i < hi; i++ {
			entries = blocks[i].appendEntries(entries, (*[keyBits]uint32)(r.bits[:]))
		}
	})
}

func (b *block) appendEntries(entries []entry, drawn *[keyBits]uint32) []entry {
	// A square has room for the keys of two lanes.
	var squares [len(column{}) / 2]square
	for i, bit := range drawn {
		for lane, word := range &b.columns[bit] {
			squares[lane/2][lane%2*keyBits+i] = word
		}
	}
	for i := range squares {
		squares[i].transpose()
	}
	for lane, free := range b.free {
		for ; free != 0; free &= free - 1 {
			i := bits.TrailingZeros64(free)
			entries = append(entries, entry{uint32(squares[lane/2][i] >> (lane % 2 * keyBits)), b.rows[64*lane+i]})
		}
	}
	return entries
}

// setKeys gives entries their next keys, which few rows need.
func (r *round) setKeys(side int, entries []entry, depth int) {
	s, bits := r.sides[side], (*[keyBits]uint32)(r.bits[depth:])
	for i := range entries {
		clk, key := s.clk(entries[i].row), uint64(0)
		for _, bit := range bits {
			key = key>>1 | clk[bit/64]>>(bit%64)<<63
		}
		entries[i].key = uint32(key >> (64 - keyBits))
	}
}

func (r *round) descend(d *workspace, b bucket, depth int) {
	if !b.crowded() {
		r.compare(d, b)
		return
	}
	if depth%keyBits == 0 {
		r.compareInPieces(d, b)
		if depth == maxDepth {
			return
		}
		r.setKeys(0, b[0], depth)
		r.setKeys(1, b[1], depth)
	}
	zeros, ones := b.split(depth)
	r.descend(d, ones, depth+1)
	r.descend(d, zeros, depth+1)
}

// compareInPieces lets each row of a bucket meet a few others. One that is still crowded
// after a whole key may hold copies of two CLKs, which no bit would ever split.
func (r *round) compareInPieces(d *workspace, b bucket) {
	for _, entries := range b {
		slices.SortFunc(entries, func(x, y entry) int { return cmp.Compare(x.row, y.row) })
	}
	m, n := len(b[0]), len(b[1])
	for i, pieces := 0, min(m, n)/pieceRows; i < pieces; i++ {
		r.compare(d, bucket{b[0][i*m/pieces : (i+1)*m/pieces], b[1][i*n/pieces : (i+1)*n/pieces]})
	}
}

func (r *round) compare(d *workspace, rows bucket) {
	if len(rows[0]) == 0 || len(rows[1]) == 0 {
		return
	}
	for side, s := range slices.Backward(r.sides[:]) {
		for _, e := range rows[side] {
			memory.PrefetchTwo(&s.clk(e.row)[0])
			memory.Prefetch(&s.counts[e.row])
		}
	}
	a, b, least := r.sides[0], r.sides[1], r.leastListed(rows)
	for others := range slices.Chunk(rows[1], panelRows) {
		d.panel.load(b, others, least)
		for _, x := range rows[0] {
			count := a.counts[x.row]
			reached := meet(d.panel, a.clk(x.row), bar(least, count), &d.shared)
			for ; reached != 0; reached &= reached - 1 {
				i := bits.TrailingZeros64(reached)
				y := others[i]
				rank := rank(int(d.shared[i]), int(count+b.counts[y.row]))
				a.lists[x.row].offer(newCandidate(rank, y.row))
				b.lists[y.row].offer(newCandidate(rank, x.row))
			}
		}
	}
}

// leastListed returns the least rank that could get on a list in a bucket.
// It keeps a round quick where most pairs reach the threshold.
func (r *round) leastListed(rows bucket) uint64 {
	least := rank(1, 2)
	for side, s := range r.sides {
		for _, e := range rows[side] {
			if least = min(least, s.lists[e.row].last().rank()); least <= r.least {
				return r.least
			}
		}
	}
	return least
}
