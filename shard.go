package bloomlink

import (
	"context"
	"time"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/jobkind"
	"github.com/bloomlink/bloomlink/internal/shard"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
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
	if err := s.check(part, options.Model); err != nil {
		return nil, err
	}
	paths, kinds := []string{a, b}, []jobkind.Kind{jobkind.OneShard, jobkind.InShards}
	search := (*shard.Task).SearchTables
	if options.anySealed(paths) {
		kinds, search = append(kinds, jobkind.OfSealed), (*shard.Task).SearchSealed
	}
	j, spec, err := options.startOnTables(ctx, paths, kinds...)
	if err != nil {
		return nil, err
	}
	if err := output.Check([]string{part}, []string{a, b, options.Config}); err != nil {
		return nil, err
	}
	summary, err := search(&shard.Task{Job: j, Model: options.Model.model, Index: s.Index, Of: s.Of, Path: part}, spec)
	return (*ShardSummary)(summary), err
}

func (s Shard) check(part string, m *Model) error {
	switch {
	case s.Index < 1 || s.Index > s.Of || s.Of > MaxShards:
		return fault.Option("there is no shard %d/%d; give I/N, with I from 1 to N and N at most %d",
			s.Index, s.Of, MaxShards)
	case m == nil:
		return fault.Option("all shards must use one model; save it with train, and give it with Options.Model")
	case part == "" || part == "-":
		return fault.Option("a shard is saved in a file of its own; name it with `part`")
	}
	return nil
}

// Merge resolves the parts that [LinkShard] saved, in any order, into the links that [Link]
// would make with their model. It refuses a missing, repeated or foreign part. Of the options,
// Threshold, Precision, Cardinality, Candidates, Draws, Seed, Threads, Memory and Progress apply.
func Merge(ctx context.Context, paths []string, options Options) (*Linkage, error) {
	j, err := options.start(ctx, jobkind.Merging, jobkind.InShards)
	if err != nil {
		return nil, err
	}
	parts, err := shard.OpenMerged(j, paths)
	if err == nil && parts.Sealed() {
		err = options.checkFit(jobkind.OfSealed)
	}
	if err != nil {
		return nil, err
	}
	if parts.HoldsPairs() {
		if err := options.checkFit(jobkind.OfSlots); err != nil {
			return nil, err
		}
		spool, err := parts.Pairs(options.decider(j))
		return newSlotLinkage(j, spool, err)
	}
	r, err := engine.Run(j, parts, options.decider(j))
	if err != nil {
		return nil, err
	}
	return &Linkage{Summary: newSummary(r), result: r}, nil
}
