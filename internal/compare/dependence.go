package compare

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Strangers who share a postcode share a town, and those who share a country or
// a sex draw their names from a smaller stock. Counting each agreement in full
// would count one fact twice. So a feature may have a parent, a more specific
// feature that implies it, and may narrow the stock of each part of the name.
// Among coded columns, tree.go takes over with a chance for each value.

const (
	dependencePairs   = 1000
	dependenceRecords = 30000
)

// allowForParent corrects an outcome for what its parent's level already implies.
func (f *Feature) allowForParent(outcome *Outcome, parent Level) {
	switch {
	case outcome.Level == Missing || parent == Missing:
	case !parent.Agrees():
		outcome.Context = ParentDiffers
	case outcome.Level == Exact:
		outcome.Context, outcome.U = ParentAgrees, f.Implied+float32((1-f.Implied)*outcome.U)
	case outcome.Level == Different:
		outcome.Context, outcome.U = ParentAgrees, f.UWithParent[Different]
	default:
		outcome.Context, outcome.U = ParentAgrees, max(outcome.U, f.UWithParent[outcome.Level])
		outcome.ExactU = f.Implied + float32((1-f.Implied)*outcome.ExactU)
	}
}

// narrowNames corrects the outcomes of the name for the outcome of this feature.
func (f *Feature) narrowNames(name Vector, outcome Outcome) {
	const commonest = 0.3
	narrowed := func(u, implied float32) float32 {
		switch outcome.Level {
		case Exact:
			return min(u*(implied/outcome.U+1-implied), max(u, commonest))
		case Different:
			return u * (1 - min(implied, 0.5))
		}
		return u
	}
	for aspect, implied := range f.ImpliedByName {
		word := &name[aspect]
		lacking := word.Level == Absent || word.Level == Neither
		if implied == 0 || word.Level == Missing || word.Level == Different || lacking {
			continue
		}
		if word.ExactU = narrowed(word.ExactU, implied); word.Level == Initial {
			continue
		}
		if word.Level != Exact && word.Level != SameSound {
			implied /= 2 // strangers reach a near miss from further afield
		}
		word.U = narrowed(word.U, implied)
	}
}

func (r *Rules) learnDependence(pool parallel.Pool, files [][]clean.Record, comparer func(worker int) *Comparer) error {
	counts := make([]levelCounts, len(r.Features))
	err := pool.Each(len(r.Features), func(worker, parent int) {
		f := &r.Features[parent]
		sharedValue := f.Aspect == Value && !f.Kind.Spec().Personal
		if sharedValue || f.Aspect == Year || f.Kind == kind.Name && f.Aspect <= Surname {
			counts[parent] = comparer(worker).countSharing(parent, files)
		}
	})
	collisions := make([]float64, len(r.Features))
	for i := range collisions {
		collisions[i] = r.table(&r.Features[i]).Collision()
	}
	for child := range r.Features {
		f := &r.Features[child]
		if f.Aspect != Value || f.Kind.Spec().Personal {
			continue
		}
		for parent, count := range counts {
			// Only a more specific feature can be a parent, which rules out cycles.
			losesTie := collisions[parent] == collisions[child] && parent >= child
			if count == nil || collisions[parent] > collisions[child] || losesTie {
				continue
			}
			pairs, agreed := float64(count.present(child)), float64(count[child][Exact])
			expected := float64(pairs * collisions[child])
			implied := float32((agreed - expected) / (pairs - expected + 1))
			switch {
			case agreed < expected+5+float64(4*math.Sqrt(expected)):
			case r.Features[parent].Kind == kind.Name:
				// What a surname says of an address is left to the classes of relatives.
				if implied >= 0.1 && collisions[child] >= 0.01 {
					f.ImpliedByName[parent] = implied
				}
			case implied > f.Implied:
				f.Parent, f.Implied, f.UWithParent = parent, implied, count.shares(child, f.U, 10)
			}
		}
	}
	if err != nil {
		return err
	}
	for i := range r.Features {
		r.Features[i].learnRecoding(files)
	}
	return r.learnTree(pool, files)
}

// restoreDependence readies the tables of a feature from a file, and reports whether they are safe to use.
func (f *Feature) restoreDependence() bool {
	restore := func(table *frequency.Table) bool {
		if !table.Valid() {
			return false
		}
		table.Prepare()
		return true
	}
	if f.GivenParent != nil && (f.Parent < 0 || !restore(&f.GivenParent.Table)) {
		return false
	}
	return f.Customs == nil || restore(&f.Customs.Table)
}

func (r *Rules) table(f *Feature) *frequency.Table {
	if f.Aspect <= Surname {
		return &r.Frequencies[f.Field].Words[f.Aspect]
	}
	if f.Aspect == Year {
		return &r.Frequencies[f.Field].Year
	}
	return &r.Frequencies[f.Field].Whole
}

// countSharing compares different people who agree on one feature, one from each file.
func (c *Comparer) countSharing(feature int, files [][]clean.Record) levelCounts {
	counts, f := make(levelCounts, len(c.Features)), &c.Features[feature]
	xs, ys := files[0], files[len(files)-1]
	last, pairs := map[uint64]clean.Record{}, 0
	for i := 0; i < min(max(len(xs), len(ys)), dependenceRecords) && pairs < dependencePairs; i++ {
		if i < len(ys) {
			if other := last[f.key(ys[i])]; other != nil {
				if vector := c.Compare(other, ys[i]); c.lookLikeStrangers(vector, feature) {
					counts.add(vector)
					pairs++
				}
			}
		}
		if i < len(xs) && f.key(xs[i]) != 0 {
			last[f.key(xs[i])] = xs[i]
		}
	}
	return counts
}

// key returns a number that is equal for equal values of the feature, and zero for a missing one.
func (f *Feature) key(record clean.Record) uint64 {
	switch value := record.Field(f.Field); {
	case len(value) == 0:
		return 0
	case f.Aspect == Year && clean.Date(value[0]).Whole():
		return 0
	case f.Aspect == GivenName:
		return uint64(clean.Name(value).Given())
	case f.Aspect == Surname:
		return uint64(clean.Name(value).Surname())
	case f.Aspect == MiddleNames && len(clean.Name(value).Middle()) == 0:
		return 0
	case f.Aspect == MiddleNames:
		return clean.Name(value).Middle()[0]
	default:
		return clean.Hash(value)
	}
}

// lookLikeStrangers reports whether a pair differs in all that belongs to a
// person alone, leaving one feature aside.
func (c *Comparer) lookLikeStrangers(vector Vector, aside int) bool {
	personal, differing := 0, 0
	for i, outcome := range vector {
		f := &c.Features[i]
		ownName := f.Kind == kind.Name && (f.Aspect == GivenName || f.Aspect == Surname)
		if i == aside || !ownName && f.Aspect != WholeDate && f.Aspect != Year && !f.Kind.Spec().Personal {
			continue
		}
		if f.Aspect != Year && f.Field != c.Features[aside].Field || ownName { // a year stands in for its date
			personal++
		}
		if outcome.Level == Different || outcome.Level == Faint {
			differing++
		}
	}
	return differing >= min(personal, 2) || personal == 1 && c.Features[0].Kind != kind.Name
}
