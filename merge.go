package bloomlink

import (
	"context"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/shard"
)

// Merge resolves the parts that [LinkShard] saved, in any order, into the links that [Link]
// would make with their model. It refuses a missing, repeated or foreign part. Of the options,
// Threshold, Precision, Cardinality, Candidates, Threads, Memory and Progress apply.
func Merge(ctx context.Context, paths []string, options Options) (_ *Linkage, err error) {
	if err := options.checkMerge(len(paths)); err != nil {
		return nil, err
	}
	j, err := newJob(ctx, options)
	if err != nil {
		return nil, err
	}
	parts, err := shard.Gather(paths)
	if err != nil {
		return nil, err
	}
	all, err := sumNotes(parts)
	if err != nil {
		return nil, err
	}
	if j.Model, err = decodeModel(all.Model); err != nil {
		return nil, fmt.Errorf("%s: %w; make it with link --shard", parts[0].Path, err)
	}
	if (j.Model.sealed == nil) != (all.Sealed == nil) {
		return nil, parts[0].Damaged()
	}
	j.heldSide = all.HeldSide
	fields, order := j.Model.rules.Fields, rows.ByContent
	if all.Sealed != nil {
		if err := options.checkSealed(); err != nil {
			return nil, err
		}
		fields, order = nil, rows.ByRow
	}
	need, total := mergeNeeds(parts)
	defer j.spend(need)(&err)
	c := &candidates{usable: all.Usable, compared: all.Compared}
	if c.sets, c.edges, err = shard.Load(j.pool, parts, fields, order, j.step("reading", "rows", total)); err != nil {
		return nil, err
	}
	if all.Sealed != nil {
		if c.sets[0].Len() < c.sets[0].RowCount() || c.sets[1].Len() < c.sets[1].RowCount() {
			return nil, fmt.Errorf("%s or another of the shards repeats a sealed record; delete them, and make them with link --shard", parts[0].Path)
		}
		resolved := j.resolveSealed(c)
		return j.linkage(j.describe(all.Files, j.Model, c), resolved, resolved.Matches(nil)), nil
	}
	c.compared = len(c.edges) // less those of rows that are repeated in several parts
	run, err := j.decide(j.Model.knowing(all.Nicknames), c)
	if err != nil {
		return nil, err
	}
	return j.linkage(j.describe(all.Files, j.Model, c), run.resolved, run.matches), nil
}

func (o *Options) checkMerge(parts int) error {
	if parts == 0 {
		return fmt.Errorf("%w: there are no parts to merge", ErrOption)
	}
	if o.Model != nil || o.Config != "" || len(o.Keep) > 0 || o.Encoding+o.EncodingB+o.Sheet+o.SheetB != "" {
		return fmt.Errorf("%w: merge reads the parts alone; give the model, config, encoding, sheet and kept columns to the shards", ErrOption)
	}
	return o.checkSplit()
}

// mergeNeeds returns the bytes that merging takes, and the rows that it reads.
func mergeNeeds(parts []*shard.File) (need int64, rows int) {
	const perRow = 120 // its place in a set, and its standing among rivals
	for _, part := range parts {
		rows += part.Rows[0] + part.Rows[1]
		need += part.Size
	}
	return need + perRow*int64(rows), rows
}
