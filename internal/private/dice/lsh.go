package dice

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/memory"
)

// Hamming LSH compares only rows that agree on some sampled bits. The bits of
// CLKs are uneven and correlated, so no fixed number of them gives buckets of
// a useful size. Each round therefore draws an order of the bits, and splits a
// bucket by the next one for as long as it is crowded.
const (
	rounds = 240
	// A bucket is crowded if it has more than pairsPerRow pairs for each of its rows.
	pairsPerRow = 6
	// An entry holds keyBits of the drawn bits at a time. A round draws maxDepth.
	keyBits  = 32
	maxDepth = 4 * keyBits
	// The buckets at sharedDepth are shared out among the workers.
	sharedDepth = 8
	sampleRows  = 2000
)

// Loss says what hashing missed, going by an exact search for a sample of A's rows.
type Loss struct {
	// Sampled rows were searched, and Missed of them had a better candidate than hashing found.
	Sampled, Missed int
	// Rows is how many such rows to expect in all of A.
	Rows float64
}

// listByHashing gives every free row a shortlist of the rows that it meets in a bucket.
func (l *linker) listByHashing() (*Loss, error) {
	rows := [2][]uint32{l.sides[0].freeRows(), l.sides[1].freeRows()}
	random := rand.New(rand.NewPCG(1, 2))
	weights := l.bitWeights(random, rows)
	all := bucket{make([]entry, len(rows[0])), make([]entry, len(rows[1]))}
	advance := l.step("hashing", "rows", rounds*len(rows[0]))
	for range rounds {
		if err := (&round{l, drawBits(random, weights)}).run(all, rows); err != nil {
			return nil, err
		}
		advance(len(rows[0]))
	}
	return l.measureLoss(sample(random, rows[0], sampleRows), rows[1])
}

func (l *linker) measureLoss(sampled, targets []uint32) (*Loss, error) {
	a, loss := l.sides[0], &Loss{Sampled: len(sampled)}
	found := make([]shortlist, len(sampled))
	for i, row := range sampled {
		found[i] = a.lists[row]
	}
	err := l.searchAll("checking", a, sampled, l.sides[1], targets)
	for i, row := range sampled {
		if a.lists[row][0].rank() > found[i][0].rank() {
			loss.Missed++
		}
		a.lists[row] = found[i] // to stay in step with B's lists
	}
	loss.Rows = float64(loss.Missed) * float64(a.free) / float64(max(loss.Sampled, 1))
	return loss, err
}

// sample picks up to n of the rows at random.
func sample(random *rand.Rand, rows []uint32, n int) (picked []uint32) {
	for i, row := range rows {
		if random.IntN(len(rows)-i) < n-len(picked) {
			picked = append(picked, row)
		}
	}
	return picked
}

// bitWeights favours the bits of high entropy, which split a bucket evenly. Each
// file is judged alone, since a bit that only tells A from B would part true pairs.
func (l *linker) bitWeights(random *rand.Rand, rows [2][]uint32) []float64 {
	weights := slices.Repeat([]float64{1}, 64*l.sides[0].width())
	for i, s := range l.sides {
		sampled, set := sample(random, rows[i], sampleRows), make([]float64, len(weights))
		for _, row := range sampled {
			for _, pick := range appendPicks(nil, s.clk(row)) {
				set[pick/columnBytes]++
			}
		}
		for bit := range weights {
			p := (set[bit] + 1) / float64(len(sampled)+2)
			entropy := -p*math.Log2(p) - (1-p)*math.Log2(1-p)
			weights[bit] *= entropy * entropy
		}
	}
	return weights
}

// drawBits draws bits by their weights, repeating them only if a CLK has too few.
func drawBits(random *rand.Rand, weights []float64) (drawn [maxDepth]uint32) {
	order, waits := make([]uint32, len(weights)), make([]float64, len(weights))
	for bit, weight := range weights {
		order[bit], waits[bit] = uint32(bit), random.ExpFloat64()/weight
	}
	slices.SortStableFunc(order, func(x, y uint32) int { return cmp.Compare(waits[x], waits[y]) })
	for i := range drawn {
		drawn[i] = order[i%len(order)]
	}
	return drawn
}

type entry struct{ key, row uint32 }

// bucket holds rows of A and rows of B. A row is in one bucket at a time, so workers never share a list.
type bucket [2][]entry

func (b bucket) crowded() bool {
	m, n := int64(len(b[0])), int64(len(b[1]))
	return m*n > pairsPerRow*(m+n)
}

// split parts a bucket, in place, by a bit of the keys.
func (b bucket) split(depth int) (ones, zeros bucket) {
	for side, entries := range b {
		n := 0
		for i, e := range entries {
			entries[i], entries[n] = entries[n], e
			n += int(e.key >> (uint(depth) % keyBits) & 1)
		}
		ones[side], zeros[side] = entries[:n], entries[n:]
	}
	return ones, zeros
}

type round struct {
	*linker
	bits [maxDepth]uint32
}

func (r *round) run(all bucket, rows [2][]uint32) (err error) {
	for side := 0; side < len(all) && err == nil; side++ {
		err = r.pool.Ranges(len(rows[side]), 4096, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				all[side][i].row = rows[side][i]
			}
			r.setKeys(side, all[side][lo:hi], 0)
		})
	}
	buckets := []bucket{all}
	for depth := 0; depth < sharedDepth && err == nil; depth++ {
		halves := make([]bucket, 2*len(buckets))
		err = r.pool.Each(len(buckets), func(_, i int) { halves[2*i], halves[2*i+1] = buckets[i].split(depth) })
		buckets = halves
	}
	if err != nil {
		return err
	}
	return r.pool.Each(len(buckets), func(_, i int) { r.descend(buckets[i], sharedDepth) })
}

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

func (r *round) descend(b bucket, depth int) {
	if !b.crowded() {
		r.compare(b)
		return
	}
	if depth%keyBits == 0 {
		r.compareInPieces(b)
		if depth == maxDepth {
			return
		}
		r.setKeys(0, b[0], depth)
		r.setKeys(1, b[1], depth)
	}
	ones, zeros := b.split(depth)
	r.descend(ones, depth+1)
	r.descend(zeros, depth+1)
}

// compareInPieces lets each row of a bucket meet a few others. One that is still crowded
// after a whole key may hold copies of two CLKs, which no bit would ever part into pairs.
func (r *round) compareInPieces(b bucket) {
	for _, entries := range b {
		slices.SortFunc(entries, func(x, y entry) int { return cmp.Compare(x.row, y.row) })
	}
	m, n := len(b[0]), len(b[1])
	for i, pieces := 0, min(m, n)/pairsPerRow; i < pieces; i++ {
		r.compare(bucket{b[0][i*m/pieces : (i+1)*m/pieces], b[1][i*n/pieces : (i+1)*n/pieces]})
	}
}

func (r *round) compare(rows bucket) {
	if len(rows[0]) == 0 || len(rows[1]) == 0 {
		return
	}
	for side, s := range r.sides {
		for _, e := range rows[side] {
			memory.PrefetchTwo(&s.clk(e.row)[0])
			memory.Prefetch(&s.counts[e.row])
		}
	}
	a, b := r.sides[0], r.sides[1]
	for _, x := range rows[0] {
		clk, count := a.clk(x.row), a.counts[x.row]
		for _, y := range rows[1] {
			if shared, total := sharedBits(clk, b.clk(y.row)), int(count+b.counts[y.row]); shared >= needed(r.least, total) {
				rank := rank(shared, total)
				a.lists[x.row].offer(newCandidate(rank, y.row))
				b.lists[y.row].offer(newCandidate(rank, x.row))
			}
		}
	}
}
