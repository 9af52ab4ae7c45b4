package compare

import (
	"bytes"
	"slices"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/text"
)

// compareValues compares a field that is neither a name nor a date.
func (c *Comparer) compareValues(feature *Feature, field *frequency.Field, a, b []uint64) Outcome {
	if slices.Equal(a, b) {
		return Outcome{Level: Exact, U: max(field.Whole.Frequency(clean.Hash(a)), leastU(feature.Kind, a))}
	}
	if u, agree := agreeInPart(feature.Kind, field, a, b); agree {
		return Outcome{Level: Exact, U: u}
	}
	level := Different
	switch comparator := feature.Kind.Spec().Comparator; comparator {
	case kind.Areas:
		if state := frequency.State(a); state == frequency.State(b) {
			inState := field.State.Frequency(state)
			here, there := field.Whole.Frequency(clean.Hash(a)), field.Whole.Frequency(clean.Hash(b))
			return Outcome{Level: SameArea, U: max(inState-here, inState/4), ExactU: max(here, there)}
		}
	case kind.Amounts:
		level = relateAmounts(clean.Text(a), clean.Text(b), feature.Tolerance)
	case kind.Codes:
		level = c.relateCodes(clean.Text(a), clean.Text(b))
	case kind.Addresses, kind.Texts:
		level = c.relateTexts(clean.Text(a), clean.Text(b), comparator)
	}
	if level == Different {
		return feature.plain(level)
	}
	outcome := nearMiss(level, field.Whole.Frequency(clean.Hash(a)), field.Whole.Frequency(clean.Hash(b)), 0.1, 0)
	const neighbours = 40 // of a number of four digits, by one edit
	outcome.U += float32(neighbours * leastU(feature.Kind, a))
	if !level.Agrees() {
		outcome.U = 0
	}
	outcome.U += feature.U[level]
	return outcome
}

func (c *Comparer) relateCodes(x, y []byte) Level {
	half := min(len(x), len(y)) / 2
	switch edits := c.distance.between(x, y); {
	case edits == 1 && half >= 1:
		return OneEdit
	case edits == 2 && half >= 3:
		return TwoEdits
	case edits == 3 && half >= 4:
		return Similar
	case half >= 2 && bytes.Equal(x[:half], y[:half]):
		return SameArea
	}
	return Different
}

func (c *Comparer) relateTexts(x, y []byte, comparator kind.Comparator) Level {
	if len(x) > len(y) {
		x, y = y, x
	}
	if comparator == kind.Addresses && onlyNumbersDiffer(x, y) {
		return OtherNumber
	}
	edits := len(y)
	if len(y)-len(x) <= 2 {
		edits = c.distance.between(x, y)
	}
	switch {
	case edits == 1 && len(y) >= 4:
		return OneEdit
	case edits == 2 && sameExchange(x, y):
		return Faint
	case edits == 2 && len(y) >= 7:
		return TwoEdits
	case len(x) < 4:
		return Different
	}
	switch ofShorter, ofLonger := bigramOverlap(x, y); {
	case ofLonger >= 0.7:
		return Similar
	case ofShorter >= 0.85:
		return Part
	case ofLonger >= 0.45 || ofShorter >= 0.65:
		return Faint
	}
	return Different
}

// sameExchange reports whether two telephone numbers differ only in their last four digits. One in
// twenty of the numbers of an exchange is two digits from any other, so that is no sign of a slip.
func sameExchange(x, y []byte) bool {
	const line, shortest = 4, 7
	return len(x) == len(y) && len(x) >= shortest && text.AllDigits(x) && bytes.HasPrefix(y, x[:len(x)-line])
}

// onlyNumbersDiffer reports whether two addresses both have a number and have the same letters.
func onlyNumbersDiffer(x, y []byte) bool {
	var lettersX, lettersY [8 * clean.MaxFieldWords]byte
	a, b := appendLetters(lettersX[:0], x), appendLetters(lettersY[:0], y)
	return len(a) < len(x) && len(b) < len(y) && bytes.Equal(a, b)
}

func appendLetters(letters, text []byte) []byte {
	for _, c := range text {
		if c > '9' {
			letters = append(letters, c)
		}
	}
	return letters
}
