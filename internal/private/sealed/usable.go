package sealed

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/order"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/zeebo/xxh3"
)

// UsableAnchors returns, for each person, a bit for each anchor that they have
// and nobody else has. A repeated tag would fall to a count of frequencies. It needs no key.
func UsableAnchors(pool parallel.Pool, l *Layout, people People) ([]uint16, error) {
	// A hash is odd, or zero for an anchor that is not usable.
	usable, all := memory.Make[uint16](pool.Space, people.Count), memory.Make[uint64](pool.Space, people.Count*l.Slots)
	hashes := func(number int) []uint64 { return all[number*people.Count:][:people.Count] }
	readers := parallel.PerWorker(pool, func() *anchorReader { return newAnchorReader(l, new(sounds)) })
	err := pool.Ranges(people.Count, stint, func(worker, lo, hi int) {
		var anchors [maxAnchors][]byte
		for person, r := lo, readers(worker); person < hi; person++ {
			r.take(people.Record(worker, person))
			// A message that has only just been written is slow to read.
			for number := range l.Slots {
				anchors[number] = r.anchor(number)
			}
			for number, anchor := range anchors {
				if anchor != nil {
					all[number*people.Count+person] = xxh3.Hash(anchor) | 1
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	// Each sorter needs room for all the people.
	const mostSorters = 4
	sorters := pool
	if sorters.Workers = min(pool.Workers, mostSorters); pool.Space != nil && pool.Space.Tight {
		sorters.Workers = 1
	}
	room := parallel.PerWorker(sorters, func() *[]uint64 { return new(memory.Make[uint64](pool.Space, people.Count)) })
	if err := sorters.Each(l.Slots, func(worker, number int) { zeroRepeats(pool.Space, hashes(number), *room(worker)) }); err != nil {
		return nil, err
	}
	return usable, pool.Ranges(people.Count, stint, func(_, lo, hi int) {
		for number := range l.Slots {
			for i, hash := range hashes(number)[lo:hi] {
				usable[lo+i] |= uint16(hash&1) << number
			}
		}
	})
}

// zeroRepeats zeroes every hash that occurs more than once.
func zeroRepeats(space *memory.Space, hashes, room []uint64) {
	ranked := room[:0]
	for person, hash := range hashes {
		if hash != 0 {
			ranked = append(ranked, hash&^(1<<32-1)|uint64(person))
		}
	}
	for run := range order.Runs(order.ByHighHalf(space, ranked)) {
		slices.SortFunc(run, func(x, y uint64) int { return cmp.Compare(hashes[uint32(x)], hashes[uint32(y)]) })
		previous := uint64(0)
		for i, entry := range run {
			hash := hashes[uint32(entry)]
			if hash == previous {
				hashes[uint32(run[i-1])], hashes[uint32(entry)] = 0, 0
			}
			previous = hash
		}
	}
}
