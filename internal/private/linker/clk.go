package linker

import (
	"errors"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/private/dice"
	"github.com/bloomlink/bloomlink/internal/report"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// CLKs is two files of CLKs, held whole.
type CLKs struct {
	Files [2]*dice.File
	job   *job.Job
}

// ReadCLKs reads both files at once.
func ReadCLKs(j *job.Job, paths []string) (*CLKs, error) {
	c := &CLKs{job: j}
	var errs [2]error
	if err := j.Pool.Each(len(c.Files), func(_, i int) { c.Files[i], errs[i] = dice.Read(paths[i]) }); err != nil {
		return nil, err
	}
	for i, err := range errs {
		if errors.Is(err, dice.ErrOtherFormat) && errs[1-i] == nil {
			return nil, fmt.Errorf("%w, but %s is one; CLKs link only with CLKs, "+
				"so encode both files with the same schema and secret", err, c.Files[1-i].Path)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Link pairs the rows one to one, best first, down to the threshold. The search and the decision are
// one step, so the pairs come apart from the result, which has only what a report needs.
func (c *CLKs) Link(threshold float64) (dice.Result, *engine.Result, error) {
	a, b := c.Files[0], c.Files[1]
	if threshold == 0 {
		return dice.Result{}, nil, fault.Option("CLKs give a similarity and no probability, " +
			"so they need a threshold; try Options.Threshold 0.8")
	}
	// A row is held as it was read and as it is searched, with its candidates.
	if need := int64(a.Rows+b.Rows) * int64(a.Bits/4+100); need > c.job.Memory {
		return dice.Result{}, nil, fmt.Errorf("linking these CLKs takes about %d MB, "+
			"since they are held whole; raise Options.Memory", need/1e6+1)
	}
	found, err := dice.Link(c.job.Pool, a, b, threshold, c.job.Step)
	if err != nil {
		return found, nil, err
	}
	search := "All pairs were"
	if found.Loss != nil {
		search = "Candidate pairs were found by locality-sensitive hashing, and"
	}
	r := &engine.Result{Threshold: threshold, Linked: len(found.Pairs), Elapsed: c.job.Elapsed()}
	r.Scoring = fmt.Sprintf("Each row was a CLK, a keyed Bloom filter of %s bits. %s scored by Dice similarity.",
		report.Number(a.Bits), search)
	r.EachCandidate = func(_ float64, do func(score, pairs float64, rivalled bool)) {
		for _, pair := range found.Pairs {
			do(pair.Score, 1, false)
		}
	}
	for i, file := range c.Files {
		summary := source.Summary{Path: file.Path, Rows: file.Rows, Linked: r.Linked}
		r.Sources = append(r.Sources, &engine.Source{Summary: summary, Index: i})
	}
	return found, r, nil
}
