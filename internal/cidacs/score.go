package cidacs

import (
	"bytes"
	"math"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// Penalties, in hundredths. A total of doubledFrom or more is doubled.
const namePenalty, datePenalty, doubledFrom = 2, 1, 3

// score returns the weighted mean similarity of two rows, less the penalties for what is missing.
func (s *Scorer) score(query, candidate *spelling) float32 {
	var sum, weights float64
	penalty := 0
	for i, a := range s.attributes {
		switch x, y := query.value(i), candidate.value(i); {
		case a.weight == 0:
		case len(x) > 0 && len(y) > 0:
			sum += float64(a.weight * similarity(a.Kind, x, y))
			weights += a.weight
		case a.Kind.IsName():
			penalty += namePenalty
		case a.Kind == kind.BirthDate:
			penalty += datePenalty
		}
	}
	if weights == 0 {
		return 0
	}
	if penalty >= doubledFrom {
		penalty *= 2
	}
	// Rounded as it is written, so that a score that reads as the cut-off reaches it.
	return float32(math.Round(1e6*(sum/weights-float64(penalty)/100)) / 1e6)
}

func similarity(k kind.Kind, x, y []byte) float64 {
	const stateDigits = 2
	switch {
	case bytes.Equal(x, y):
		return 1
	case k.IsName():
		return float64(jaroWinkler(x, y))
	case k == kind.BirthDate:
		shorter := min(len(x), len(y))
		return float64(shorter-differences(x, y)) / float64(shorter)
	case k == kind.Municipality && commonPrefix(x, y) >= stateDigits:
		return 1.0 / 3
	}
	return 0
}

// stopAt is the score at which the exact or the semi-exact step ends the search.
const stopAt = 0.95

// stage returns the first step of the search that would return a candidate with that score.
func (s *Scorer) stage(query, candidate *spelling, score float32) compare.Stage {
	if score < stopAt {
		return compare.StageFuzzy
	}
	stage := compare.StageExact
	for i, a := range s.attributes {
		if x := query.value(i); stage < compare.StageFuzzy && len(x) > 0 && !hits(a.Kind, x, candidate.value(i)) {
			stage++
		}
	}
	return stage
}

// hits reports whether the exact step's query for x finds y.
func hits(k kind.Kind, x, y []byte) bool {
	switch {
	case k.IsName():
		return hasPhrase(y, x)
	case k == kind.Municipality && len(x) == len(y):
		n, at := differences(x, y), commonPrefix(x, y)
		return n <= 1 || n == 2 && x[at] == y[at+1] && x[at+1] == y[at]
	}
	return bytes.Equal(x, y)
}

func hasPhrase(name, phrase []byte) bool {
	for more := true; more; _, name, more = bytes.Cut(name, space) {
		if rest, ok := bytes.CutPrefix(name, phrase); ok && (len(rest) == 0 || rest[0] == ' ') {
			return true
		}
	}
	return false
}

// differences counts the places of the shorter string at which the two differ.
func differences(x, y []byte) (n int) {
	for i := range min(len(x), len(y)) {
		if x[i] != y[i] {
			n++
		}
	}
	return n
}

func commonPrefix(x, y []byte) (n int) {
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}
