package blocking

import (
	"cmp"
	"io"
	"math/bits"
	"slices"
	"sort"

	"github.com/bloomlink/bloomlink/bloom"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Shape describes the sections of a stored index: the sketches, a Bloom filter
// of all keys, then the starts and the entries of each key's table. If rows
// have variants, a last section gives the row of each.
type Shape struct {
	Plan *Plan `json:"Plan"`
	// Ends says where the plan's keys of each Reach end.
	Ends    [Worded + 1]int `json:"Ends"`
	Buckets uint64          `json:"Buckets"`
	// Variants counts the sketches that follow the first of each row.
	Variants int `json:"Variants,omitzero"`
}

const (
	// fewRows is the size up to which an index has no keys, and a query screens every row.
	fewRows = 256
	// filterErrors is the share of absent keys that cost a look at a table.
	filterErrors = 0.05
)

// Store indexes sketches, and returns the sections that hold the result. The last sketches are variants of some rows.
func Store(pool parallel.Pool, plan Plan, sketches []Sketch, variants ...uint32) (Shape, [][]byte, error) {
	shape, sections, err := storeKeys(pool, plan, sketches)
	if shape.Variants = len(variants); len(variants) > 0 {
		sections = append(sections, memory.Bytes(variants))
	}
	return shape, sections, err
}

func storeKeys(pool parallel.Pool, plan Plan, sketches []Sketch) (Shape, [][]byte, error) {
	planned, sections := plan.Keys[:min(len(plan.Keys), usualEffort.keys)], [][]byte{memory.Bytes(sketches), nil}
	if plan.Keys = nil; len(sketches) <= fewRows {
		return Shape{Plan: &plan}, sections, nil
	}
	named, worded := plan.shortQueryKeys()
	plan.Keys = slices.Concat(planned, named, worded)
	var ix *Index
	var errs [2]error
	err := pool.Each(2, func(_, task int) {
		if task == 0 {
			ix, errs[0] = NewIndex(pool, &plan, plan.Keys, sketches)
		} else {
			sections[1], errs[1] = saveFilter(&plan, sketches)
		}
	})
	if err = cmp.Or(err, errs[0], errs[1]); err != nil {
		return Shape{}, nil, err
	}
	for _, t := range ix.tables {
		sections = append(sections, memory.Bytes(t.starts), memory.Bytes(t.entries[:t.starts[ix.buckets]]))
	}
	ends := [...]int{len(planned), len(planned) + len(named), len(plan.Keys)}
	return Shape{Plan: &plan, Ends: ends, Buckets: ix.buckets}, sections, nil
}

func filterKey(key int, hash uint32) uint64 { return uint64(key)<<32 | uint64(hash) }

func saveFilter(plan *Plan, sketches []Sketch) ([]byte, error) {
	filter, err := bloom.New(uint64(max(len(sketches)*len(plan.Keys), 1)), filterErrors)
	if err != nil {
		return nil, err
	}
	b, keys := new(batch), make([]uint64, 0, stride*len(plan.Keys))
	var hashes [stride]uint32
	for some := range slices.Chunk(sketches, stride) {
		b.set(some)
		keys = keys[:0]
		for k, key := range plan.Keys {
			hashBatch(&hashes, b, key, plan.Need)
			for _, hash := range hashes[:len(some)] {
				keys = append(keys, filterKey(k, hash))
			}
		}
		filter.AddHashes(keys)
	}
	return filter.MarshalBinary()
}

// Stored looks up one row at a time in what Store returned. It is safe for concurrent use.
type Stored struct {
	Shape
	ix     Index
	filter *bloom.View
	owners Owners
	// verified checks the checksums of some bytes. It must be called before they are read.
	verified func([]byte) []byte
}

// OpenStored returns a Stored that reads its sections in place.
func OpenStored(shape Shape, sections [][]byte, verified func([]byte) []byte) (s *Stored, err error) {
	sketches := memory.Cast[Sketch](sections[0])
	s = &Stored{Shape: shape, verified: verified, ix: Index{
		plan: shape.Plan, screen: newScreen(shape.Plan.Lanes), sketches: sketches,
		rowMask: 1<<bits.Len(uint(len(sketches))) - 1, buckets: shape.Buckets,
	}}
	if s.owners.Records = uint32(len(sketches) - shape.Variants); shape.Variants > 0 {
		s.owners.Variants = memory.Cast[uint32](sections[len(sections)-1])
	}
	for k, key := range shape.Plan.Keys {
		starts, entries := memory.Cast[uint32](sections[2+2*k]), memory.Cast[uint32](sections[3+2*k])
		s.ix.tables = append(s.ix.tables, table{key: key, starts: starts, entries: entries})
	}
	if len(s.ix.tables) > 0 {
		s.filter, err = bloom.OpenView(verifiedReader{sections[1], verified})
	}
	return s, err
}

type verifiedReader struct {
	section  []byte
	verified func([]byte) []byte
}

func (r verifiedReader) ReadAt(p []byte, at int64) (n int, err error) {
	rest := r.section[min(at, int64(len(r.section))):]
	if n = copy(p, r.verified(rest[:min(len(p), len(rest))])); n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (s *Stored) words(words []uint32) []uint32 {
	s.verified(memory.Bytes(words))
	return words
}

func (s *Stored) sketch(row uint32) *Sketch {
	s.verified(memory.Bytes(s.ix.sketches[row : row+1]))
	return &s.ix.sketches[row]
}

// rowOf returns the row that a sketch stands for.
func (s *Stored) rowOf(sketch uint32) uint32 {
	if sketch >= s.owners.Records {
		s.words(s.owners.Variants[sketch-s.owners.Records:][:1])
	}
	return s.owners.Of(sketch)
}

// Has reports whether a row was stored with this sketch.
func (s *Stored) Has(row uint32, sketch *Sketch) bool { return *s.sketch(row) == *sketch }

// Hit is a row that passed the screen, and its rough weight.
type Hit struct {
	Row    uint32
	Weight int32
}

// Find appends the hits of the keys of one reach, some of them many times. A key
// gives up to most rows, or up to maxHits if that is more.
func (s *Stored) Find(hits []Hit, probe *Sketch, reach Reach, most int) []Hit {
	// A short query cannot reach even odds, but still has best matches.
	floor := min(s.Plan.Floor, int32(probe.Rarity()/4))
	screen := func(row uint32) {
		if weight := s.ix.screen.weigh(probe, s.sketch(row)); weight >= floor {
			hits = append(hits, Hit{s.rowOf(row), weight})
		}
	}
	first := 0
	if reach > Planned {
		first = s.Ends[reach-1]
	} else if len(s.ix.tables) == 0 {
		for row := range s.ix.sketches {
			screen(uint32(row))
		}
	}
	for k := first; k < s.Ends[reach]; k++ {
		s.lookUp(k, probe, max(most, maxHits), screen)
	}
	return hits
}

// FindEqual appends rows that have the very same sketch. One key is enough for that.
func (s *Stored) FindEqual(hits []Hit, probe *Sketch) []Hit {
	for k := range s.ix.tables {
		if s.lookUp(k, probe, maxHits, func(row uint32) {
			if *s.sketch(row) == *probe {
				hits = append(hits, Hit{Row: s.rowOf(row)})
			}
		}) {
			break
		}
	}
	return hits
}

// lookUp visits at most so many rows that share a key with the probe, and reports whether the probe has that key.
func (s *Stored) lookUp(k int, probe *Sketch, most int, visit func(row uint32)) bool {
	hash, _ := s.ix.tables[k].key.hash(probe, s.Plan.Need)
	if hash == noKey {
		return false
	}
	if maybe, _ := s.filter.MayContainHash(filterKey(k, hash)); maybe { // in doubt, it says maybe
		s.visitBucket(k, hash, probe, most, visit)
	}
	return true
}

// visitBucket visits at most so many rows that have a hash of key k, and of more those nearest to the probe.
func (s *Stored) visitBucket(k int, hash uint32, probe *Sketch, most int, visit func(row uint32)) {
	ix, t := &s.ix, &s.ix.tables[k]
	bucket, fingerprint := s.words(t.starts[ix.bucket(hash):][:2]), ix.fingerprint(hash)
	entries := t.entries[bucket[0]:bucket[1]]
	if len(entries) > most {
		rank := ix.rank(t, fingerprint, probe)
		at := sort.Search(len(entries), func(i int) bool {
			entry := s.words(entries[i : i+1])[0]
			if entry&^ix.rowMask != fingerprint {
				return entry&^ix.rowMask > fingerprint
			}
			return ix.rank(t, fingerprint, s.sketch(entry&ix.rowMask)) >= rank
		})
		entries = entries[min(max(at-most/2, 0), len(entries)-most):][:most]
	}
	for _, entry := range s.words(entries) {
		if row := entry ^ fingerprint; row <= ix.rowMask {
			memory.Prefetch(&ix.sketches[row])
		}
	}
	for _, entry := range entries {
		if row := entry ^ fingerprint; row <= ix.rowMask {
			visit(row)
		}
	}
}
