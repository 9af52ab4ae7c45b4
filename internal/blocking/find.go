package blocking

import (
	"math"
	"slices"
)

// Pair is a candidate: a row of the held file and a row of the probing one.
type Pair struct {
	Held, Probing uint32
	weight        int32
}

// A probing row keeps its keepAlways best candidates, and beyond those the ones
// that are sure to be a close relative or a repeat, up to keepAtMost.
const (
	keepAlways, keepAtMost = 4, 64
	// sureMargin is how far above the floor, in half bits, those lie.
	sureMargin = 30
)

// TrainingRows is how many of the held rows, from the first, also get their
// plain relatives as candidates. Those make no links, but training must see them.
const TrainingRows = 16384

// Finder looks rows up in an index. It serves one goroutine.
type Finder struct {
	ix      *Index
	block   block
	hashes  [stride]uint32
	wide    [stride]uint64
	passed  [stride]bool
	lookups [stride + slack]lookup
	hits    hits
	weights [stride * crowded]int32
	// found holds each probing row's candidates, best first, as the complement of a weight above a row.
	found [stride][]uint64
	// recent remembers pairs that were dealt with, since most arrive many times, by different keys.
	recent [8 * stride]uint32
	pairs  []Pair
}

// NewFinder returns a Finder for the index.
func (ix *Index) NewFinder() *Finder { return &Finder{ix: ix} }

// Find returns the candidates of the probing rows, in the order of those rows,
// which it numbers from zero. The result holds until the next call.
//
// earlier is what the same call returned for an index of the plan's other keys.
// Searching by a few keys at a time so gives what all at once would.
func (f *Finder) Find(probes []Sketch, earlier []Pair) []Pair {
	return f.findAll(probes, earlier, 0, false)
}

// FindWithin is Find for rows lo to hi of the index itself, among later rows.
func (f *Finder) FindWithin(lo, hi int, earlier []Pair) []Pair {
	return f.findAll(f.ix.sketches[lo:hi], earlier, uint32(lo), true)
}

func (f *Finder) findAll(probes []Sketch, earlier []Pair, first uint32, within bool) []Pair {
	f.pairs = f.pairs[:0]
	for some := range slices.Chunk(probes, stride) {
		f.block.set(some)
		clear(f.recent[:])
		for ; len(earlier) > 0 && earlier[0].Probing < first+uint32(len(some)); earlier = earlier[1:] {
			f.file(earlier[0].Probing-first, earlier[0].Held, earlier[0].weight)
		}
		for t := range f.ix.tables {
			f.keep(f.lookUp(&f.ix.tables[t], first, within), first, within)
		}
		for i := range some {
			for _, candidate := range f.found[i] {
				f.pairs = append(f.pairs, Pair{uint32(candidate), first + uint32(i), weightOf(candidate)})
			}
			f.found[i] = f.found[i][:0]
		}
		first += uint32(len(some))
	}
	return f.pairs
}

// lookUp finds and screens the rows that share one kind of key with the block, and returns how many pass.
func (f *Finder) lookUp(t *table, first uint32, within bool) int {
	ix, probes := f.ix, f.block.sketches
	hashBlock(&f.hashes, &f.block, t.key, ix.plan.Need)
	lookups := f.lookups[:len(probes)]
	if t.followed != nil {
		for i := range lookups {
			row := first + uint32(i)
			f.hashes[i] &= -uint32(t.followed[row/64] >> (row % 64) & 1)
		}
	}
	if t.filter != nil {
		for i, passed := range t.filter.MayContainHashes(f.passed[:0], widen(&f.wide, f.hashes[:len(probes)])) {
			hash := f.hashes[i]
			if !passed {
				hash = noKey
			}
			f.hashes[i] = hash
		}
	}
	for i, hash := range f.hashes[:len(lookups)] {
		bucket := t.starts[ix.bucket(hash):][:2]
		lookups[i].lo, lookups[i].hi = bucket[0], bucket[1]
	}
	for i := range lookups {
		l := &lookups[i]
		if l.mark, l.least = ix.mark(f.hashes[i]), 0; within {
			l.least = first + uint32(i) + 1
		}
		size := l.hi - l.lo
		if f.hashes[i] == noKey {
			size = 0
		}
		if l.hi = l.lo + size; l.least > ix.rowMask {
			l.hi = l.lo
		} else if size > crowded {
			ix.narrow(t, l, &probes[i])
		}
	}
	n := gather(&f.hits, &f.lookups, len(probes), t.entries, ix.rowMask)
	return screenHits(&f.hits, &f.weights, n, ix.screen, probes, ix.sketches, ix.plan.Floor)
}

// keep files those of the first n hits that are new and may matter.
func (f *Finder) keep(n int, first uint32, within bool) {
	fresh := 0
	for h := range n {
		held, probing := f.hits.held[h], f.hits.probing[h]
		recent := &f.recent[(probing*8+held%8)%uint32(len(f.recent))]
		f.hits.held[fresh], f.hits.probing[fresh], f.weights[fresh] = held, probing, f.weights[h]
		if *recent != held+1 {
			fresh++
		}
		*recent = held + 1
	}
	for h := range fresh {
		held, probing := f.hits.held[h], f.hits.probing[h]
		trains := held < TrainingRows || within && first+probing < TrainingRows
		if trains || !f.ix.screen.merelyRelated(&f.block.sketches[probing], &f.ix.sketches[held]) {
			f.file(probing, held, f.weights[h])
		}
	}
}

// file puts a candidate in its place in a row's list, and drops the last if that is one too many.
func (f *Finder) file(probing, held uint32, weight int32) {
	list, candidate := f.found[probing], uint64(math.MaxInt16-weight)<<32|uint64(held)
	at := 0
	for at < len(list) && list[at] < candidate {
		at++
	}
	if at < len(list) && list[at] == candidate {
		return
	}
	list = append(list, 0)
	last := len(list) - 1
	for i := last; i > at; i-- {
		list[i] = list[i-1]
	}
	if list[at] = candidate; last == keepAtMost || last >= keepAlways && weightOf(list[last]) < f.ix.plan.Floor+sureMargin {
		list = list[:last]
	}
	f.found[probing] = list
}

func weightOf(candidate uint64) int32 { return math.MaxInt16 - int32(candidate>>32) }
