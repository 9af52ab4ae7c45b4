package dice

import "sort"

const (
	// A bucket is crowded if it has more than pairsPerRow pairs for each of its rows, or many copies.
	pairsPerRow = 64
	// An entry holds keyBits of the drawn bits at a time, which are used from the top down.
	keyBits = 32
	// Entries are sorted by two digits of their first keys, which spares most splits a pass over them.
	digitBits   = 8
	digitValues = 1 << digitBits
	sortedDepth = 2 * digitBits
)

type entry struct{ key, row uint32 }

// bucket holds rows of A and rows of B. A row is in one bucket at a time, so workers never share a list.
type bucket [2][]entry

func (b bucket) crowded() bool {
	m, n := int64(len(b[0])), int64(len(b[1]))
	if m*n > pairsPerRow*(m+n) {
		return true
	}
	return min(m, n) > int64(len(shortlist{})) && (mayHoldCopies(b[0]) || mayHoldCopies(b[1]))
}

// mayHoldCopies reports whether more keys hash alike than a shortlist holds.
// Such copies would all list the same few rows, and most would be left without a link.
func mayHoldCopies(entries []entry) bool {
	var counts [1 << 10]uint8
	for _, e := range entries {
		count := &counts[e.key*0x9e3779b1>>22]
		if *count++; int(*count) > len(shortlist{}) {
			return true
		}
	}
	return false
}

// split divides a bucket, in place, by the bit of the keys at a depth.
func (b bucket) split(depth int) (zeros, ones bucket) {
	shift := keyBits - 1 - uint(depth)%keyBits
	for side, entries := range b {
		n := 0
		if depth < sortedDepth {
			n = sort.Search(len(entries), func(i int) bool { return entries[i].key>>shift&1 == 1 })
		} else {
			for i, e := range entries {
				entries[i], entries[n] = entries[n], e
				n += int(^e.key >> shift & 1)
			}
		}
		zeros[side], ones[side] = entries[:n], entries[n:]
	}
	return zeros, ones
}

// sortByDigit copies entries in the order of the digit at a depth, and returns where each digit's entries start.
func sortByDigit(to, from []entry, depth uint) (starts [digitValues + 1]uint32) {
	shift := (keyBits - digitBits - depth) % keyBits
	for _, e := range from {
		starts[e.key>>shift%digitValues+1]++
	}
	for digit := range digitValues {
		starts[digit+1] += starts[digit]
	}
	next := starts
	for _, e := range from {
		place := &next[e.key>>shift%digitValues]
		to[*place] = e
		*place++
	}
	return starts
}
