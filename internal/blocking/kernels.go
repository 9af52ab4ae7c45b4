package blocking

// The three inner loops of the search. Each has a twin in assembly that gives the same results.

// stride is how many rows are looked up together. Each step is done for all of
// them in a tight loop, so that their cache misses overlap.
const stride = 256

// columnBytes is the size of one of a batch's columns.
//
//lint:ignore U1000 the assembly uses it
const columnBytes = 4 * stride

// batch is up to stride sketches, laid out lane by lane as well.
type batch struct {
	columns  [Lanes][stride]uint32
	sketches []Sketch
}

func (b *batch) set(sketches []Sketch) {
	b.sketches = sketches
	for i := range sketches {
		for lane, value := range &sketches[i] {
			b.columns[lane][i%stride] = value
		}
	}
}

// hashBatchGo computes one blocking key for the rows of a batch.
func hashBatchGo(hashes *[stride]uint32, b *batch, key Key, need uint32) {
	for i := range b.sketches {
		hashes[i], _ = key.hash(&b.sketches[i], need)
	}
}

// lookup asks for the entries from lo to hi that carry a fingerprint and whose row is at least least.
type lookup struct{ lo, hi, fingerprint, least uint32 }

// slack is how far past their ends the assembly may read entries and lookups, and write hits.
const slack = 16

// hits lists the held rows that were found, and for which probing rows.
type hits struct {
	held, probing [stride*maxHits + slack]uint32
}

// hitWeights has the screen weight of each hit.
type hitWeights [stride * maxHits]int32

// gatherGo answers n lookups, and returns the number of hits.
func gatherGo(h *hits, lookups *[stride + slack]lookup, n int, entries []uint32, rowMask uint32) (found int) {
	for i, l := range lookups[:n] {
		for _, entry := range entries[l.lo:l.hi] {
			if row := entry ^ l.fingerprint; row >= l.least && row <= rowMask {
				h.held[found], h.probing[found] = row, uint32(i)
				found++
			}
		}
	}
	return found
}

// screenGo keeps those of n hits that weigh at least floor, and returns their number.
func screenGo(h *hits, weights *hitWeights, n int, s *screen, probes, held []Sketch, floor int32) (kept int) {
	for i := range n {
		if weight := s.weigh(&probes[h.probing[i]], &held[h.held[i]]); weight >= floor {
			h.held[kept], h.probing[kept], weights[kept] = h.held[i], h.probing[i], weight
			kept++
		}
	}
	return kept
}
