package bloomlink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// sealedJob links two sealed files. Sides come smaller first, as held and probing do in the clear.
type sealedJob struct {
	*job
	files [2]*sealed.File
	// population is the records of the larger file, of which a shard has only a stretch.
	population int
	// summaries has A first, whichever is smaller.
	summaries []FileSummary
	comparer  *sealed.Comparer
	model     *Model
}

func linkSealed(ctx context.Context, paths [2]string, options Options) (_ *Linkage, err error) {
	s, err := openSealed(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	done, err := s.hashFiles(paths)
	defer done()
	if err != nil {
		return nil, err
	}
	defer s.budget()(&err)
	c, err := s.search()
	if err != nil {
		return nil, err
	}
	resolved := s.resolveSealed(c)
	if err := s.listUnlinked(resolved); err != nil {
		return nil, err
	}
	matches := resolved.Matches(nil)
	l := s.linkage(s.describe(s.summaries, s.model, c), resolved, matches)
	return l, s.report(l, resolved, matches)
}

func trainSealed(ctx context.Context, paths [2]string, options Options) (_ *Model, err error) {
	s, err := openSealed(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	defer s.budget()(&err)
	_, _, err = s.learn()
	return s.model, err
}

func (o *Options) checkSealed() error {
	if o.Config != "" || o.Labels != "" || len(o.Keep)+len(o.BiasBy) > 0 || o.Cardinality != "" && o.Cardinality != OneToOne {
		return fmt.Errorf("%w: sealed files have no columns and one record for each person, so they take no config, labels, kept columns, columns to check for bias or cardinality", ErrOption)
	}
	if o.Method == CIDACS {
		return fmt.Errorf("%w: the cidacs method compares names letter by letter, which sealed files do not allow; leave the method out", ErrOption)
	}
	return o.checkReading()
}

// openSealed opens two sealed files that fit each other. The caller must close the job.
func openSealed(ctx context.Context, paths [2]string, options Options) (s *sealedJob, err error) {
	if err := options.checkSealed(); err != nil {
		return nil, err
	}
	s = &sealedJob{model: options.Model}
	if s.job, err = newJob(ctx, options); err == nil {
		err = s.open(paths)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *sealedJob) open(paths [2]string) (err error) {
	for side, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return fmt.Errorf("%s: %w; check the path", path, errors.Unwrap(err))
		}
		if !sealed.Is(path) {
			return fmt.Errorf("%s is sealed, but %s is not a sealed file on disk; its owner must encode it with the same key", paths[1-side], path)
		}
		if s.files[side], err = sealed.Open(path); err != nil {
			return err
		}
		s.summaries = append(s.summaries, FileSummary{Path: path, Rows: s.files[side].Records})
	}
	if err := s.files[0].Fits(s.files[1]); err != nil {
		return err
	}
	if s.files[0].Records > s.files[1].Records {
		s.files[0], s.files[1], s.heldSide = s.files[1], s.files[0], 1
	}
	s.population, s.comparer = s.files[1].Records, sealed.NewComparer(s.files[0], s.files[1])
	if s.model != nil {
		return s.model.fitsSealed(s.files[0].Fields, s.comparer.Features)
	}
	return nil
}

func (s *sealedJob) close() {
	for _, file := range s.files {
		if file != nil {
			_ = file.Close() // only read from
		}
	}
}

func (s *sealedJob) budget() (explain func(*error)) {
	const perRecord = 300 // its token and tags, and the pairs that they make
	return s.spend(perRecord * int64(s.files[0].Records+s.files[1].Records))
}

// learn joins the files, and trains a model on the pairs unless one was given.
func (s *sealedJob) learn() (tokens [2][]sealed.Token, edges []model.Edge, err error) {
	tokens, edges, err = sealed.Join(s.pool, s.files, s.step("joining", "rows", s.files[0].Records+s.files[1].Records))
	if err == nil && s.model == nil {
		s.model, err = s.train(edges)
	}
	return tokens, edges, err
}

// search returns the pairs that share a tag, weighed, with a row for every record.
func (s *sealedJob) search() (*candidates, error) {
	tokens, edges, err := s.learn()
	if err != nil {
		return nil, err
	}
	scorer := s.model.weights.NewScorer(s.comparer.Features, s.population)
	// A shared tag is one that nobody else has in either file. The larger the files, the
	// more that says, since the values on which strangers agree are mostly common ones.
	// The rule is fitted to synthetic registers of 100,000 and 1,000,000 people.
	uniqueness := min(max(math.Sqrt(float64(s.files[0].Records)/100_000), 1), 4)
	err = s.eachVector(edges, "comparing", func(e int, pattern compare.Vector, stage compare.Stage) {
		evidence := scorer.Weigh(pattern)
		edges[e].Net = model.Narrow(evidence.Net * uniqueness)
		edges[e].Describe(evidence, stage)
	})
	c := &candidates{usable: [2]int{len(tokens[0]), len(tokens[1])}, compared: len(edges)}
	c.edges = slices.DeleteFunc(edges, func(edge model.Edge) bool { return edge.Net == 0 })
	for side := 0; side < len(c.sets) && err == nil; side++ {
		c.sets[side], err = rows.Named(s.pool, len(tokens[side]), s.files[side].First, func(name []byte, row int) []byte { return tokens[side][row].AppendTo(name) })
	}
	return c, err
}

func (j *job) resolveSealed(c *candidates) *resolve.Linkage {
	var sides [2]*resolve.Side
	for place, set := range c.sets {
		sides[place] = resolve.NewSide(set, c.usable[place], resolve.RepeatsNone)
	}
	return resolve.Link(nil, sides, c.edges, j.cutoff())
}

func (s *sealedJob) train(edges []model.Edge) (*Model, error) {
	// Sealed records are in a random order, so the first ones are a fair sample.
	sample := newSample(s.comparer.Features, edges, s.files[0].Records, model.Sizes{X: s.files[0].Records, Y: s.files[1].Records})
	err := s.eachVector(sample.Edges, "training", func(e int, pattern compare.Vector, _ compare.Stage) { copy(sample.Vector(e), pattern) })
	if err != nil {
		return nil, err
	}
	sample.Keep(func(e int) bool {
		return slices.ContainsFunc(sample.Vector(e), func(o compare.Outcome) bool { return o.Level != compare.Missing })
	})
	sample.HidesKin = true
	m := &Model{rules: compare.Rules{Features: s.comparer.Features}, sealed: s.files[0].Fields}
	return m, m.fit(s.pool, sample)
}

// eachVector calls do, in parallel, for the edges whose records truly share a tag.
func (s *sealedJob) eachVector(edges []model.Edge, step string, do func(e int, pattern compare.Vector, stage compare.Stage)) error {
	type scratch struct {
		x, y    *sealed.Reader
		pattern compare.Vector
		err     error
	}
	advance := s.step(step, "pairs", len(edges))
	own := parallel.PerWorker(s.pool, func() *scratch {
		return &scratch{x: s.files[0].NewReader(), y: s.files[1].NewReader(), pattern: make(compare.Vector, len(s.comparer.Features))}
	})
	err := s.pool.Ranges(len(edges), searchPiece, func(worker, lo, hi int) {
		o := own(worker)
		for e := lo; e < hi && o.err == nil; e++ {
			x, errX := o.x.Record(int(edges[e].X))
			y, errY := o.y.Record(int(edges[e].Y))
			if o.err = cmp.Or(errX, errY); o.err != nil {
				break
			}
			if shared, stage := s.comparer.Compare(o.pattern, x, y); shared > 0 {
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

func (s *sealedJob) listUnlinked(resolved *resolve.Linkage) error {
	for side := 0; side < 2 && s.Unlinked != nil; side++ {
		place := s.place(side)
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
