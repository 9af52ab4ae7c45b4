// Package review lets a clerk judge pairs of records, or the rows of people, in a browser.
//
// [Choose] picks the cases, [Start] reads their rows, a [Session] keeps the decisions
// on disk, and [Session.Serve] shows the page.
package review

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/linkfile"
)

// links calls each for every line of a file of links.
type links func(each func(linkfile.Link)) error

// Stratum is the linked pairs, or the unlinked ones, in one band of score.
type Stratum struct {
	Name   string
	Size   int
	Linked bool
}

// Case is what one decision is about: a pair, or a person's rows followed by those of someone like them.
type Case struct {
	Rows []binding.Row
	// Stratum is zero, except for a pair that was drawn at random.
	Stratum Stratum
	// Own counts the person's rows in Rows, and Omitted the rows that there is no room for. A pair has neither.
	Own, Omitted int
}

// Sample is the cases to be judged, in order. A larger one starts with the same cases.
type Sample struct {
	Cases []Case
	// Strata lists those that are not empty, best first. Only a random sample of pairs has any.
	Strata []Stratum

	// reserves has the next pairs of each stratum, which replace those that are judged unsure.
	reserves                   map[Stratum][]Case
	witnesses                  binding.Witnesses
	ofPeople, ofCLKs, doubtful bool
}

// choosePairs returns up to n pairs from a file of links: the most doubtful, or else a sample stratified by score.
func choosePairs(ctx context.Context, file *linkfile.Links, n int, doubtful bool) (sample Sample, err error) {
	var witnesses binding.Witnesses
	links := func(each func(linkfile.Link)) error {
		witnesses = binding.Witnesses{Path: file.Path}
		return file.Each(ctx, nil, func(link linkfile.Link) error {
			witnesses.AddLink(link)
			each(link)
			return nil
		})
	}
	switch {
	case !doubtful:
		sample, err = stratified(links, n)
	case file.ScoreName == "probability":
		sample, err = nearest(links, n, 0.5)
	default:
		sample, err = nearestWeakestLink(links, n)
	}
	if err == nil && len(sample.Cases) == 0 {
		err = fmt.Errorf("%s has no pairs to review; a link with Options.Candidates also lists pairs that are "+
			"not links", file.Path)
	}
	sample.witnesses, sample.ofCLKs, sample.doubtful = witnesses, file.OfCLKs(), doubtful
	return sample, err
}

// spare is how many more reserves a stratum has than pairs in the sample.
const spare = 20

// bandEdges are closer near 1, where most pairs lie.
var bandEdges = [...]float64{0.99, 0.95, 0.9, 0.8, 0.5, 0.1}

const bands = len(bandEdges) + 1

func stratumName(linked bool, band int) string {
	kind := "unlinked"
	if linked {
		kind = "linked"
	}
	switch band {
	case 0:
		return fmt.Sprintf("%s %g and over", kind, bandEdges[0])
	case bands - 1:
		return fmt.Sprintf("%s under %g", kind, bandEdges[band-1])
	}
	return fmt.Sprintf("%s %g to %g", kind, bandEdges[band], bandEdges[band-1])
}

// stratified returns up to n pairs, drawn at random within strata. The draw depends
// only on the ids, so not on the order of the lines.
func stratified(each links, n int) (Sample, error) {
	var lists [2 * bands]shortlist
	err := each(func(c linkfile.Link) {
		at := sort.Search(len(bandEdges), func(band int) bool { return c.Score >= bandEdges[band] })
		if !c.Linked {
			at += bands
		}
		lists[at].add(c.IDs, 0, 2*n+spare)
	})
	var sample Sample
	var queues [][]ticket
	for at := range lists {
		if list := &lists[at]; list.seen > 0 {
			linked := at < bands
			sample.Strata = append(sample.Strata, Stratum{stratumName(linked, at%bands), list.seen, linked})
			queues = append(queues, list.best(2*n+spare))
		}
	}
	// Each stratum has a first turn before any has a second, so there is an estimate early.
	type turn struct {
		due  float64
		pair Case
	}
	var turns []turn
	for s, share := range allocation(sample.Strata) {
		for i, t := range queues[s] {
			turns = append(turns, turn{float64(i) / share, t.pair(sample.Strata[s])})
		}
	}
	slices.SortStableFunc(turns, func(x, y turn) int { return cmp.Compare(x.due, y.due) })
	drawn := map[Stratum]int{}
	sample.reserves = map[Stratum][]Case{}
	for i, t := range turns {
		if stratum := t.pair.Stratum; i < n {
			sample.Cases = append(sample.Cases, t.pair)
			drawn[stratum]++
		} else if len(sample.reserves[stratum]) < drawn[stratum]+spare {
			sample.reserves[stratum] = append(sample.reserves[stratum], t.pair)
		}
	}
	return sample, err
}

// allocation gives each stratum a share of the sample by the square root of its size: large strata
// weigh most in the estimate, but small ones hold most of the errors. Links get three quarters.
func allocation(strata []Stratum) []float64 {
	roots, part := map[bool]float64{}, map[bool]float64{true: 3, false: 1}
	for _, s := range strata {
		roots[s.Linked] += math.Sqrt(float64(s.Size))
	}
	shares := make([]float64, len(strata))
	for i, s := range strata {
		shares[i] = part[s.Linked] * math.Sqrt(float64(s.Size)) / roots[s.Linked]
	}
	return shares
}

// nearest returns the n pairs whose scores are nearest to a cut-off.
func nearest(each links, n int, cutoff float64) (Sample, error) {
	var list shortlist
	err := each(func(c linkfile.Link) { list.add(c.IDs, math.Abs(c.Score-cutoff), n) })
	var sample Sample
	for _, t := range list.best(n) {
		sample.Cases = append(sample.Cases, t.pair(Stratum{}))
	}
	return sample, err
}

// nearestWeakestLink is nearest for scores that are not probabilities, where the weakest link marks the cut-off.
func nearestWeakestLink(each links, n int) (Sample, error) {
	weakest := 1.0
	err := each(func(c linkfile.Link) {
		if c.Linked {
			weakest = min(weakest, c.Score)
		}
	})
	if err != nil {
		return Sample{}, err
	}
	return nearest(each, n, weakest)
}

// shortlist keeps the pairs of least rank from a stream, and breaks ties by a hash of their ids.
type shortlist struct {
	tickets []ticket
	seen    int
	// full is true once tickets starts with n distinct ones in order, so that a worse one need not be kept.
	full bool
}

type ticket struct {
	rank float64
	hash uint64
	ids  [2]string
}

func (t ticket) pair(stratum Stratum) Case {
	return Case{Rows: []binding.Row{{File: 0, ID: t.ids[0]}, {File: 1, ID: t.ids[1]}}, Stratum: stratum}
}

func (t ticket) compare(other ticket) int {
	return cmp.Or(cmp.Compare(t.rank, other.rank), cmp.Compare(t.hash, other.hash))
}

func (l *shortlist) add(ids [2][]byte, rank float64, n int) {
	l.seen++
	t := ticket{rank: rank, hash: xxh3.HashSeed(ids[1], xxh3.Hash(ids[0]))}
	if l.full && t.compare(l.tickets[n-1]) > 0 {
		return
	}
	t.ids = [2]string{string(ids[0]), string(ids[1])}
	l.tickets = append(l.tickets, t)
	if len(l.tickets) > 2*n {
		l.tickets = l.best(n)
		l.full = len(l.tickets) == n
	}
}

func (l *shortlist) best(n int) []ticket {
	slices.SortFunc(l.tickets, ticket.compare)
	l.tickets = slices.Compact(l.tickets)
	return l.tickets[:min(n, len(l.tickets))]
}
