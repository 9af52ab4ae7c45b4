package compare

import (
	"testing"

	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/hbollon/go-edlib"
	"pgregory.net/rapid"
)

// spellings has few letters, so that two of them have much in common.
func spellings(shortest, longest int) *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune("ABPZ")), shortest, longest, -1)
}

func TestDistanceIsOptimalStringAlignment(t *testing.T) {
	var d distance
	rapid.Check(t, func(t *rapid.T) {
		for _, shortest := range []int{0, 60} {
			x, y := spellings(shortest, 64).Draw(t, "x"), spellings(shortest, 64).Draw(t, "y")
			if got, want := d.between([]byte(x), []byte(y)), edlib.OSADamerauLevenshteinDistance(x, y); got != want {
				t.Fatalf("got %d, want %d", got, want)
			}
		}
	})
}

func TestWordDistanceIsOptimalStringAlignment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, shortest := range []int{1, clean.MaxLetters} {
			x, y := spellings(shortest, clean.MaxLetters).Draw(t, "x"), spellings(1, clean.MaxLetters).Draw(t, "y")
			got := wordDistance(clean.NewWord(x), clean.NewWord(y))
			want := edlib.OSADamerauLevenshteinDistance(x, y)
			if got != want {
				t.Fatalf("got %d, want %d", got, want)
			}
		}
	})
}
