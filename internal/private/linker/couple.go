package linker

import (
	"fmt"
	"io"
	"path/filepath"
	"sync/atomic"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/pairs"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Couple is two sealed files. The smaller comes first.
type Couple struct {
	job *job.Job
	// ends has the files' places among all.
	ends     [2]int
	files    [2]*sealed.File
	comparer *sealed.Comparer
	model    *trained.Model
}

func newCouple(j *job.Job, ends [2]int, files [2]*sealed.File, saved *trained.Model) (c *Couple, err error) {
	if err := files[0].Fit(files[1].Terms, files[0].Path, files[1].Path); err != nil {
		return nil, err
	}
	if files[0].Sealing == files[1].Sealing {
		return nil, fmt.Errorf("%s and %s are the same sealed file; give one for each owner",
			files[0].Path, files[1].Path)
	}
	if files[0].Records > files[1].Records {
		ends, files = [2]int{ends[1], ends[0]}, [2]*sealed.File{files[1], files[0]}
	}
	c = &Couple{job: j, ends: ends, files: files, model: saved}
	if c.comparer, err = sealed.NewComparer(files); err == nil && saved != nil {
		err = saved.CheckSealed(sealed.Version, files[0].Fields, c.comparer.Features)
	}
	return c, err
}

// join lets each append what it makes of the pairs in some ranges of tags, and hands that to consume in order.
func (c *Couple) join(
	step string, lo, hi int, each func(worker int, out, x, y []byte) []byte, consume func([]byte) error,
) error {
	pool, ranges := c.job.Pool, sealed.Ranges(c.files)
	rowsIn := func(n int) int { return (c.files[0].Records + c.files[1].Records) * n / ranges }
	advance := c.job.Step(step, "rows", rowsIn(hi)-rowsIn(lo))
	joiner := parallel.PerWorker(pool, func() *sealed.Joiner { return sealed.NewJoiner(c.files) })
	var failure atomic.Pointer[error]
	// Neighbouring ranges may share a pile of the smaller file, which is then read once.
	const together = 8
	return pool.InOrder(hi-lo, together, func(worker int, out []byte, first, end int) []byte {
		for tagRange := lo + first; tagRange < lo+end; tagRange++ {
			if err := joiner(worker).Join(tagRange, func(x, y []byte) { out = each(worker, out, x, y) }); err != nil {
				failure.CompareAndSwap(nil, &err)
				break
			}
		}
		advance(rowsIn(lo+end) - rowsIn(lo+first))
		return out
	}, func(out []byte) error {
		if err := failure.Load(); err != nil {
			return *err
		}
		return consume(out)
	})
}

// weigh writes the pairs in some ranges of tags that could be links. The owners learn nothing of the others.
func (c *Couple) weigh(w io.Writer, lo, hi int) (pairs.Couple, error) {
	population := c.files[1].Records
	scorer := c.model.Weights.NewScorer(c.comparer.Features, population)
	// At this, a pair of average rarity has a probability of 2% even where nearly everybody has a partner.
	least := float64(population+model.LeastPopulation) / 5000
	type scratch struct {
		weigher
		shared, likely int
	}
	scratchOf := parallel.PerWorker(c.job.Pool, func() *scratch { return &scratch{weigher: c.newWeigher(scorer)} })
	weighed := pairs.Couple{Ends: c.ends, Objection: c.model.Objection, Warnings: c.warnings()}
	err := c.join("comparing", lo, hi, func(worker int, out, x, y []byte) []byte {
		own := scratchOf(worker)
		own.shared++
		agreement := c.comparer.Agree(x[sealed.PayloadStart:], y[sealed.PayloadStart:])
		evidence, stage := own.weigh(&agreement)
		if evidence.Net < max(least, 1) {
			return out
		}
		if evidence.Net >= float64(population) {
			own.likely++
		}
		return pairs.Append(out, x, y, evidence, stage)
	}, func(out []byte) error {
		weighed.Pairs += len(out) / pairs.Size
		_, err := w.Write(out)
		return err
	})
	for worker := range c.job.Pool.Workers {
		weighed.Shared += scratchOf(worker).shared
		weighed.Likely += scratchOf(worker).likely
	}
	return weighed, err
}

const agreeOnFields = "the owners should check that they fill in and write these fields alike, " +
	"and list as fields = [...] those that both have"

// warnings says if the probes show that a person in both files would often have no anchor in both.
func (c *Couple) warnings() []string {
	if c.comparer.Unanchored*10 <= c.comparer.Probes {
		return nil
	}
	return []string{fmt.Sprintf("the anchors of %s and %s seldom meet: for %d%% of pairs, one record or the other "+
		"lacks a part of every leading anchor, so that links are missed and not counted; %s",
		filepath.Base(c.files[0].Path), filepath.Base(c.files[1].Path),
		100*c.comparer.Unanchored/c.comparer.Probes, agreeOnFields)}
}

// Warnings returns the reasons to doubt a couple whose tags were all joined, but for the model's objection.
func Warnings(h *pairs.Header, c pairs.Couple) []string {
	// A link shares about twenty tags, so this is one link for each two hundred records.
	const leastRecords, recordsPerPair = 100, 10
	x, y := h.Files[c.Ends[0]], h.Files[c.Ends[1]]
	if len(c.Warnings) > 0 || x.Records < leastRecords || c.Likely*recordsPerPair >= x.Records {
		return c.Warnings
	}
	return []string{fmt.Sprintf("the anchors of %s and %s seldom meet: next to no record has a likely partner; "+
		"unless the files truly share so few people, %s", x.Name, y.Name, agreeOnFields)}
}
