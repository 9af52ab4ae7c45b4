package audit

import (
	"math"
	"testing"
)

func TestAlignmentAveragesOverTies(t *testing.T) {
	letters := func(text string) ranking {
		var values []uint64
		for _, letter := range text {
			values = append(values, uint64(letter-'_'))
		}
		return rank(values)
	}
	for _, test := range []struct {
		encodings, values string
		rows              float64
		untied            int
	}{
		{"xxxyyz", "aaabbc", 5, 5},
		{"xxyy", "aabb", 2, 0},
		{"xxyy", "bbaa", 2, 0},
		{"xyz", "abc", 0, 0},
		{"xxxyy", "___bb", 2, 2},
		{"xxxyyzw", "aaabbbb", 0, 0},
	} {
		got := align(letters(test.encodings), letters(test.values))
		if got.rows != test.rows || got.untied != test.untied {
			t.Errorf("%v: got %v", test, got)
		}
	}
}

func TestRankCorrelation(t *testing.T) {
	for _, test := range []struct {
		x, y []float64
		want float64
	}{
		{[]float64{1, 2, 3}, []float64{1, 10, 1000}, 1},
		{[]float64{1, 2, 3}, []float64{3, 2, 1}, -1},
		{[]float64{1, 2, 3}, []float64{5, 5, 5}, 0},
		{[]float64{1, 2, 3}, []float64{1, 1, 2}, math.Sqrt(3) / 2},
	} {
		if got := rankCorrelation(test.x, test.y); math.Abs(got-test.want) > 1e-9 {
			t.Errorf("%v: got %v", test, got)
		}
	}
}

func TestRepeatsAreAllowedOnlyWhereChanceMakesThem(t *testing.T) {
	for _, test := range []struct{ n, bits, want int }{
		{1, 80, 0},
		{16 * 20_000_000, 80, 0},
		{16 * 100_000_000, 80, 1},
		{1 << 16, 32, 8},
	} {
		if got := allowedRepeats(test.n, test.bits); got != test.want {
			t.Errorf("%v: got %d", test, got)
		}
	}
}
