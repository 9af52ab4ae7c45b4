package rows

import (
	"sync"

	"github.com/bloomlink/bloomlink/internal/memory"
)

// Collector gathers rows from batches that arrive in any order. It is safe for concurrent use.
type Collector struct {
	mutex sync.Mutex
	parts []part
	slabs [][]uint64
	// words is how many are taken in all, and free how many are left in the last slab.
	words, free int
}

// part holds what was kept of one batch.
type part struct {
	// rows counts all the rows of the batch; kept lists the ones held, or is nil for all.
	rows   int
	kept   []uint32
	places []place
	labels []byte
	// labelStarts has one entry for each row held.
	labelStarts []uint32
}

// place locates a record: its slab, above its offset there.
type place uint64

// Slabs double in size up to mostSlab words, so that a small job stays small and a large one gets huge pages.
const leastSlab, mostSlab = 1 << 13, 1 << 22

// Add keeps the listed rows of a batch, which must be in order, or all of them if the list is nil.
func (c *Collector) Add(b *Batch, kept []uint32) {
	n, words, labels := b.Len(), len(b.words), len(b.labels)
	if kept != nil {
		n, words, labels = len(kept), 0, 0
		for _, i := range kept {
			words += len(b.Record(int(i)))
			labels += len(b.Label(int(i)))
		}
	}
	p := part{rows: b.Len(), kept: kept, places: make([]place, n), labels: make([]byte, 0, labels), labelStarts: make([]uint32, n)}
	space, at := c.reserve(words)
	for k := range n {
		i := k
		if kept != nil {
			i = int(kept[k])
		}
		p.places[k], p.labelStarts[k] = at, uint32(len(p.labels))
		p.labels = append(p.labels, b.Label(i)...)
		size := copy(space, b.Record(i))
		space, at = space[size:], at+place(size)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for len(c.parts) <= b.Index {
		c.parts = append(c.parts, part{})
	}
	c.parts[b.Index] = p
}

func (c *Collector) reserve(words int) ([]uint64, place) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if words > c.free || len(c.slabs) == 0 {
		c.free = max(words, min(leastSlab<<min(len(c.slabs), 20), mostSlab), min(4*words, mostSlab))
		c.slabs = append(c.slabs, memory.Make[uint64](c.free))
	}
	last := len(c.slabs) - 1
	offset := len(c.slabs[last]) - c.free
	c.words, c.free = c.words+words, c.free-words
	return c.slabs[last][offset:][:words], place(last)<<32 | place(offset)
}
