package binding

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Witnesses is some of the sure pairs of a result, which are enough to show what files it was made from.
type Witnesses struct {
	// Path is the result's.
	Path  string
	Pairs [][2]Row
}

// Wants reports whether a pair that has some score would be of use.
func (w *Witnesses) Wants(score float64) bool { return len(w.Pairs) < 50 && score >= 0.9 }

// AddLink adds a line of a file of links, if it is of use.
func (w *Witnesses) AddLink(link linkfile.Link) {
	if link.Linked && w.Wants(link.Score) {
		w.Pairs = append(w.Pairs, [2]Row{{0, string(link.IDs[0])}, {1, string(link.IDs[1])}})
	}
}

// Rows returns the rows of the pairs.
func (w *Witnesses) Rows() (named []Row) {
	for _, pair := range w.Pairs {
		named = append(named, pair[:]...)
	}
	return named
}

// VerifyResult refuses files in which the sure pairs of a result are strangers.
func (f Files) VerifyResult(w Witnesses, cells Cells) error {
	if !f.areStrangers(w.Pairs, cells) {
		return nil
	}
	return fmt.Errorf("%s: in these files its sure pairs are no more alike than strangers; "+
		"give the files that it was made from, unchanged and in the same order", w.Path)
}

// areStrangers reports whether pairs are hardly more alike than they are with their partners passed on by one.
func (f Files) areStrangers(pairs [][2]Row, cells Cells) bool {
	// Kappa is near 1 for the links of real files, and near 0 for strangers.
	const fewestPairs, leastKappa = 2, 0.2
	cleaners := f.NewCleaners()
	var records [][2]clean.Record
	for _, p := range pairs {
		if a, b := cells[p[0]], cells[p[1]]; a != nil && b != nil {
			x, y := cleaners[p[0].File].Append(nil, a), cleaners[p[1].File].Append(nil, b)
			records = append(records, [2]clean.Record{x, y})
		}
	}
	fields, n := f.Readers[0].Schema.Fields, float64(len(records))
	var paired, chance float64
	for i, pair := range records {
		paired += Likeness(fields, pair[0], pair[1]) / n
		chance += Likeness(fields, pair[0], records[(i+1)%len(records)][1]) / n
	}
	// Pairs that mostly agree are no strangers, even if the other rows are as like them.
	return len(records) >= fewestPairs && paired < 0.5 && paired-chance < leastKappa*(1-chance)
}

// NewCleaners returns a cleaner for each file.
func (f Files) NewCleaners() (cleaners []*clean.Cleaner) {
	for _, reader := range f.Readers {
		cleaners = append(cleaners, clean.NewCleaner(reader.Schema, reader.Side))
	}
	return cleaners
}

// Likeness says roughly, from 0 to 1, how much of two records agrees. It needs no model, and so is no evidence.
func Likeness(fields []schema.Field, x, y clean.Record) float64 {
	var agreed, compared float64
	for f, field := range fields {
		a, b := x.Field(f), y.Field(f)
		if len(a) == 0 || len(b) == 0 || field.Kind == kind.Event {
			continue
		}
		weight := 1.0
		if field.Kind.Spec().Heaps { // names, birth dates and numbers
			weight = 4
		}
		compared += weight
		agreed += float64(weight * agreement(field.Kind, a, b))
	}
	return agreed / max(compared, 1)
}

func agreement(k kind.Kind, a, b []uint64) float64 {
	switch {
	case slices.Equal(a, b):
		return 1
	case k == kind.BirthDate:
		x, y := clean.Date(a[0]), clean.Date(b[0])
		return shared([]int{x.Year(), x.Month(), x.Day()}, []int{y.Year(), y.Month(), y.Day()})
	case k.Spec().Cleaning == kind.AsName:
		return shared(a, b)
	}
	return 0
}

// shared returns the share of the shorter list that the other has. Zeros are gaps.
func shared[T comparable](a, b []T) float64 {
	var gap T
	var inA, inB, inBoth float64
	for _, part := range a {
		if part != gap {
			if inA++; slices.Contains(b, part) {
				inBoth++
			}
		}
	}
	for _, part := range b {
		if part != gap {
			inB++
		}
	}
	return min(inBoth/max(min(inA, inB), 1), 1)
}
