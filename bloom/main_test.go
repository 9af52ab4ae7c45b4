package bloom

import (
	"flag"
	"go/build"
	"strings"
	"testing"
)

// TestMain seeds the property tests. The flag -rapid.seed still overrides it.
func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	m.Run()
}

func TestImportsNothingOfTheModule(t *testing.T) {
	everyPlatform := build.Default
	everyPlatform.UseAllFiles = true
	for _, path := range must(everyPlatform.ImportDir(".", 0)).Imports {
		if strings.HasPrefix(path, "github.com/bloomlink/") {
			t.Errorf("imports %s", path)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func counters(from, to uint64) (hashes []uint64) {
	for ; from < to; from++ {
		hashes = append(hashes, from)
	}
	return hashes
}

// holding returns a filter at the default rate with the counters in [from, to).
func holding(capacity, from, to uint64) *Filter {
	f := must(New(capacity, 0))
	f.AddHashes(counters(from, to))
	return f
}

func bytesOf(f *Filter) []byte { return must(f.MarshalBinary()) }

func clone(f *Filter) *Filter {
	twin := new(Filter)
	return must(twin, twin.UnmarshalBinary(bytesOf(f)))
}

func passed(found []bool) (n int) {
	for _, is := range found {
		if is {
			n++
		}
	}
	return n
}

func hasAll(f *Filter, hashes []uint64) bool {
	return passed(f.MayContainHashes(nil, hashes)) == len(hashes)
}
