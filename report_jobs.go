package bloomlink

import (
	"cmp"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/cidacs"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/report"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// leastReported is the probability below which a candidate is left out of a report, as it is of a summary.
const leastReported = 1e-4

// reportLink writes the report of a linkage of two tables, if one was asked for.
func (j *job) reportLink(l *Linkage, run *linkRun) error {
	if j.Report == nil {
		return nil
	}
	r, err := j.newReport(&l.Summary, j.schema.Fields)
	if err != nil {
		return err
	}
	tallies := []func(){
		func() {
			for side, counts := range j.tallyLinks(r, l, run.resolved) {
				j.reporter.censuses[side].tally(&r.Files[side], l.sets[side], func(row uint32) bool { return counts[row] > 0 })
			}
		},
		func() {
			add, first := pairAdder(r, run.model, run.judge), firstRecords(run.sets[0].Len(), len(run.matches))
			for _, m := range run.matches {
				if m.Edge.X < first {
					add(run.sets[0].Record(m.Edge.X), run.sets[1].Record(m.Edge.Y))
				}
			}
		},
	}
	if err := j.pool.Each(len(tallies), func(_, i int) { tallies[i]() }); err != nil {
		return err
	}
	return r.Page().Write(j.Report)
}

// tallyLinks fills in a report's probabilities and sizes, and returns how many links each row of A and of B has.
func (j *job) tallyLinks(r *report.Linkage, l *Linkage, resolved *resolve.Linkage) (counts [2][]uint32) {
	resolved.EachCandidate(leastReported, r.Cutoffs.Add)
	for side, set := range l.sets {
		counts[side] = memory.Make[uint32](j.pool.Space, set.RowCount())
		for i := range l.links {
			if link := &l.links[i]; link.linked {
				counts[side][link.rows[side]]++
			}
		}
		countSizes(r.Files[side].Sizes, counts[side])
	}
	return counts
}

// countSizes counts each size but zero.
func countSizes(counts map[int]int, sizes []uint32) {
	ones := 0 // nearly all, so they bypass the map
	for _, size := range sizes {
		if size > 1 {
			counts[int(size)]++
		} else {
			ones += int(size)
		}
	}
	if ones > 0 {
		counts[1] = ones
	}
}

// pairAdder returns a function that adds a link between two records to a report.
func pairAdder(r *report.Linkage, m *Model, judge *model.Judge) func(x, y clean.Record) {
	r.Basis, r.Keys, r.Pairs = reportedBasis(m), len(m.plan.Keys), report.NewPairs(m.rules.Fields, m.rules.Features, judge.Scorer)
	sketcher := blocking.NewSketcher(m.plan.Lanes, m.rules.Frequencies)
	return func(x, y clean.Record) {
		var a, b blocking.Sketch
		sketcher.Sketch(&a, x)
		sketcher.Sketch(&b, y)
		keys := 0 // a lone key allows no recapture
		if r.Keys > 1 {
			keys = m.plan.SharedKeys(&a, &b)
		}
		r.Pairs.Add(judge.Compare(x, y), keys)
	}
}

// reportDedupe writes the report of a deduplication, if one was asked for.
func (j *job) reportDedupe(c *Clusters, m *Model) error {
	if j.Report == nil {
		return nil
	}
	r, err := j.newReport(&c.Summary, j.schema.Fields)
	if err != nil {
		return err
	}
	set, sizes := c.clustering.Set, memory.Make[uint32](j.pool.Space, len(c.placings))
	for _, placing := range c.placings {
		r.Links += int(sizes[placing.namer])
		sizes[placing.namer]++
	}
	linked := func(row uint32) bool { return sizes[c.placings[row].namer] > 1 }
	for row, placing := range c.placings {
		if p := float64(placing.probability); linked(uint32(row)) {
			r.Cutoffs.Add(p, 1, false)
		} else if 1-p > leastReported {
			r.Cutoffs.Add(1-p, 1, 1-p >= c.Summary.Threshold)
		}
	}
	countSizes(r.Files[0].Sizes, sizes)
	j.reporter.censuses[0].tally(&r.Files[0], set, linked)

	// A row is paired with a few later ones of its cluster, so that a huge cluster costs little.
	const mostPartners = 16
	add := pairAdder(r, m, m.judges(j.pool, set.Len())(0))
	for x := range firstRecords(set.Len(), c.Summary.Files[0].Linked) {
		if !linked(set.Rows(x)[0]) {
			continue
		}
		seen := 0
		for y := range c.clustering.Records(x) {
			pairs := len(set.Rows(x)) * len(set.Rows(y))
			if y == x {
				pairs = (pairs - len(set.Rows(x))) / 2
			}
			for i := 0; y >= x && i < min(pairs, mostPartners); i++ {
				add(set.Record(x), set.Record(y))
			}
			if seen++; seen > mostPartners {
				break
			}
		}
	}
	return r.Page().Write(j.Report)
}

// report writes the report of a sealed linkage, if one was asked for.
func (s *sealedJob) report(l *Linkage, resolved *resolve.Linkage, matches []resolve.Match) error {
	if s.Report == nil {
		return nil
	}
	var fields []schema.Field
	for _, field := range s.files[0].Fields {
		fields = append(fields, schema.Field{Name: field.Name, Kind: field.Kind})
	}
	r, err := s.newReport(&l.Summary, fields)
	if err != nil {
		return err
	}
	s.tallyLinks(r, l, resolved)
	r.Encoded, r.Basis, r.Pairs = true, reportedBasis(s.model), report.NewPairs(fields, s.comparer.Features, s.model.weights.NewScorer(s.comparer.Features, s.files[1].Records))
	x, y, pattern := make([]byte, s.comparer.RecordBytes), make([]byte, s.comparer.RecordBytes), make(compare.Vector, len(s.comparer.Features))
	first := firstRecords(s.files[0].Records, len(matches))
	for _, m := range matches {
		if m.Edge.X >= first {
			continue
		}
		if err := cmp.Or(s.files[0].ReadRecords(x, int(m.Edge.X)), s.files[1].ReadRecords(y, int(m.Edge.Y))); err != nil {
			return err
		}
		tags, _ := s.comparer.Compare(pattern, x, y)
		r.Pairs.Add(pattern, tags)
	}
	return r.Page().Write(s.Report)
}

// reportCIDACS writes the report of a linkage by the CIDACS-RL method, if one was asked for.
func (j *job) reportCIDACS(l *Linkage, chosen *cidacs.Linkage) error {
	if j.Report == nil {
		return nil
	}
	r, err := j.newReport(&l.Summary, j.schema.Fields)
	if err != nil {
		return err
	}
	r.Scoring = "Candidate pairs were found by blocking keys chosen from the data, and scored by the method of Barbosa et al. 2020 (" + l.Summary.Model + ")."
	for row := range uint32(l.sets[j.held.Side].RowCount()) {
		if chosen.Verdict(0, row).Fate != resolve.NoCandidate {
			r.Cutoffs.Add(float64(chosen.Choice(0, row).Score), 1, false)
		}
	}
	for side, set := range l.sets {
		j.reporter.censuses[side].tally(&r.Files[side], set, func(row uint32) bool { return chosen.Verdict(j.place(side), row).Fate == resolve.Linked })
	}
	return r.Page().Write(j.Report)
}

// reportCLKs writes the report of a linkage of CLKs, if one was asked for.
func (j *job) reportCLKs(l *CLKLinkage) error {
	if j.Report == nil {
		return nil
	}
	summary := Summary{Threshold: j.Threshold, Links: len(l.Pairs)}
	for side, path := range l.Paths {
		summary.Files = append(summary.Files, FileSummary{Path: path, Rows: l.Rows[side], Linked: len(l.Pairs)})
	}
	r, err := j.newReport(&summary, nil)
	if err != nil {
		return err
	}
	search := "All pairs were"
	if l.Loss != nil {
		search = "Candidate pairs were found by locality-sensitive hashing, and"
	}
	r.Encoded, r.Scoring = true, fmt.Sprintf("Each row was a CLK, a keyed Bloom filter of %s bits. %s scored by Dice similarity.", report.Number(l.Bits), search)
	for _, pair := range l.Pairs {
		r.Cutoffs.Add(pair.Score, 1, false)
	}
	return r.Page().Write(j.Report)
}
