package search

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/tune"
)

// Pair is a candidate: a row of the held file and a row of the probing one.
type Pair struct{ Held, Probing uint32 }

// A probing row keeps its keepAlways best candidates, and beyond those the ones
// that are sure to be a close relative or a repeat, up to keepAtMost.
var (
	keepAlways = int(tune.F("keep", 6))
	sureMargin = int32(tune.F("sure", 36))
)

const keepAtMost = 64

// stride is how many rows are looked up together. Each step is done for all of
// them in a tight loop, so that their cache misses overlap.
const stride = 256

// Finder looks rows up in an index. It serves one goroutine.
type Finder struct {
	ix      *Index
	hashes  [stride]uint32
	buckets [stride][2]uint32
	hits    []Pair
	pairs   []Pair
	weights []int32
	found   [stride][]uint64
	touched uint32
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
	for lo := 0; lo < len(probes); lo += stride {
		f.pairs = f.find(f.pairs, probes[lo:min(lo+stride, len(probes))], uint32(first+lo), within)
	}
	return f.pairs
}

func (f *Finder) find(pairs []Pair, probes []Sketch, first uint32, within bool) []Pair {
	ix := f.ix
	for t := range ix.tables {
		f.lookUp(&ix.tables[t], probes, first, within)
		f.weights = slices.Grow(f.weights[:0], len(f.hits))[:len(f.hits)]
		ix.screen.weighAll(f.weights, f.hits, probes, ix.sketches)
		for h, weight := range f.weights {
			if weight >= ix.plan.Floor {
				hit := f.hits[h]
				f.keep(hit.Probing, uint64(math.MaxInt16-weight)<<32|uint64(hit.Held))
			}
		}
	}
	for i := range probes {
		for rank, candidate := range f.found[i] {
			if weight := math.MaxInt16 - int32(candidate>>32); rank >= keepAlways && weight < ix.plan.Floor+sureMargin {
				break
			}
			pairs = append(pairs, Pair{uint32(candidate), first + uint32(i)})
		}
		f.found[i] = f.found[i][:0]
	}
	return pairs
}

// keep files a candidate in a row's list, best first. Most arrive many times, by different keys.
func (f *Finder) keep(probe uint32, candidate uint64) {
	list := f.found[probe%stride]
	at := 0
	for at < len(list) && list[at] < candidate {
		at++
	}
	if at < len(list) && list[at] == candidate || at == keepAtMost {
		return
	}
	list = append(list[:min(len(list), keepAtMost-1)], 0)
	copy(list[at+1:], list[at:])
	list[at] = candidate
	f.found[probe%stride] = list
}

// lookUp sets f.hits to the rows that share one kind of key with the probing rows.
func (f *Finder) lookUp(t *table, probes []Sketch, first uint32, within bool) {
	ix, hashes := f.ix, f.hashes[:len(probes)]
	t.key.hashAll(hashes, probes, ix.plan.Need)
	for i, hash := range hashes {
		b := ix.bucket(hash)
		f.buckets[i] = [2]uint32(t.starts[b:])
	}
	if last := uint32(len(t.entries)) - 1; len(t.entries) > 0 {
		var touched uint32
		for _, bucket := range f.buckets[:len(probes)] {
			touched += t.entries[min(bucket[0], last)]
		}
		f.touched = touched
	}
	hits, n := slices.Grow(f.hits[:0], stride*crowded+1)[:stride*crowded+1], 0
	for i, hash := range hashes {
		if hash == noKey {
			continue
		}
		var self, least uint32
		if within {
			self = first + uint32(i)
			least = self + 1
		}
		entries, mark := t.entries[f.buckets[i][0]:f.buckets[i][1]], ix.mark(hash)
		if len(entries) > crowded {
			entries = ix.neighbours(t, entries, mark, &probes[i], self)
		}
		for _, entry := range entries {
			row := entry ^ mark
			hits[n] = Pair{row, uint32(i)}
			if uint64(row)-uint64(least) < uint64(ix.rowMask)+1-uint64(least) {
				n++
			}
		}
	}
	f.hits = hits[:n]
}
