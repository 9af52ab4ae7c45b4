// Package linker does the linker's part of a private linkage, which needs no key:
// it supplies the pairs of two sealed files, and links two files of CLKs.
package linker

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Sealed is the [engine.Supplier] for two sealed files. The smaller is held, and the larger probes.
type Sealed struct {
	// Summaries has one for each file, in the order given, and HeldIndex is the place of the held one.
	Summaries []source.Summary
	HeldIndex int
	// A shard replaces Probing with a stretch of it.
	Held, Probing *sealed.File

	job      *job.Job
	comparer *sealed.Comparer
	saved    *trained.Model
	opened   []*sealed.File
}

// OpenSealed opens two sealed files that fit each other, and the model if there is one. The caller must close them.
func OpenSealed(j *job.Job, paths []string, saved *trained.Model) (*Sealed, error) {
	s := &Sealed{job: j, saved: saved}
	if err := s.open(paths); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Sealed) open(paths []string) error {
	for i, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return fmt.Errorf("%s: %w; check the path", path, errors.Unwrap(err))
		}
		if !sealed.Is(path) {
			return fmt.Errorf("%s is sealed, but %s is not a sealed file on disk; "+
				"its owner must encode it with the same key", paths[1-i], path)
		}
		file, err := sealed.Open(path)
		if err != nil {
			return err
		}
		s.opened = append(s.opened, file)
		s.Summaries = append(s.Summaries, source.Summary{Path: path, Rows: file.Records})
	}
	s.Held, s.Probing = s.opened[0], s.opened[1]
	if err := s.Held.Fits(s.Probing); err != nil {
		return err
	}
	if s.Held.Records > s.Probing.Records {
		s.Held, s.Probing, s.HeldIndex = s.Probing, s.Held, 1
	}
	s.comparer = sealed.NewComparer(s.Held, s.Probing)
	if s.saved != nil {
		return s.saved.CheckSealedFields(s.Held.Fields, s.comparer.Features)
	}
	return nil
}

// Close releases the files.
func (s *Sealed) Close() {
	for _, file := range s.opened {
		_ = file.Close() // only read from
	}
}

// Need implements [engine.Supplier].
func (s *Sealed) Need() int64 {
	const recordBytes = 300 // its token and tags, and the pairs that they make
	return recordBytes * int64(s.Held.Records+s.Probing.Records)
}

// Candidates returns the pairs that share a tag, with a row for every record.
func (s *Sealed) Candidates(request engine.Request) (*engine.Candidates, error) {
	files := [2]*sealed.File{s.Held, s.Probing}
	advance := s.job.Step("joining", "rows", s.Held.Records+s.Probing.Records)
	tokens, edges, err := sealed.Join(s.job.Pool, files, advance)
	if err != nil {
		return nil, err
	}
	c := engine.NewCandidates(s.Summaries, s.HeldIndex)
	c.Edges, c.Compared, c.Encoded, c.Model = edges, len(edges), s, s.saved
	if c.Model == nil {
		c.Model = &trained.Model{Rules: compare.Rules{Features: s.comparer.Features}, Sealed: s.Held.Fields}
	}
	for end, from := range c.Ends() {
		from.Usable = len(tokens[end])
		if request.TrainingOnly {
			continue
		}
		appendToken := func(id []byte, row int) []byte { return tokens[end][row].AppendTo(id) }
		if from.Set, err = rows.Named(s.job.Pool, from.Usable, files[end].First, appendToken); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Features implements [engine.EncodedComparer].
func (s *Sealed) Features() []compare.Feature { return s.comparer.Features }

// KeyEvidence grows with the files. A shared tag is one that nobody else has in either
// file, and the values on which strangers agree are mostly common ones.
// The rule is fitted to synthetic registers of 100,000 and 1,000,000 people.
func (s *Sealed) KeyEvidence() float64 {
	return min(max(math.Sqrt(float64(s.Held.Records)/100_000), 1), 4)
}

// EachVector skips the edges whose records do not truly share a tag.
func (s *Sealed) EachVector(edges []model.Edge, step string, do func(int, compare.Vector, compare.Stage)) error {
	type scratch struct {
		x, y   *sealed.Reader
		vector compare.Vector
		err    error
	}
	pool, advance := s.job.Pool, s.job.Step(step, "pairs", len(edges))
	scratchOf := parallel.PerWorker(pool, func() *scratch {
		return &scratch{x: s.Held.NewReader(), y: s.Probing.NewReader(), vector: s.newVector()}
	})
	err := pool.Ranges(len(edges), engine.Piece, func(worker, lo, hi int) {
		own := scratchOf(worker)
		for e := lo; e < hi && own.err == nil; e++ {
			x, errX := own.x.Record(int(edges[e].X))
			y, errY := own.y.Record(int(edges[e].Y))
			if own.err = cmp.Or(errX, errY); own.err != nil {
				break
			}
			if tags, stage := s.comparer.Compare(own.vector, x, y); tags > 0 {
				do(e, own.vector, stage)
			}
		}
		advance(hi - lo)
	})
	for worker := range pool.Workers {
		err = cmp.Or(err, scratchOf(worker).err)
	}
	return err
}

// Vector implements [engine.EncodedComparer].
func (s *Sealed) Vector(x, y uint32) (vector compare.Vector, tags int, err error) {
	held, probing := make([]byte, s.comparer.RecordBytes), make([]byte, s.comparer.RecordBytes)
	if err := cmp.Or(s.Held.ReadRecords(held, int(x)), s.Probing.ReadRecords(probing, int(y))); err != nil {
		return nil, 0, err
	}
	vector = s.newVector()
	tags, _ = s.comparer.Compare(vector, held, probing)
	return vector, tags, nil
}

func (s *Sealed) newVector() compare.Vector { return make(compare.Vector, len(s.comparer.Features)) }
