package linker

import (
	"cmp"
	"math"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealedv1"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Version1 is the [engine.Supplier] for two sealed files of version 1, whose records the linker can see.
// The smaller is held, and the larger probes.
type Version1 struct {
	// Summaries has one for each file, in the order given, and HeldIndex is the place of the held one.
	Summaries []source.Summary
	HeldIndex int
	// A shard replaces Probing with a stretch of it.
	Held, Probing *sealedv1.File

	job      *job.Job
	comparer *sealedv1.Comparer
	saved    *trained.Model
	opened   []*sealedv1.File
}

// OpenVersion1 opens two sealed files that fit each other, and the model if there is one. The caller must close them.
func OpenVersion1(j *job.Job, paths []string, saved *trained.Model) (*Version1, error) {
	s := &Version1{job: j, saved: saved}
	if err := s.open(paths); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Version1) open(paths []string) error {
	for _, path := range paths {
		file, err := sealedv1.Open(path)
		if err != nil {
			return err
		}
		s.opened = append(s.opened, file)
		s.Summaries = append(s.Summaries, source.Summary{Path: path, Rows: file.Records})
	}
	s.Held, s.Probing = s.opened[0], s.opened[1]
	if err := s.Held.Fit(s.Probing.Terms, paths[0], paths[1]); err != nil {
		return err
	}
	if s.Held.Records > s.Probing.Records {
		s.Held, s.Probing, s.HeldIndex = s.Probing, s.Held, 1
	}
	s.comparer = sealedv1.NewComparer(s.Held, s.Probing)
	if s.saved != nil {
		return s.saved.CheckSealed(1, s.Held.Fields, s.comparer.Features)
	}
	return nil
}

// Close releases the files.
func (s *Version1) Close() {
	for _, file := range s.opened {
		_ = file.Close() // only read from
	}
}

// Need implements [engine.Supplier].
func (s *Version1) Need() int64 {
	const recordBytes = 300 // its token and tags, and the pairs that they make
	return recordBytes * int64(s.Held.Records+s.Probing.Records)
}

// Candidates returns the pairs that share a tag, with a row for every record.
func (s *Version1) Candidates(request engine.Request) (*engine.Candidates, error) {
	files := [2]*sealedv1.File{s.Held, s.Probing}
	advance := s.job.Step("joining", "rows", s.Held.Records+s.Probing.Records)
	tokens, edges, err := sealedv1.Join(s.job.Pool, files, advance)
	if err != nil {
		return nil, err
	}
	c := engine.NewCandidates(s.Summaries, s.HeldIndex)
	c.Edges, c.Compared, c.Encoded, c.Model = edges, len(edges), s, s.saved
	if c.Model == nil {
		c.Model = trained.ForSealed(1, s.Held.Fields, s.comparer.Features)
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
func (s *Version1) Features() []compare.Feature { return s.comparer.Features }

// KeyEvidence grows with the files. A shared tag is one that nobody else has in either
// file, and the values on which strangers agree are mostly common ones.
// The rule is fitted to synthetic registers of 100,000 and 1,000,000 people.
func (s *Version1) KeyEvidence() float64 {
	return min(max(math.Sqrt(float64(s.Held.Records)/100_000), 1), 4)
}

// EachVector skips the edges whose records do not truly share a tag.
func (s *Version1) EachVector(edges []model.Edge, step string, do func(int, compare.Vector, compare.Stage)) error {
	type scratch struct {
		x, y   *sealedv1.Reader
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
func (s *Version1) Vector(x, y uint32) (vector compare.Vector, tags int, err error) {
	held, probing := make([]byte, s.comparer.RecordBytes), make([]byte, s.comparer.RecordBytes)
	if err := cmp.Or(s.Held.ReadRecords(held, int(x)), s.Probing.ReadRecords(probing, int(y))); err != nil {
		return nil, 0, err
	}
	vector = s.newVector()
	tags, _ = s.comparer.Compare(vector, held, probing)
	return vector, tags, nil
}

func (s *Version1) newVector() compare.Vector { return make(compare.Vector, len(s.comparer.Features)) }
