package evaluate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/linkfile"
)

// AgainstLabels measures the links against the decisions of a review.
func (l *Linkage) AgainstLabels(ctx context.Context, path string) (*Result, error) {
	all, err := linkfile.ReadLabels(ctx, path)
	if err != nil {
		return nil, err
	}
	var drawn, chosen []judgement
	unsure := false
	for _, label := range all {
		pair := [2][]byte{[]byte(label.IDs[0]), []byte(label.IDs[1])}
		j := judgement{label, l.mentionPair(pair, label.Line)}
		switch {
		case label.Decision == linkfile.Unsure:
			unsure = true
		case label.Stratum == "":
			chosen = append(chosen, j)
		default:
			drawn = append(drawn, j)
		}
	}
	if err := l.check(ctx); err != nil {
		return nil, err
	}
	if err := (binding.Files{Readers: l.files}).CheckLabels(ctx, all); err != nil {
		return nil, err
	}
	var r *Result
	switch {
	case len(drawn) > 0:
		if r, err = l.estimate(path, drawn); err != nil {
			return nil, err
		}
		if len(chosen) > 0 {
			r.note("Labels with no stratum, such as those of doubtful pairs, are no random sample and were left out.")
		}
	case len(chosen) > 0:
		r = l.describe(chosen)
	default:
		return nil, fmt.Errorf("%s: no pair is labelled match or not; judge some with review", path)
	}
	r.scoreName = l.scoreName
	if unsure {
		r.note("Pairs labelled unsure were left out. If they are false more often than others like them, " +
			"PPV is overstated.")
	}
	return r, nil
}

type judgement struct {
	linkfile.Label
	key [2]int32
}

const neverFound = "Labels cannot see true pairs that the search never found. Sensitivity, F1 and AUC leave them out " +
	"and are likely to be overstated, and specificity takes their rows for true non-links. PPV is not affected."

// estimate extrapolates from a stratified sample to the whole links file.
func (l *Linkage) estimate(path string, drawn []judgement) (*Result, error) {
	type tally struct {
		size, judged int
		kinds        map[Pair]int
	}
	const remedy = "give the links file that was reviewed"
	var strata []*tally
	named, covered := map[string]*tally{}, 0
	for _, j := range drawn {
		at, listed := l.listed.find(j.key)
		if !listed {
			return nil, fmt.Errorf("%s: the sampled pair of %q and %q is not in %s; %s",
				j.Line, j.IDs[0], j.IDs[1], l.path, remedy)
		}
		h := named[j.Stratum]
		if h == nil {
			h = &tally{size: j.StratumSize, kinds: map[Pair]int{}}
			named[j.Stratum] = h
			strata = append(strata, h)
			covered += min(h.size, len(l.pairs)+1)
		}
		h.judged++
		switch {
		case h.size != j.StratumSize:
			return nil, fmt.Errorf("%s: the stratum %q has the size %d here and %d earlier; "+
				"keep the labels of each links file apart", j.Line, j.Stratum, j.StratumSize, h.size)
		case h.judged > h.size:
			return nil, fmt.Errorf("%s: the stratum %q has more labels than its size of %d; "+
				"give the number of pairs that it was drawn from", j.Line, j.Stratum, h.size)
		case covered > len(l.pairs):
			return nil, fmt.Errorf("%s: the strata hold more pairs than the %d in %s; %s",
				j.Line, len(l.pairs), l.path, remedy)
		}
		pair := l.pairs[at]
		pair.Match = j.Decision == linkfile.Match
		h.kinds[pair]++
	}
	s := sample{population: population{Unlisted: Unlisted{Alone: l.files[l.smaller].Rows - l.rowsListed}}}
	var ofLinks []Stratum
	mixed := false
	for _, h := range strata {
		s.add(h.size, h.kinds)
		if links := linksAmong(h.size, h.kinds); links.Judged == h.judged {
			ofLinks = append(ofLinks, links)
		} else if links.Judged > 0 {
			mixed = true
		}
	}
	r := s.result()
	r.Basis = BasisSample
	links := 0
	for _, pair := range l.pairs {
		if pair.Linked {
			links++
		}
	}
	unjudged := min(links-int(math.Round(r.TrueLinks+r.FalseLinks)), len(l.pairs)-covered)
	if !mixed && len(ofLinks) > 0 { // as in a review, whose page shows this same figure
		r.Estimates[PPV] = Precision(append(ofLinks, Stratum{Size: max(unjudged, 0)}))
	} else if unjudged > 0 {
		r.Estimates[PPV] = r.widen(unjudged)
	}
	if unjudged > 0 {
		r.note("Some links are in a stratum with no label yet. PPV leaves them out, and its interval allows them to " +
			"be all true or all false.")
	}
	switch {
	case !l.candidates:
		r.keepPPV("The links were written without --candidates, so no unlinked pair was sampled and only PPV can be " +
			"estimated.")
	case covered < len(l.pairs):
		r.keepPPV("Only PPV can be estimated until every stratum, linked and unlinked, has a label.")
	default:
		r.note(neverFound)
	}
	return r, nil
}

// linksAmong counts the links that were judged in a stratum.
func linksAmong(size int, judged map[Pair]int) Stratum {
	links := Stratum{Size: size}
	for pair, n := range judged {
		if pair.Linked {
			if links.Judged += n; pair.Match {
				links.Matches += n
			}
		}
	}
	return links
}

// describe measures pairs that were not drawn at random, and so stand only for themselves.
func (l *Linkage) describe(chosen []judgement) *Result {
	left := len(l.pairs)
	for _, j := range chosen {
		if l.listed.has(j.key) {
			left--
		} else {
			l.add(j.key, Pair{})
		}
	}
	pairs := make([]Pair, len(chosen))
	for i, j := range chosen {
		at, _ := l.listed.find(j.key)
		pairs[i] = l.pairs[at]
		pairs[i].Match = j.Decision == linkfile.Match
	}
	r := measureAll(pairs, Unlisted{}, 0)
	r.Basis = BasisLabels
	if left > 0 {
		for m := range r.Estimates {
			r.Estimates[m].Low, r.Estimates[m].High = math.NaN(), math.NaN()
		}
		r.note("The labels have no strata, so they are not known to be a random sample. " +
			"The measures describe the labelled pairs only, not the linkage, and have no intervals. " +
			"Review a stratified sample to estimate those.")
	}
	if !slices.ContainsFunc(pairs, func(p Pair) bool { return !p.Linked }) {
		r.keepPPV("No unlinked pair has a label, so only PPV can be measured. Link with --candidates to review some.")
	} else {
		r.note("Labels cannot see true pairs that the search never found, unless they list them. " +
			"Sensitivity, F1 and AUC leave those out and are likely to be overstated. PPV is not affected.")
	}
	return r
}
