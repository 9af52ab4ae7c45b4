package sealed

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/order"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// People is the people of a file, one record each.
type People struct {
	Count int
	// Record may use the worker's own memory, until its next call.
	Record func(worker, person int) clean.Record
}

// stint is how many people a worker takes at a time.
const stint = 1024

// maxVariants is the most variants that a person has. Each needs a few slots to be of use.
const maxVariants = 7

// Plan says which anchors each person's slots stand for. It needs no key.
//
// A person's first variant has the first value of each field. Each other one has a further value in its place.
type Plan struct {
	*Layout
	People int
	// The variants of person p are those from starts[p] up to starts[p+1].
	starts []uint32
	// These have an entry for each variant: its person, a digest for each piece, and a bit for each anchor in use.
	persons []uint32
	digests []uint64
	used    []uint64
}

// NewPlan gives each person the best of the anchors that they have and nobody else has.
// A repeated tag would fall to a count of frequencies.
func NewPlan(pool parallel.Pool, l *Layout, people People) (*Plan, error) {
	p := &Plan{Layout: l, People: people.Count}
	if err := p.readVariants(pool, people); err != nil {
		return nil, err
	}
	if err := p.findUnique(pool); err != nil {
		return nil, err
	}
	return p, pool.Ranges(p.People, stint, func(_, lo, hi int) {
		for person := lo; person < hi; person++ {
			ration(p.used[p.starts[person]:p.starts[person+1]], SlotsPerRecord(p.People))
		}
	})
}

// Anchored returns how many of a person's slots are no fillers. With none, the person cannot link.
func (p *Plan) Anchored(person int) int {
	return countBits(p.used[p.starts[person]:p.starts[person+1]])
}

// Lacking returns, for each field, how many of the people who cannot link lack it.
func (p *Plan) Lacking() (unlinkable int, lacking []int) {
	lacking = make([]int, len(p.Fields))
	for person := range p.People {
		if p.Anchored(person) > 0 {
			continue
		}
		unlinkable++
		var has [MaxFields]bool
		for i, digest := range p.digestsOf(p.starts[person]) {
			has[p.pieces[i].field] = has[p.pieces[i].field] || digest != 0
		}
		for f := range lacking {
			if !has[f] {
				lacking[f]++
			}
		}
	}
	return unlinkable, lacking
}

func countBits(masks []uint64) (n int) {
	for _, mask := range masks {
		n += bits.OnesCount64(mask)
	}
	return n
}

func (p *Plan) digestsOf(variant uint32) []uint64 {
	return p.digests[int(variant)*len(p.pieces):][:len(p.pieces)]
}

func (p *Plan) readVariants(pool parallel.Pool, people People) error {
	p.starts = memory.Make[uint32](pool.Space, p.People+1)
	err := pool.Ranges(p.People, stint, func(worker, lo, hi int) {
		for person := lo; person < hi; person++ {
			variants := uint32(1)
			for range people.Record(worker, person).Further(len(p.Fields)) {
				variants++
			}
			p.starts[person+1] = min(variants, maxVariants)
		}
	})
	if err != nil {
		return err
	}
	for person := range p.People {
		p.starts[person+1] += p.starts[person]
	}
	variants := int(p.starts[p.People])
	p.persons, p.used = memory.Make[uint32](pool.Space, variants), memory.Make[uint64](pool.Space, variants)
	p.digests = memory.Make[uint64](pool.Space, variants*len(p.pieces))
	viewers := parallel.PerWorker(pool, func() *viewer { return newViewer(p.Layout) })
	return pool.Ranges(p.People, stint, func(worker, lo, hi int) {
		for person := lo; person < hi; person++ {
			p.readPerson(viewers(worker), uint32(person), people.Record(worker, person))
		}
	})
}

func (p *Plan) readPerson(v *viewer, person uint32, record clean.Record) {
	variant := p.starts[person]
	own := p.digestsOf(variant)
	p.persons[variant] = person
	for f := range p.Fields {
		v.digest(own, f, record.Field(f))
	}
	for f, value := range record.Further(len(p.Fields)) {
		if variant++; variant == p.starts[person+1] {
			break
		}
		p.persons[variant] = person
		copy(p.digestsOf(variant), own)
		v.digest(p.digestsOf(variant), f, value)
	}
}

// findUnique marks the anchors that no other person has. It takes a few at a time, to bound the memory.
func (p *Plan) findUnique(pool parallel.Pool) error {
	const together = 16
	variants := len(p.used)
	all := memory.Make[uint64](pool.Space, together*variants)
	hashes := func(i int) []uint64 { return all[i*variants:][:variants] }
	// Each sorter needs room for all the variants.
	const mostSorters = 4
	sorters := pool
	if sorters.Workers = min(pool.Workers, mostSorters); pool.Space != nil && pool.Space.Tight {
		sorters.Workers = 1
	}
	room := parallel.PerWorker(sorters, func() *[]uint64 { return new(memory.Make[uint64](pool.Space, variants)) })
	for first := 0; first < len(p.anchors); first += together {
		anchors := p.anchors[first:min(first+together, len(p.anchors))]
		hashing := pool.Ranges(variants, stint, func(_, lo, hi int) {
			for variant := lo; variant < hi; variant++ {
				digests := p.digestsOf(uint32(variant))
				for i, anchor := range anchors {
					all[i*variants+variant] = anchor.hash(digests)
				}
			}
		})
		sorting := sorters.Each(len(anchors), func(worker, i int) {
			zeroRepeats(pool.Space, hashes(i), p.persons, *room(worker))
		})
		marking := pool.Ranges(variants, stint, func(_, lo, hi int) {
			for i := range anchors {
				for offset, hash := range hashes(i)[lo:hi] {
					p.used[lo+offset] |= hash & 1 << (first + i)
				}
			}
		})
		if err := cmp.Or(hashing, sorting, marking); err != nil {
			return err
		}
	}
	return nil
}

// hash is odd, or zero if a piece is missing. It serves only to find repeats.
func (a anchor) hash(digests []uint64) (hash uint64) {
	for _, p := range a {
		if digests[p] == 0 {
			return 0
		}
		hash = (bits.RotateLeft64(hash, 29) ^ digests[p]) * 0x9e3779b97f4a7c15
	}
	return hash | 1
}

// zeroRepeats zeroes every hash that two people have, and all but the first of those that one person repeats.
func zeroRepeats(space *memory.Space, hashes []uint64, persons []uint32, room []uint64) {
	ranked := room[:0]
	for variant, hash := range hashes {
		if hash != 0 {
			ranked = append(ranked, hash&^(1<<32-1)|uint64(variant))
		}
	}
	byHash := func(x, y uint64) int { return cmp.Compare(hashes[uint32(x)], hashes[uint32(y)]) }
	for run := range order.Runs(order.ByHighHalf(space, ranked)) {
		slices.SortStableFunc(run, byHash)
		var leader uint32
		var previous uint64
		for _, entry := range run {
			variant := uint32(entry)
			if hashes[variant] != previous {
				leader, previous = variant, hashes[variant]
				continue
			}
			hashes[variant] = 0
			if persons[variant] != persons[leader] {
				hashes[leader] = 0
			}
		}
	}
}

// ration keeps as many of a person's anchors as there are slots. The first variant has
// at least half of them if it can fill them, and the others take turns.
func ration(used []uint64, slots int) {
	var left [maxVariants]uint64
	copy(left[:], used)
	free := slots
	clear(used)
	take := func(variant int) {
		if best := left[variant] & -left[variant]; best != 0 && free > 0 {
			used[variant], left[variant] = used[variant]|best, left[variant]&^best
			free--
		}
	}
	for reserved := min(countBits(left[1:]), slots/2); free > reserved && left[0] != 0; {
		take(0)
	}
	for free > 0 && countBits(left[1:]) > 0 {
		for variant := 1; variant < len(used); variant++ {
			take(variant)
		}
	}
}
