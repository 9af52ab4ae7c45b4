// Package review lets a person judge pairs of records in a browser.
//
// [Choose] picks the pairs, [Start] reads their rows and marks their differences,
// a [Session] keeps the decisions on disk, and [Session.Serve] shows the page.
package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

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

// Pair is a pair to be judged. Its Stratum is zero unless it was drawn at random.
type Pair struct {
	IDs     [2]string
	Stratum Stratum
	Fields  []Field
}

// Sample is the pairs to be judged, in order. A larger one starts with the same pairs.
type Sample struct {
	Pairs []Pair
	// Strata lists those that are not empty, best first. Doubtful pairs have none.
	Strata []Stratum

	linksPath string
	ofCLKs    bool
}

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
		lists[at].add(c.IDs, 0, n)
	})
	var sample Sample
	var queues [][]ticket
	for at := range lists {
		if list := &lists[at]; list.seen > 0 {
			linked := at < bands
			sample.Strata = append(sample.Strata, Stratum{stratumName(linked, at%bands), list.seen, linked})
			queues = append(queues, list.best(n))
		}
	}
	// Each stratum has a first turn before any has a second, so there is an estimate early.
	type turn struct {
		due  float64
		pair Pair
	}
	var turns []turn
	for s, share := range allocation(sample.Strata) {
		for i, t := range queues[s] {
			turns = append(turns, turn{float64(i) / share, Pair{IDs: t.ids, Stratum: sample.Strata[s]}})
		}
	}
	slices.SortStableFunc(turns, func(x, y turn) int { return cmp.Compare(x.due, y.due) })
	for _, t := range turns[:min(n, len(turns))] {
		sample.Pairs = append(sample.Pairs, t.pair)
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
		sample.Pairs = append(sample.Pairs, Pair{IDs: t.ids})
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
