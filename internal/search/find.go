package search

import (
	"math"
	"slices"
)

// Pair is a candidate: a row of the held file and a row of the probing one.
type Pair struct{ Held, Probing uint32 }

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
	lookups [stride + slack]lookup
	hits    hits
	weights [stride * crowded]int32
	// found holds each probing row's candidates, best first, as the complement of a weight above a row.
	found [stride][]uint64
	// recent remembers pairs that were dealt with, since most arrive many times, by different keys.
	recent [8 * stride]Pair
	pairs  []Pair
}

// NewFinder returns a Finder for the index.
func (ix *Index) NewFinder() *Finder { return &Finder{ix: ix} }

// Find returns the candidates of the probing rows, in the order of those rows,
// which it numbers from zero. The result holds until the next call.
func (f *Finder) Find(probes []Sketch) []Pair { return f.findAll(probes, 0, false) }

// FindWithin is Find for rows lo to hi of the index itself, among later rows.
func (f *Finder) FindWithin(lo, hi int) []Pair { return f.findAll(f.ix.sketches[lo:hi], lo, true) }

func (f *Finder) findAll(probes []Sketch, first int, within bool) []Pair {
	f.pairs = f.pairs[:0]
	for some := range slices.Chunk(probes, stride) {
		f.block.set(some)
		clear(f.recent[:])
		for t := range f.ix.tables {
			f.keep(f.lookUp(&f.ix.tables[t], uint32(first), within))
		}
		f.choose(uint32(first), within)
		first += len(some)
	}
	return f.pairs
}

// lookUp finds and screens the rows that share one kind of key with the block, and returns how many pass.
func (f *Finder) lookUp(t *table, first uint32, within bool) int {
	ix, probes := f.ix, f.block.sketches
	hashBlock(&f.hashes, &f.block, t.key, ix.plan.Need)
	lookups := f.lookups[:len(probes)]
	for i, hash := range f.hashes[:len(lookups)] {
		bucket := t.starts[ix.bucket(hash):][:2]
		lookups[i].lo, lookups[i].hi = bucket[0], bucket[1]
	}
	for i := range lookups {
		l := &lookups[i]
		if l.mark, l.least = ix.mark(f.hashes[i]), 0; within {
			l.least = first + uint32(i) + 1
		}
		if f.hashes[i] == noKey || l.least > ix.rowMask {
			l.hi = l.lo
		} else if l.hi-l.lo > crowded {
			ix.narrow(t, l, &probes[i])
		}
	}
	n := gather(&f.hits, &f.lookups, len(probes), t.entries, ix.rowMask)
	return screenHits(&f.hits, &f.weights, n, ix.screen, probes, ix.sketches, ix.plan.Floor)
}

// keep files the first n hits in their rows' lists.
func (f *Finder) keep(n int) {
	fresh := 0
	for h := range n {
		pair := Pair{f.hits.held[h] + 1, f.hits.probing[h]}
		recent := &f.recent[(pair.Probing*8+pair.Held%8)%uint32(len(f.recent))]
		f.hits.held[fresh], f.hits.probing[fresh], f.weights[fresh] = f.hits.held[h], pair.Probing, f.weights[h]
		if recent.Held != pair.Held {
			fresh++
		}
		*recent = pair
	}
	for h := range fresh {
		list, candidate := f.found[f.hits.probing[h]], uint64(math.MaxInt16-f.weights[h])<<32|uint64(f.hits.held[h])
		at := 0
		for at < len(list) && list[at] < candidate {
			at++
		}
		if at < len(list) && list[at] == candidate || at == keepAtMost {
			continue
		}
		list = append(list[:min(len(list), keepAtMost-1)], 0)
		for i := len(list) - 1; i > at; i-- {
			list[i] = list[i-1]
		}
		list[at], f.found[f.hits.probing[h]] = candidate, list
	}
}

// choose turns the block's lists into pairs.
func (f *Finder) choose(first uint32, within bool) {
	for i := range f.block.sketches {
		kept := 0
		for _, candidate := range f.found[i] {
			if weight := math.MaxInt16 - int32(candidate>>32); kept >= keepAlways && weight < f.ix.plan.Floor+sureMargin {
				break
			}
			pair := Pair{uint32(candidate), first + uint32(i)}
			trains := pair.Held < TrainingRows || within && pair.Probing < TrainingRows
			if trains || !f.ix.screen.merelyRelated(&f.block.sketches[i], &f.ix.sketches[pair.Held]) {
				f.pairs = append(f.pairs, pair)
				kept++
			}
		}
		f.found[i] = f.found[i][:0]
	}
}
