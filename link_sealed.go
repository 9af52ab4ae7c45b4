package bloomlink

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/rows"
)

// sealedJob links two sealed files. Sides come smaller first, as held and probing do in the clear.
type sealedJob struct {
	*job
	files    [2]*sealed.File
	comparer *sealed.Comparer
	model    *Model
}

func linkSealed(ctx context.Context, paths [2]string, options Options) (_ *Linkage, err error) {
	if options.Config != "" || options.Labels != "" || options.Model != nil || len(options.Keep)+len(options.BiasBy) > 0 || options.Cardinality != "" && options.Cardinality != OneToOne {
		return nil, fmt.Errorf("%w: sealed files have no columns and one record for each person, so they take no config, labels, model, kept columns, columns to check for bias or cardinality", ErrOption)
	}
	if options.Method == CIDACS {
		return nil, fmt.Errorf("%w: the cidacs method compares names letter by letter, which sealed files do not allow; leave the method out", ErrOption)
	}
	s := new(sealedJob)
	if s.job, err = newJob(ctx, options); err != nil {
		return nil, err
	}
	for side, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return nil, fmt.Errorf("%s: %w; check the path", path, errors.Unwrap(err))
		}
		if !sealed.Is(path) {
			return nil, fmt.Errorf("%s is sealed, but %s is not a sealed file on disk; its owner must encode it with the same key", paths[1-side], path)
		}
		if s.files[side], err = sealed.Open(path); err != nil {
			return nil, err
		}
		defer s.files[side].Close()
	}
	if err := s.files[0].Fits(s.files[1]); err != nil {
		return nil, err
	}
	done, err := s.hashFiles(paths)
	defer done()
	if err != nil {
		return nil, err
	}
	summary, heldSide := Summary{}, 0
	for _, f := range s.files {
		summary.Files = append(summary.Files, FileSummary{Path: f.Path, Rows: f.Records})
	}
	if s.files[0].Records > s.files[1].Records {
		s.files[0], s.files[1], heldSide = s.files[1], s.files[0], 1
	}
	const perRecord = 300 // its token and tags, and the pairs that they make
	defer s.spend(perRecord * int64(s.files[0].Records+s.files[1].Records))(&err)
	s.comparer = sealed.NewComparer(s.files[0], s.files[1])
	resolved, err := s.resolve(&summary)
	if err != nil {
		return nil, err
	}
	if err := s.listUnlinked(resolved, heldSide); err != nil {
		return nil, err
	}
	matches := resolved.Matches(nil)
	l := s.linkage(summary, resolved, matches, heldSide)
	return l, s.report(l, resolved, matches)
}

func (s *sealedJob) resolve(summary *Summary) (*resolve.Linkage, error) {
	tokens, edges, err := sealed.Join(s.pool, s.files, s.step("joining", "rows", s.files[0].Records+s.files[1].Records))
	if err != nil {
		return nil, err
	}
	m, err := s.train(edges)
	if err != nil {
		return nil, err
	}
	s.model, summary.Model, summary.Objection, summary.Candidates = m, m.Basis(), m.objection, len(edges)
	scorer := m.weights.NewScorer(s.comparer.Features, s.files[1].Records)
	// A shared tag is one that nobody else has in either file. The larger the files, the
	// more that says, since the values on which strangers agree are mostly common ones.
	// The rule is fitted to synthetic registers of 100,000 and 1,000,000 people.
	uniqueness := min(max(math.Sqrt(float64(s.files[0].Records)/100_000), 1), 4)
	err = s.eachPattern(edges, "comparing", func(e int, pattern compare.Pattern, stage compare.Stage) {
		evidence := scorer.Weigh(pattern)
		edges[e].Net = model.Narrow(evidence.Net * uniqueness)
		edges[e].Describe(evidence, stage)
	})
	var sides [2]*resolve.Side
	for side := 0; side < len(sides) && err == nil; side++ {
		var set *rows.Set
		if set, err = rows.Named(s.pool, len(tokens[side]), func(name []byte, row int) []byte { return tokens[side][row].AppendTo(name) }); err == nil {
			sides[side] = resolve.NewSide(set, set.Len(), resolve.RepeatsNone)
		}
	}
	if err != nil {
		return nil, err
	}
	return resolve.Link(nil, sides, slices.DeleteFunc(edges, func(edge model.Edge) bool { return edge.Net == 0 }), s.cutoff()), nil
}

func (s *sealedJob) train(edges []model.Edge) (*Model, error) {
	// Sealed records are in a random order, so the first ones are a fair sample.
	sample := newSample(s.comparer.Features, edges, s.files[0].Records, model.Sizes{X: s.files[0].Records, Y: s.files[1].Records})
	err := s.eachPattern(sample.Edges, "training", func(e int, pattern compare.Pattern, _ compare.Stage) { copy(sample.Pattern(e), pattern) })
	if err != nil {
		return nil, err
	}
	sample.Keep(func(e int) bool {
		return slices.ContainsFunc(sample.Pattern(e), func(o compare.Outcome) bool { return o.Level != compare.Missing })
	})
	sample.HidesKin = true
	m := new(Model)
	return m, m.fit(s.pool, sample)
}

// eachPattern calls do, in parallel, for the edges whose records truly share a tag.
func (s *sealedJob) eachPattern(edges []model.Edge, step string, do func(e int, pattern compare.Pattern, stage compare.Stage)) error {
	type scratch struct {
		x, y    []byte
		pattern compare.Pattern
		err     error
	}
	size, advance := s.comparer.RecordBytes, s.step(step, "pairs", len(edges))
	own := parallel.PerWorker(s.pool, func() *scratch {
		return &scratch{x: make([]byte, size), y: make([]byte, size), pattern: make(compare.Pattern, len(s.comparer.Features))}
	})
	err := s.pool.Ranges(len(edges), searchPiece, func(worker, lo, hi int) {
		o := own(worker)
		for e := lo; e < hi && o.err == nil; e++ {
			if o.err = s.files[0].ReadRecords(o.x, int(edges[e].X)); o.err == nil {
				o.err = s.files[1].ReadRecords(o.y, int(edges[e].Y))
			}
			if shared, stage := s.comparer.Compare(o.pattern, o.x, o.y); shared > 0 {
				do(e, o.pattern, stage)
			}
		}
		advance(hi - lo)
	})
	for worker := 0; worker < s.pool.Workers && err == nil; worker++ {
		err = own(worker).err
	}
	return err
}

func (s *sealedJob) listUnlinked(resolved *resolve.Linkage, heldSide int) error {
	for side := 0; side < 2 && s.Unlinked != nil; side++ {
		place := side ^ heldSide
		set := resolved.Sides[place].Set
		for row := range uint32(set.RowCount()) {
			if verdict := resolved.Verdict(place, row); verdict.Fate != resolve.Linked {
				if err := s.Unlinked(newUnlinked(side, idOf(set.Label(row)), verdict, resolved.Sides[1-place].Set)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
