package review

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table/format"
)

// A grouping lists no candidates, so the people whom a clerk might join are found in one pass over the files.
// They only need to be worth a look: a row is tried if it shares a name, a birth date or a number.

const (
	// leastLikeness admits twins and namesakes born on one day, but few mere siblings.
	leastLikeness = 0.6
	// mostPerKey and mostPerBatch bound the work where many rows are the same.
	mostPerKey, mostPerBatch = 16, mostOwnRows + 4
)

// sought is a row of the person at some place in the shortlist.
type sought struct {
	place  int
	record clean.Record
}

type lookAlike struct {
	place    int
	likeness float64
	row      binding.Row
	// batch and offset give a row with no id its number, once the earlier batches are counted.
	batch, offset int
}

// finder holds the sought rows by their keys.
type finder struct {
	fields []schema.Field
	byKey  map[uint64][]sought
}

// findLookAlikes returns, for the rows of each person, the rows that are like one of them, the most alike first.
func findLookAlikes(pool parallel.Pool, files binding.Files, people [][]binding.Row) ([][]binding.Row, error) {
	wanted := slices.Concat(people...)
	cells, err := files.Read(pool.Context, wanted)
	if err = cmp.Or(err, checkFound(files, wanted, cells)); err != nil {
		return nil, err
	}
	f, cleaners := finder{files.Readers[0].Schema.Fields, map[uint64][]sought{}}, files.NewCleaners()
	for place, own := range people {
		for _, row := range own {
			record := cleaners[row.File].Append(nil, cells[row])
			for _, key := range f.appendKeys(nil, record) {
				if len(f.byKey[key]) < mostPerKey {
					f.byKey[key] = append(f.byKey[key], sought{place, record})
				}
			}
		}
	}
	var all []lookAlike
	for file, reader := range files.Readers {
		found, err := f.scan(pool, file, reader)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(x, y lookAlike) int {
		return cmp.Or(cmp.Compare(y.likeness, x.likeness), x.row.File-y.row.File, cmp.Compare(x.row.ID, y.row.ID))
	})
	alike := make([][]binding.Row, len(people))
	for _, l := range all {
		alike[l.place] = append(alike[l.place], l.row)
	}
	return alike, nil
}

func (f finder) appendKeys(keys []uint64, record clean.Record) []uint64 {
	for i, field := range f.fields {
		value, spec := record.Field(i), field.Kind.Spec()
		if len(value) == 0 || !spec.Heaps && !spec.Identifies {
			continue
		}
		if spec.Cleaning == kind.AsName {
			value = value[:2] // the given name and the surname
		}
		key := uint64(i)
		for _, word := range value {
			key = format.Mix(key + word)
		}
		keys = append(keys, key)
	}
	return keys
}

func (f finder) scan(pool parallel.Pool, file int, reader *rows.Reader) (all []lookAlike, err error) {
	var mutex sync.Mutex
	sizes := map[int]int{}
	err = reader.Scan(pool, nil, func(_ int, batch *rows.Batch) error {
		found := f.search(file, batch)
		mutex.Lock()
		defer mutex.Unlock()
		all, sizes[batch.Index] = append(all, found...), batch.Len()
		return nil
	})
	before := make([]int, len(sizes)+1)
	for batch := range len(sizes) {
		before[batch+1] = before[batch] + sizes[batch]
	}
	for i, l := range all {
		if err == nil && l.row.ID == "" {
			all[i].row.ID = strconv.Itoa(before[l.batch] + l.offset + 1)
		}
	}
	return all, err
}

func (f finder) search(file int, batch *rows.Batch) (found []lookAlike) {
	var keys []uint64
	counts := map[int]int{}
	for i := range batch.Len() {
		record, first := batch.Record(i), len(found)
		keys = f.appendKeys(keys[:0], record)
		for _, key := range keys {
			for _, s := range f.byKey[key] {
				known := slices.ContainsFunc(found[first:], func(l lookAlike) bool { return l.place == s.place })
				if known || counts[s.place] == mostPerBatch {
					continue
				}
				if likeness := binding.Likeness(f.fields, s.record, record); likeness >= leastLikeness {
					row := binding.Row{File: file, ID: string(batch.Label(i).ID())}
					found = append(found, lookAlike{s.place, likeness, row, batch.Index, i})
					counts[s.place]++
				}
			}
		}
	}
	return found
}
