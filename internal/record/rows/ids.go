package rows

import (
	"fmt"
	"math/bits"
	"sync"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/zeebo/xxh3"
)

// idCheck makes sure that ids are present, harmless and unique. It keeps their
// hashes only, in piles small enough to be searched within the cache.
type idCheck struct {
	*Reader
	pool   parallel.Pool
	column int
	shift  int
	// piles is indexed by worker, then by the top bits of the hash.
	piles [][][]uint64
}

func (r *Reader) newIDCheck(pool parallel.Pool) *idCheck {
	column := r.Schema.Files[r.Side].ID()
	if column < 0 {
		return nil
	}
	pileBits := min(bits.Len(uint(r.Rows>>15)), 9)
	c := &idCheck{Reader: r, pool: pool, column: column, shift: 64 - pileBits, piles: make([][][]uint64, pool.Workers)}
	// A pile that outgrows its share moves to the heap.
	share := r.Rows >> pileBits / pool.Workers * 9 / 8
	space := memory.Make[uint64](pool.Space, share*pool.Workers<<pileBits)
	for worker := range c.piles {
		for range 1 << pileBits {
			c.piles[worker], space = append(c.piles[worker], space[:0:share]), space[share:]
		}
	}
	return c
}

func (c *idCheck) fault(line table.Line, cause, remedy string) error {
	return fmt.Errorf("%s: %s; %s, or set %q to \"ignore\" in --config to go by row numbers",
		line, cause, remedy, c.File.Header[c.column])
}

// add checks the id of a row and returns its hash.
func (c *idCheck) add(worker int, cells [][]byte, block *table.Block, row int) (uint64, error) {
	id := cells[c.column]
	if len(id) == 0 {
		return 0, c.fault(block.Line(row), "the id is empty", "give every row an id, delete a row of totals or units")
	}
	if table.UnsafeID(id) {
		return 0, c.fault(block.Line(row), fmt.Sprintf("a spreadsheet would run the id %q as a formula", id), "change it")
	}
	hash := xxh3.Hash(id)
	pile := &c.piles[worker][hash>>c.shift]
	*pile = append(*pile, hash)
	return hash, nil
}

// finish reports the first id that is repeated.
func (c *idCheck) finish() error {
	var mutex sync.Mutex
	suspects := map[uint64]bool{}
	scratch := parallel.PerWorker(c.pool, func() *[]uint64 { return new([]uint64) })
	err := c.pool.Each(len(c.piles[0]), func(worker, p int) {
		size := 0
		for _, piles := range c.piles {
			size += len(piles[p])
		}
		slots := append((*scratch(worker))[:0], make([]uint64, 2<<bits.Len(uint(size)))...)
		*scratch(worker) = slots
		mask := uint64(len(slots) - 1)
		for _, piles := range c.piles {
			for _, hash := range piles[p] {
				i := hash >> 1 & mask
				for slots[i] != 0 && slots[i] != hash|1 {
					i = (i + 1) & mask
				}
				if slots[i] != 0 {
					mutex.Lock()
					suspects[hash|1] = true
					mutex.Unlock()
				}
				slots[i] = hash | 1
			}
		}
	})
	if err != nil || len(suspects) == 0 {
		return err
	}
	// Hashes may agree by chance, so the ids themselves decide.
	lines := map[string]table.Line{}
	return c.File.EachRow(c.pool.Context, func(cells [][]byte, line table.Line) error {
		if id := cells[c.column]; suspects[xxh3.Hash(id)|1] {
			if first, seen := lines[string(id)]; seen {
				return c.fault(line, fmt.Sprintf("the id %q is repeated from %s", id, first.Beside(line)), "give each row its own id")
			}
			lines[string(id)] = line
		}
		return nil
	})
}
