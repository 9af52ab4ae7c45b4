package index

import "github.com/bloomlink/bloomlink/internal/sys/memory"

// idTable finds the rows of a segment by the hashes of their ids. It has the start of each bucket and the
// end of the last, and then an entry for each row: the row's number, under some more bits of the hash.
type idTable []uint32

const (
	idsPerBucket = 8
	idRowMask    = mostSegmentRows - 1
)

func idBuckets(rows int) int { return rows/idsPerBucket + 1 }

func idBucket(hash uint64, rows int) int { return int(hash >> 32 * uint64(idBuckets(rows)) >> 32) }

func newIDTable(hashes []uint64) idTable {
	rows, buckets := len(hashes), idBuckets(len(hashes))
	t := make(idTable, buckets+1+rows)
	starts, entries := t[:buckets+1], t[buckets+1:]
	for _, hash := range hashes {
		starts[idBucket(hash, rows)]++
	}
	for b := range buckets {
		starts[b+1] += starts[b]
	}
	for row, hash := range hashes {
		start := &starts[idBucket(hash, rows)]
		*start--
		entries[*start] = uint32(hash)&^idRowMask | uint32(row)
	}
	return t
}

// appendRows appends the rows, of so many, whose ids may have a hash.
func (t idTable) appendRows(found []uint32, hash uint64, rows int, verified func([]byte) []byte) []uint32 {
	bucket := t[idBucket(hash, rows):][:2]
	verified(memory.Bytes(bucket))
	entries := t[idBuckets(rows)+1:][bucket[0]:bucket[1]]
	verified(memory.Bytes(entries))
	for _, entry := range entries {
		if row := entry ^ uint32(hash)&^idRowMask; row <= idRowMask {
			found = append(found, row)
		}
	}
	return found
}
