package store

// pile is how many small segments in a row are worth merging.
const pile = 4

// Pile returns the first run of segments that should be merged, or an empty one. It has at most
// mostRows, and none in it has more than half of those that it has, so a row's segment at least
// doubles each time that the row is rewritten. Segments that are half full stay.
func Pile(segments []*Segment, mostRows, fullRows, fullText int) (lo, hi int) {
	for lo := range segments {
		total, largest := 0, 0
		for i := lo; i < len(segments) && 2*segments[i].Rows < fullRows && 2*segments[i].Sizes[0] < fullText; i++ {
			total, largest = total+segments[i].Live(), max(largest, segments[i].Live())
			if i+1-lo >= pile && 2*largest <= total && total <= mostRows {
				hi = i + 1
			}
		}
		if hi > 0 {
			return lo, hi
		}
	}
	return 0, 0
}
