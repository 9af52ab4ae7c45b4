package evaluate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Stratum is a group of Size links, of which Judged were drawn at random and decided.
type Stratum struct{ Size, Judged, Matches int }

// Precision estimates the share of matches in all strata together. The interval
// allows a stratum with no judged pair to be anything, and Value leaves it out.
// With no judged pair at all it is 0, between 0 and 1. The order of the strata does not matter.
func Precision(strata []Stratum) Estimate {
	strata = slices.SortedFunc(slices.Values(strata), func(x, y Stratum) int {
		return cmp.Or(x.Size-y.Size, x.Judged-y.Judged, x.Matches-y.Matches)
	})
	var s sample
	unjudged := 0
	for _, h := range strata {
		if h.Judged == 0 {
			unjudged += h.Size
			continue
		}
		s.add(h.Size, map[Pair]int{{Linked: true, Match: true}: h.Matches, {Linked: true}: h.Judged - h.Matches})
	}
	if len(s.strata) == 0 {
		return Estimate{0, 0, 1}
	}
	return s.result().widen(unjudged)
}

// widen returns the PPV with an interval that allows the unjudged links to be all true or all false.
func (r *Result) widen(unjudged int) Estimate {
	e, unknown := r.Estimates[PPV], float64(unjudged)/(float64(unjudged)+r.TrueLinks+r.FalseLinks)
	return Estimate{e.Value, e.Low * (1 - unknown), e.High + float64((1-e.High)*unknown)}
}

// sample is a population known through some judged pairs of each stratum.
//
// The usual variance of a stratified sample is zero for a stratum that was all
// matches, and that is the largest stratum of any good linkage. So intervals
// come from a Bayesian bootstrap: the unjudged pairs of each stratum are dealt
// out again and again among the kinds that were seen. Jeffreys's half match and
// half non-match stand for the kinds that were not. The linked strata share one
// such prior, and the unlinked another, by how many pairs a label stands for; a
// whole prior for each stratum would add up to errors that are not there.
type sample struct {
	population
	strata []*stratum
}

type stratum struct {
	judged, unjudged float64
	// If any pair is unjudged, kinds ends with two that hold the prior: a right decision and an error.
	kinds []kind
	// errorFree is true if no judged pair was an error.
	errorFree bool
}

type kind struct {
	*cell
	judged, pseudoCount float64
}

// add adds a stratum, given how often each kind of pair was judged in it.
func (s *sample) add(size int, judged map[Pair]int) {
	h := new(stratum)
	for pair, n := range judged {
		if n > 0 {
			h.kinds = append(h.kinds, kind{cell: &cell{Pair: pair}, judged: float64(n)})
			h.judged += float64(n)
		}
	}
	slices.SortFunc(h.kinds, func(x, y kind) int {
		return cmp.Or(cmp.Compare(x.Score, y.Score),
			order(x.Linked, y.Linked), order(x.Match, y.Match), order(x.Best, y.Best))
	})
	h.unjudged = max(float64(size)-h.judged, 0)
	for _, k := range h.kinds {
		k.weight = k.judged * (h.judged + h.unjudged) / h.judged
		s.cells = append(s.cells, k.cell)
	}
	s.strata = append(s.strata, h)
}

func order(x, y bool) int {
	switch {
	case x == y:
		return 0
	case y:
		return -1
	}
	return 1
}

func (s *sample) result() *Result {
	s.sort()
	r := s.population.result()
	s.addPriors()
	// A large sample needs fewer draws, since its intervals are narrow.
	draws := min(max(4_000_000/max(len(s.cells), 1), 400), 2000)
	random := rand.New(rand.NewPCG(1, 2))
	var lows, highs [measures][]float64
	for range draws {
		for _, h := range s.strata {
			h.impute(random)
		}
		s.record(&lows)
		for _, h := range s.strata {
			h.dropPriorErrors()
		}
		s.record(&highs)
	}
	for m := range r.Estimates {
		if e, low, high := &r.Estimates[m], lows[m], highs[m]; len(low) > 0 && len(high) > 0 {
			slices.Sort(low)
			slices.Sort(high)
			e.Low, e.High = min(low[len(low)/40], e.Value), max(high[len(high)-1-len(high)/40], e.Value)
		}
	}
	return r
}

func (s *sample) record(drawn *[measures][]float64) {
	for m, value := range s.values() {
		if !math.IsNaN(value) {
			drawn[m] = append(drawn[m], value)
		}
	}
}

func (s *sample) addPriors() {
	typical := func(h *stratum) Pair { return h.kinds[len(h.kinds)/2].Pair }
	total := map[bool]float64{}
	for _, h := range s.strata {
		total[typical(h).Linked] += h.unjudged / h.judged
	}
	for _, h := range s.strata {
		if h.unjudged == 0 {
			continue
		}
		pair := typical(h)
		h.errorFree = !slices.ContainsFunc(h.kinds, func(k kind) bool { return k.Match != k.Linked })
		for _, pair.Match = range [...]bool{pair.Linked, !pair.Linked} {
			c := &cell{Pair: pair}
			h.kinds = append(h.kinds, kind{cell: c, pseudoCount: h.unjudged / h.judged / total[pair.Linked] / 2})
			s.cells = append(s.cells, c)
		}
	}
	s.sort()
}

// impute divides the unjudged pairs among the kinds, by a Dirichlet draw
// that is scaled to the variance of a Dirichlet-multinomial.
func (h *stratum) impute(random *rand.Rand) {
	if h.unjudged == 0 {
		return
	}
	scale, most, sum := max(h.unjudged-1, 0.01)/(h.judged+h.unjudged), math.Inf(-1), 0.0
	for _, k := range h.kinds {
		k.weight = logGamma(random, (k.judged+k.pseudoCount)*scale)
		most = max(most, k.weight)
	}
	for _, k := range h.kinds {
		k.weight = math.Exp(k.weight - most)
		sum += k.weight
	}
	for _, k := range h.kinds {
		k.weight = k.judged + h.unjudged*k.weight/sum
	}
}

// dropPriorErrors removes the errors that only the prior put in. They belong in the lower
// limit; in the upper one they would hide the uncertainty of much smaller strata.
func (h *stratum) dropPriorErrors() {
	if n := len(h.kinds); h.errorFree {
		right, wrong := h.kinds[n-2], h.kinds[n-1]
		right.weight, wrong.weight = right.weight+wrong.weight, 0
	}
}

// logGamma returns the logarithm of a gamma variate, by Marsaglia and Tsang's method.
// The variate of a tiny shape would underflow.
func logGamma(random *rand.Rand, shape float64) float64 {
	d := shape + 2.0/3
	for {
		x := random.NormFloat64()
		v := 1 + x/math.Sqrt(9*d)
		if v = v * v * v; v > 0 && -random.ExpFloat64() < x*x/2+float64(d*(1-v+math.Log(v))) {
			return math.Log(d*v) - random.ExpFloat64()/shape
		}
	}
}
