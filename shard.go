package bloomlink

import (
	"context"
	"fmt"
	"time"

	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/shard"
	"github.com/bloomlink/bloomlink/internal/sys/output"
	"github.com/bloomlink/bloomlink/internal/table"
)

// MaxShards, which is 4,096, is the most shards that a linkage can be split into.
const MaxShards = table.MaxShares

// Shard is one of the steps that a linkage is split into. Index counts from 1 to Of.
type Shard struct{ Index, Of int }

// ShardSummary says what [LinkShard] did.
type ShardSummary struct {
	// Path is the larger file, and Rows how many of its rows fell to the shard.
	Path string
	Rows int
	// Candidates counts the pairs that the part holds.
	Candidates int
	// Skipped is true if the part was there already, whole and from the same inputs.
	Skipped bool
	// ReadAll is true if the model was not trained on these very files with the
	// same options, so that both had to be read whole to find the shard's rows.
	ReadAll bool
	Elapsed time.Duration
}

// LinkShard searches one stretch of the larger of files a and b, and saves the candidates at the
// path part, for [Merge]. [Options.Model] is required. The part appears whole or not at all, and holds
// personal data, so only its user may read it. If it is there already, nothing is done.
func LinkShard(ctx context.Context, a, b string, s Shard, part string, options Options) (*ShardSummary, error) {
	if err := s.check(part, &options); err != nil {
		return nil, err
	}
	if err := output.Check([]string{part}, []string{a, b, options.Config}); err != nil {
		return nil, err
	}
	task := &shardTask{Shard: s, path: part, saved: [2]int64{savedAt(a), savedAt(b)}}
	if sealed.Is(a) || sealed.Is(b) {
		return task.searchSealed(ctx, [2]string{a, b}, options)
	}
	return task.searchTables(ctx, []string{a, b}, options)
}

func (s Shard) check(part string, o *Options) error {
	switch {
	case s.Index < 1 || s.Index > s.Of || s.Of > MaxShards:
		return fmt.Errorf("%w: there is no shard %d/%d; give I/N, with I from 1 to N and N at most %d", ErrOption, s.Index, s.Of, MaxShards)
	case o.Model == nil:
		return fmt.Errorf("%w: all shards must use one model; save it with train, and give it with --model", ErrOption)
	case part == "" || part == "-":
		return fmt.Errorf("%w: a shard is saved in a file of its own; name it with -o", ErrOption)
	case o.Threshold != 0 || o.Precision != 0 || o.Cardinality != "" || o.Candidates:
		return fmt.Errorf("%w: a shard makes no links, so give --threshold, --precision, --cardinality and --candidates to merge", ErrOption)
	}
	return o.checkSplit()
}

// checkSplit refuses what needs all the rows in one process.
func (o *Options) checkSplit() error {
	if o.Method == CIDACS || o.Labels != "" || o.Report != nil || len(o.BiasBy) > 0 || o.Unlinked != nil {
		return fmt.Errorf("%w: --method cidacs, --labels, --report, --bias-by and --unlinked need the files whole; leave them out, or link without shards", ErrOption)
	}
	return nil
}

func (t *shardTask) searchTables(ctx context.Context, paths []string, options Options) (*ShardSummary, error) {
	j, err := newJob(ctx, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	source, err := j.openAsTrained(paths)
	if err != nil {
		return nil, err
	}
	stretch := source.Charts[j.probing.Side].Share(t.Index-1, t.Of)
	t.readAll = source != j.Model.source
	t.notes = shardNotes{Files: j.fileSummaries(), HeldSide: j.heldSide, Nicknames: j.schema.Nicknames}
	t.header = shard.Header{Fields: len(j.schema.Fields), Kept: [2]int{len(j.held.Keep), len(j.probing.Keep)}, Spans: [2]int{1: stretch.Rows}}
	return t.run(j, []any{source, j.held.Keep, j.probing.Keep}, func() (_ *candidates, err error) {
		defer j.budget()(&err)
		m := j.Model.knowing(j.schema.Nicknames)
		if t.readAll {
			if m, err = j.prepare(); err != nil {
				return nil, err
			}
			t.notes.Files = j.fileSummaries() // some columns may now be left out
		}
		j.held.File.Narrow(source.Charts[j.held.Side].Share(0, 1))
		j.probing.File.Narrow(stretch)
		j.probing.Rows = stretch.Rows
		return j.search(m)
	})
}

func (t *shardTask) searchSealed(ctx context.Context, paths [2]string, options Options) (*ShardSummary, error) {
	s, err := openSealed(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	var seals [2]sealed.Seal
	for place, file := range s.files {
		if seals[place], err = file.Seal(); err != nil {
			return nil, err
		}
	}
	stretch := s.files[1].Stretch(shard.Share(s.files[1].Records, t.Index, t.Of))
	t.notes = shardNotes{Files: s.summaries, HeldSide: s.heldSide, Sealed: &sealedNotes{Whole: seals[1].Checksum}}
	t.header = shard.Header{Fields: 1, Spans: [2]int{1: stretch.Records}}
	s.files[1] = stretch
	return t.run(s.job, []any{seals, s.heldSide}, func() (_ *candidates, err error) {
		defer s.budget()(&err)
		c, err := s.search()
		t.notes.Sealed.Stretch = stretch.Scanned
		return c, err
	})
}
