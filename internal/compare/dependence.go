package compare

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Strangers who share a postcode share a town, and those who share a given name
// share a sex. Counting both agreements in full would count one fact twice, so
// each feature may have a parent, a more specific feature that implies it.

const (
	dependencePairs   = 1500
	dependenceRecords = 30000
)

// allowForParent corrects an outcome for what its parent's level already implies.
func (f *Feature) allowForParent(outcome *Outcome, parent Level) {
	switch {
	case outcome.Level == Missing || parent == Missing:
	case !parent.Agrees():
		outcome.Context = ParentDiffers
	case outcome.Level == Exact:
		outcome.Context, outcome.Chance = ParentAgrees, f.Implied+float32((1-f.Implied)*outcome.Chance)
	case outcome.Level == Different:
		outcome.Context, outcome.Chance = ParentAgrees, f.ChanceWithParent[Different]
	default:
		outcome.Context, outcome.Chance = ParentAgrees, max(outcome.Chance, f.ChanceWithParent[outcome.Level])
	}
}

func (r *Rules) learnDependence(pool parallel.Pool, files [][]clean.Record, comparer func(worker int) *Comparer) error {
	counts := make([]levelCounts, len(r.Features))
	err := pool.Each(len(r.Features), func(worker, parent int) {
		f := &r.Features[parent]
		if f.Aspect == Value && f.Kind != schema.Number || f.Kind == schema.Name && (f.Aspect == GivenName || f.Aspect == Surname) {
			counts[parent] = comparer(worker).countSharing(parent, files)
		}
	})
	collisions := make([]float64, len(r.Features))
	for i := range collisions {
		collisions[i] = r.table(&r.Features[i]).Collision()
	}
	for child := range r.Features {
		f := &r.Features[child]
		if f.Aspect != Value || f.Kind == schema.Number {
			continue
		}
		for parent, count := range counts {
			// Only a more specific feature can be a parent, which rules out cycles.
			if count == nil || collisions[parent] > collisions[child] || collisions[parent] == collisions[child] && parent >= child {
				continue
			}
			pairs, agreed := float64(count.present(child)), float64(count[child][Exact])
			expected := pairs * collisions[child]
			implied := float32((agreed - expected) / (pairs - expected + 1))
			// Relatives have a class of their own, so the little that a name says of an address is left to it.
			if r.Features[parent].Kind == schema.Name && implied < 0.1 {
				continue
			}
			if agreed > expected+5+4*math.Sqrt(expected) && implied > f.Implied {
				f.Parent, f.Implied, f.ChanceWithParent = parent, implied, count.shares(child, f.Chance, 10)
			}
		}
	}
	return err
}

func (r *Rules) table(f *Feature) *frequency.Table {
	if f.Aspect <= Surname {
		return &r.Frequencies[f.Field].Words[f.Aspect]
	}
	return &r.Frequencies[f.Field].Whole
}

// countSharing compares different people who agree on one feature.
func (c *Comparer) countSharing(feature int, files [][]clean.Record) levelCounts {
	counts, f := make(levelCounts, len(c.Features)), &c.Features[feature]
	for _, records := range files {
		last, pairs := map[uint64]clean.Record{}, 0
		for _, record := range records[:min(len(records), dependenceRecords)] {
			value := record.Field(f.Field)
			if len(value) == 0 {
				continue
			}
			key := clean.Hash(value)
			if f.Aspect == GivenName {
				key = uint64(clean.Name(value).Given())
			} else if f.Aspect == Surname {
				key = uint64(clean.Name(value).Surname())
			}
			if other := last[key]; other != nil && key != 0 {
				if pattern := c.Compare(record, other); c.lookLikeStrangers(pattern, feature) {
					counts.add(pattern)
					pairs++
				}
			}
			if last[key] = record; pairs >= dependencePairs {
				break
			}
		}
	}
	return counts
}

// lookLikeStrangers reports whether a pair differs in all that belongs to a
// person alone, leaving one feature aside.
func (c *Comparer) lookLikeStrangers(pattern Pattern, aside int) bool {
	personal, differing := 0, 0
	for i, outcome := range pattern {
		f := &c.Features[i]
		if i != aside && (f.Kind == schema.Name && (f.Aspect == GivenName || f.Aspect == Surname) || f.Aspect == WholeDate || f.Kind == schema.Number) {
			personal++
			if outcome.Level == Different || outcome.Level == Faint {
				differing++
			}
		}
	}
	return differing >= min(personal, 2)
}
