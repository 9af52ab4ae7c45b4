// Package trial runs the library on tables whose truth is known, for tests and the ablation command.
package trial

import (
	"context"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

// Files is two tables to link, or one, three or more to deduplicate.
type Files []invent.Table

// Two returns the files of a linkage.
func Two(a, b invent.Table) Files { return Files{a, b} }

// Each changes every table alike.
func (f Files) Each(change func(invent.Table) invent.Table) (changed Files) {
	for _, table := range f {
		changed = append(changed, change(table))
	}
	return changed
}

// Options returns the options with the tables as the sources "a", "b" and so on.
func (f Files) Options(options bloomlink.Options) bloomlink.Options {
	options.Sources = map[string]bloomlink.Source{}
	for i, table := range f {
		options.Sources[f.Names()[i]] = bloomlink.FromRows(table.Header, table.Rows)
	}
	return options
}

// Names returns the names that Options gives the tables.
func (f Files) Names() (names []string) {
	for i := range f {
		names = append(names, string(rune('a'+i)))
	}
	return names
}

// Run links or deduplicates the files, and compares the result with the truth in their ids.
func (f Files) Run(ctx context.Context, options bloomlink.Options) (*invent.Tally, error) {
	if len(f) != 2 {
		return dedupe(ctx, f.Names(), f.Options(options))
	}
	linkage, err := bloomlink.Link(ctx, "a", "b", f.Options(options))
	if err != nil {
		return nil, err
	}
	tally := invent.NewTally(f[0], f[1])
	for pair := range linkage.Pairs() {
		tally.Link(pair.A.ID, pair.B.ID, pair.Probability)
	}
	return tally, nil
}

func dedupe(ctx context.Context, names []string, options bloomlink.Options) (*invent.Tally, error) {
	clusters, err := bloomlink.DedupeSources(ctx, names, options)
	if err != nil {
		return nil, err
	}
	var members []invent.Member
	for m := range clusters.Members() {
		members = append(members, invent.Member{ID: m.ID, Cluster: m.Cluster, Probability: m.Probability})
	}
	return invent.TallyClusters(members), nil
}
