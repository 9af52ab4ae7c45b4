package bloom

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestNoSequenceLosesAKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.SampledFrom([]uint64{1, 300, 5000}).Draw(t, "capacity")
		s := must(newShape(capacity, rapid.SampledFrom([]float64{0.5, 0.01, 1e-9}).Draw(t, "rate")))
		empty := func() *Filter {
			f := new(Filter)
			f.table.Store(must(newTable(s)))
			return f
		}
		draw := func(t *rapid.T, into *Filter) []uint64 {
			from := rapid.Uint64Range(0, 3000).Draw(t, "from")
			keys := counters(from, from+rapid.SampledFrom([]uint64{0, 1, 5, 100, 1500}).Draw(t, "keys"))
			into.AddHashes(keys)
			return keys
		}
		ok := func(t *rapid.T, err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		// The first filter is the primary. keysAt has its keys at each revision.
		filters, keysAt := []*Filter{empty(), empty(), new(Filter)}, map[uint64][]uint64{}
		var keys []uint64
		type message struct {
			since uint64
			diff  []byte
		}
		var sent []message
		anyone, replica := rapid.IntRange(0, 2), rapid.IntRange(1, 2)
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) { keys = slices.Concat(keys, draw(t, filters[0])) },
			"union": func(t *rapid.T) {
				other := empty()
				keys = slices.Concat(keys, draw(t, other))
				ok(t, filters[0].Union(other))
			},
			"intersect": func(t *rapid.T) {
				other := empty()
				theirs := draw(t, other)
				keys = slices.DeleteFunc(slices.Clone(keys), func(key uint64) bool {
					_, shared := slices.BinarySearch(theirs, key)
					return !shared
				})
				ok(t, filters[0].Intersect(other))
			},
			"save and load": func(t *rapid.T) {
				if f := filters[anyone.Draw(t, "filter")]; f.Bits() > 0 {
					must(f.ReadFrom(bytes.NewReader(bytesOf(f))))
				}
			},
			"sync": func(t *rapid.T) {
				from, to := filters[anyone.Draw(t, "from")], filters[replica.Draw(t, "to")]
				if since := to.Revision(); from.Bits() > 0 && since <= from.Revision() {
					diff := must(from.Diff(since))
					ok(t, to.Patch(diff))
					if sent = append(sent, message{since, diff}); !bytes.Equal(bytesOf(to), bytesOf(from)) {
						t.Fatal("the replica differs from its source")
					}
				}
			},
			"replay": func(t *rapid.T) {
				if len(sent) > 0 {
					m, to := sent[rapid.IntRange(0, len(sent)-1).Draw(t, "diff")], filters[replica.Draw(t, "to")]
					before := to.Revision()
					if err := to.Patch(m.diff); before >= m.since || !errors.Is(err, ErrGap) {
						ok(t, err)
					}
					if to.Revision() < before {
						t.Fatal("the replica went back")
					}
				}
			},
			"": func(t *rapid.T) {
				keysAt[filters[0].Revision()] = keys
				for i, f := range filters {
					if !hasAll(f, keysAt[f.Revision()]) {
						t.Fatalf("filter %d lost a key", i)
					}
				}
			},
		})
	})
}

func TestSizesOfALargeFilter(t *testing.T) {
	f := holding(10_000_000, 0, 1000)
	if size := len(bytesOf(f)); size > 32_000 {
		t.Errorf("1000 keys save in %d bytes", size)
	}
	since := f.Revision()
	f.AddHashes(counters(1000, 1100))
	if size := len(must(f.Diff(since))); size > 700 {
		t.Errorf("100 keys give a delta of %d bytes", size)
	}
}

func TestPatchesThatChangeNothing(t *testing.T) {
	const capacity = 10_000
	diverged := func(own uint64) *Filter {
		f := holding(capacity, 0, 10)
		f.AddHashes(counters(9000, 9000+own))
		return f
	}
	changes, snapshot := must(holding(capacity, 0, 20).Diff(10)), must(holding(capacity, 0, 2000).Diff(10))
	for name, c := range map[string]struct {
		replica *Filter
		diff    []byte
		want    error
	}{
		"repeated":                  {holding(capacity, 0, 20), changes, nil},
		"stale":                     {holding(capacity, 0, 30), changes, nil},
		"repeated snapshot":         {holding(capacity, 0, 2000), snapshot, nil},
		"stale snapshot":            {holding(capacity, 0, 3000), snapshot, nil},
		"gap":                       {holding(capacity, 0, 9), changes, ErrGap},
		"gap from nothing":          {holding(capacity, 0, 0), changes, ErrGap},
		"other size":                {holding(500, 0, 10), changes, ErrForeign},
		"other keys":                {holding(capacity, 50, 60), changes, ErrForeign},
		"snapshot of other keys":    {holding(capacity, 50, 60), snapshot, ErrForeign},
		"diverged, behind":          {diverged(1), changes, ErrForeign},
		"diverged, level":           {diverged(10), changes, ErrForeign},
		"diverged, ahead":           {diverged(20), changes, ErrForeign},
		"diverged, behind snapshot": {diverged(1), snapshot, ErrForeign},
		"diverged, past snapshot":   {diverged(3000), snapshot, ErrForeign},
	} {
		before := bytesOf(c.replica)
		if err := c.replica.Patch(c.diff); !errors.Is(err, c.want) || !bytes.Equal(bytesOf(c.replica), before) {
			t.Errorf("%s: got %v, want %v and no change", name, err, c.want)
		}
	}
}

func TestHistoryIsBoundedAndSaved(t *testing.T) {
	f := holding(50_000, 0, 50_000)
	limit, now := f.load().historyLimit(), f.Revision()
	if held := len(f.history.recent); held > 5*limit {
		t.Errorf("holds %d changes", held)
	}
	kinds := map[uint64]kind{0: delta, 1000: delta, uint64(limit): delta, uint64(limit) + 1: dense, now: dense}
	for behind, want := range kinds {
		diff := must(f.Diff(now - behind))
		if got := must(parseSaved(diff)).kind; got != want || !bytes.Equal(must(clone(f).Diff(now-behind)), diff) {
			t.Errorf("%d behind: kind %d, want %d and the same after saving", behind, got, want)
		}
	}
	if _, err := f.Diff(now + 1); err == nil {
		t.Error("gave a delta since a future revision")
	}
}
