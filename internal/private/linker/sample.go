package linker

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// trainingRecords is about how many records of the smaller file a model is trained on.
const trainingRecords = 60_000

// Need implements [engine.Supplier].
func (c *Couple) Need() int64 { return 0 }

// Candidates makes a Couple the [engine.Supplier] for training, and for the linker's report.
//
// The linker cannot see records, so it supplies stand-ins. A pair of people shows up once for each tag that
// they share, and the closer pairs would swamp the rest. So a pair of slots that agrees on n anchors is kept
// once in n times, and then stands for two records that have no other candidate.
func (c *Couple) Candidates(request engine.Request) (*engine.Candidates, error) {
	all := sealed.Ranges(c.files)
	ranges := all
	if request.TrainingOnly {
		ranges = min(all*trainingRecords/c.files[0].Records+1, all)
	}
	s := &sample{Couple: c}
	err := c.join("sampling", 0, ranges, func(_ int, out, x, y []byte) []byte {
		agreement := [1]sealed.Agreement{c.comparer.Agree(x[sealed.PayloadStart:], y[sealed.PayloadStart:])}
		if sealed.Tag(x)%uint64(c.comparer.SharedAnchors(&agreement[0])) != 0 {
			return out
		}
		return append(out, memory.Bytes(agreement[:])...)
	}, func(out []byte) error {
		s.agreements = append(s.agreements, memory.Cast[sealed.Agreement](out)...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	records := max(c.files[0].Records*ranges/all, 1)
	s.keepStrongest(records)
	return s.candidates(records, request)
}

// sample is the [engine.EncodedComparer] for pairs of stand-ins. An edge's Y is the number of its agreement.
type sample struct {
	*Couple
	agreements []sealed.Agreement
}

// keepStrongest leaves at most one pair for each record, by the priors. No more could be matches.
func (s *sample) keepStrongest(records int) {
	if len(s.agreements) <= records {
		return
	}
	w := s.newWeigher(model.Prior(s.Features()).NewScorer(s.Features(), s.files[1].Records))
	nets, ranked := make([]float64, len(s.agreements)), make([]int, len(s.agreements))
	for i := range s.agreements {
		evidence, _ := w.weigh(&s.agreements[i])
		nets[i], ranked[i] = evidence.Net, i
	}
	slices.SortFunc(ranked, func(x, y int) int { return cmp.Or(cmp.Compare(nets[y], nets[x]), x-y) })
	slices.Sort(ranked[:records])
	for place, i := range ranked[:records] {
		s.agreements[place] = s.agreements[i]
	}
	s.agreements = s.agreements[:records]
}

func (s *sample) candidates(records int, request engine.Request) (_ *engine.Candidates, err error) {
	summaries, held := make([]source.Summary, 2), 0
	if s.ends[0] > s.ends[1] {
		held = 1
	}
	for end, f := range s.files {
		summaries[end^held] = source.Summary{Path: f.Path, Rows: f.Records}
	}
	c := engine.NewCandidates(summaries, held)
	c.Held.Usable, c.Probing.Usable = records, s.files[1].Records
	// The stand-ins are spread over all the records, of which training takes the first.
	for e := range s.agreements {
		c.Edges = append(c.Edges, model.Edge{X: uint32(e * records / len(s.agreements)), Y: uint32(e)})
	}
	c.Compared, c.Encoded, c.Model = len(c.Edges), s, s.model
	if c.Model == nil {
		c.Model = trained.ForSealed(sealed.Version, s.files[0].Fields, s.Features())
	}
	noID := func(id []byte, _ int) []byte { return id }
	for i := 0; i < len(c.Sources) && !request.TrainingOnly && err == nil; i++ {
		c.Sources[i].Set, err = rows.Named(s.job.Pool, c.Sources[i].Rows, 0, noID)
	}
	return c, err
}

func (s *sample) Features() []compare.Feature { return s.comparer.Features }

func (s *sample) KeyEvidence() float64 { return 1 }

func (s *sample) EachVector(edges []model.Edge, _ string, do func(int, compare.Vector, compare.Stage)) error {
	return s.job.Pool.Ranges(len(edges), engine.Piece, func(_, lo, hi int) {
		vector := s.comparer.NewVector()
		for e := lo; e < hi; e++ {
			do(e, vector, s.comparer.Compare(vector, &s.agreements[edges[e].Y]))
		}
	})
}

func (s *sample) Vector(_, y uint32) (compare.Vector, int, error) {
	vector := s.comparer.NewVector()
	s.comparer.Compare(vector, &s.agreements[y])
	return vector, s.comparer.SharedAnchors(&s.agreements[y]), nil
}

// Estimated is the [engine.Consumer] that marks a result on stand-ins as one.
func Estimated(r *engine.Result) error {
	r.Warnings = append(r.Warnings, "the linker cannot see records, so every count of links and errors here is a "+
		"rough estimate from pairs of slots, which is low where many people have common values; "+
		"each owner's lookup gives the exact ones")
	return nil
}

// weigher weighs agreements. It serves one goroutine.
type weigher struct {
	comparer *sealed.Comparer
	scorer   *model.Scorer
	vector   compare.Vector
}

func (c *Couple) newWeigher(scorer *model.Scorer) weigher {
	return weigher{c.comparer, scorer, c.comparer.NewVector()}
}

func (w *weigher) weigh(a *sealed.Agreement) (model.Evidence, compare.Stage) {
	stage := w.comparer.Compare(w.vector, a)
	return w.scorer.Weigh(w.vector), stage
}
