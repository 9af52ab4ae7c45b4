package compare

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// A code list may change between two files, so that what was 5 is now 6 or 7. Two codes that each
// belong to one file then say nothing by differing, and must not teach that the other codes are unsteady.

// allowForRecoding takes a difference between two such codes for a missing value.
func (f *Feature) allowForRecoding(outcome *Outcome, x, y clean.Record) {
	if outcome.Level != Different {
		return
	}
	in := func(file int, record clean.Record) bool { return slices.Contains(f.OwnCodes[file], f.code(record)) }
	if in(0, x) && in(1, y) || in(1, x) && in(0, y) {
		*outcome = Outcome{}
	}
}

// learnRecoding finds the codes that belong to one of two files.
func (f *Feature) learnRecoding(files [][]clean.Record) {
	if f.Kind != kind.Category || len(files) != 2 || !mechanism.Recoding.On() {
		return
	}
	counts, totals := [2]map[uint64]int{{}, {}}, [2]int{}
	for file, records := range files {
		for _, record := range records[:min(len(records), treeRecords)] {
			if code := f.code(record); code != 0 {
				counts[file][code]++
				totals[file]++
			}
		}
	}
	// A code belongs to a file where its share is so many times that in the other.
	const times = 5
	var own [2][]uint64
	for file, other := range [...]int{1, 0} {
		for code, count := range counts[file] {
			if count >= frequency.MinCount && count*totals[other] > times*(counts[other][code]+1)*totals[file] {
				own[file] = append(own[file], code)
			}
		}
		slices.Sort(own[file])
	}
	if own[0] != nil && own[1] != nil {
		f.OwnCodes = own
	}
}
