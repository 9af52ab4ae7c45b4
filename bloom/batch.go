package bloom

import "slices"

// batchSize is how many keys are hashed before their blocks are fetched.
const batchSize = 512

// AddBatch adds many keys.
func (f *Filter) AddBatch(keys [][]byte) { addKeys(f, keys) }

// AddStrings adds many keys.
func (f *Filter) AddStrings(keys []string) { addKeys(f, keys) }

// AddHashes is [Filter.AddHash] for many hashes.
func (f *Filter) AddHashes(hashes []uint64) {
	var spots [batchSize]spot
	for some := range slices.Chunk(hashes, batchSize) {
		f.add(some, spots[:])
	}
}

func addKeys[Key string | []byte](f *Filter, keys []Key) {
	var hashes [batchSize]uint64
	var spots [batchSize]spot
	for some := range slices.Chunk(keys, batchSize) {
		if some = some[addShort(f, some, spots[:]):]; len(some) > 0 {
			hashAll(hashes[:], some)
			f.add(hashes[:len(some)], spots[:])
		}
	}
}

func addShort[Key string | []byte](f *Filter, keys []Key, spots []spot) (done int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	t := f.load()
	done, changed := setShort(t, spots, keys)
	f.history.record(spots[:changed], t.historyLimit())
	return done
}

// MayContainBatch appends to found what [Filter.MayContain] says of each key.
func (f *Filter) MayContainBatch(found []bool, keys [][]byte) []bool { return findKeys(f, found, keys) }

// MayContainStrings appends to found what [Filter.MayContainString] says of each key.
func (f *Filter) MayContainStrings(found []bool, keys []string) []bool {
	return findKeys(f, found, keys)
}

// MayContainHashes appends to found what [Filter.MayContainHash] says of each hash.
func (f *Filter) MayContainHashes(found []bool, hashes []uint64) []bool {
	var spots [batchSize]spot
	found = slices.Grow(found, len(hashes))
	for some := range slices.Chunk(hashes, batchSize) {
		found = f.load().find(found, some, spots[:])
	}
	return found
}

func findKeys[Key string | []byte](f *Filter, found []bool, keys []Key) []bool {
	var hashes [batchSize]uint64
	var spots [batchSize]spot
	found = slices.Grow(found, len(keys))
	for some := range slices.Chunk(keys, batchSize) {
		t := f.load()
		done := testShort(t, spots[:], some, append(found, allFound[:len(some)]...)[len(found):])
		hashAll(hashes[:], some[done:])
		found = t.find(found[:len(found)+done], hashes[:len(some)-done], spots[:])
	}
	return found
}

var allFound = slices.Repeat([]bool{true}, batchSize)

func (t *table) find(found []bool, hashes []uint64, spots []spot) []bool {
	found = append(found, allFound[:len(hashes)]...)
	for round := range t.rounds {
		t.locateAll(spots, hashes, round)
		test(t.bits, spots[:len(hashes)], found[len(found)-len(hashes):])
	}
	return found
}
