package review

import (
	"math"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/text"
)

// Field is all that the browser learns of one field of two rows.
type Field struct {
	Name    string  `json:"name"`
	Verdict string  `json:"verdict"`
	Sides   [2]Side `json:"sides"`
}

// Side is one row's value. Of several, it is the one nearest to the other row's, and Others has the rest.
type Side struct {
	Runs   []Run    `json:"runs,omitempty"`
	Note   string   `json:"note,omitempty"`
	Others []string `json:"others,omitempty"`
}

// Run is some characters that have one mark.
type Run struct {
	Text string `json:"text"`
	Mark string `json:"mark,omitempty"`
}

// The verdicts on a field. The last two also mark characters.
const (
	agrees    = "agrees"
	reordered = "reordered"
	// romanised values are in two scripts, and read the same in Latin letters.
	romanised = "romanised"
	// near amounts are within their tolerance.
	near = "near"
	// events are the dates of two different events, which are not meant to be equal.
	events  = "events"
	missing = "missing"
	differs = "differs"
	// partial characters have nothing to be compared with.
	partial = "partial"
)

// Compare marks the differences of two rows. If masked, it keeps only a few characters that differ.
func Compare(fields []schema.Field, a, b []Value, masked bool) []Field {
	compared := make([]Field, len(fields))
	for f, field := range fields {
		compared[f] = compareField(field, [2]Value{a[f], b[f]}, masked)
	}
	return compared
}

func compareField(field schema.Field, values [2]Value, masked bool) Field {
	best := nearestValues(field, values)
	out := Field{Name: field.Name, Verdict: best.verdict}
	for i, side := range best.sides {
		absent := len(values[i].cleaned) == 0
		switch {
		case absent:
			out.Sides[i].Note = "missing"
		case values[i].fromAge:
			out.Sides[i].Note = "from an age"
		}
		switch {
		case !masked:
		case absent:
			continue
		case slices.Contains([]string{differs, partial, reordered}, out.Verdict):
			side.hide(isDate(field.Kind))
		default:
			side = newMarked(hiddenValue)
		}
		out.Sides[i].Runs = side.runs()
		for k, other := range values[i].texts {
			if masked {
				other = hiddenValue
			}
			if k != best.chosen[i] {
				out.Sides[i].Others = append(out.Sides[i].Others, excerpt(other, 0))
			}
		}
	}
	return out
}

// comparison is one text of each row, marked.
type comparison struct {
	verdict string
	chosen  [2]int
	sides   [2]*marked
}

// distance is least for the comparison that is best to show.
func (c comparison) distance() (n int) {
	if c.verdict != agrees {
		n++
	}
	for _, mark := range slices.Concat(c.sides[0].marks, c.sides[1].marks) {
		if mark != "" {
			n++
		}
	}
	return n
}

func nearestValues(field schema.Field, values [2]Value) (best comparison) {
	for i := range values {
		if len(values[i].texts) == 0 {
			values[i].texts = []string{""}
		}
	}
	for i, a := range values[0].texts {
		for j, b := range values[1].texts {
			c := compareTexts(field, values, a, b)
			if c.chosen = [2]int{i, j}; best.verdict == "" || c.distance() < best.distance() {
				best = c
			}
		}
	}
	return best
}

func compareTexts(field schema.Field, values [2]Value, a, b string) comparison {
	foreignA, foreignB := strings.ContainsFunc(a, isForeign), strings.ContainsFunc(b, isForeign)
	keepScript := foreignA && foreignB
	from := excerptStart(a, b)
	c := comparison{sides: [2]*marked{newMarked(excerpt(a, from)), newMarked(excerpt(b, from))}}
	c.sides[0].keepScript, c.sides[1].keepScript = keepScript, keepScript
	switch {
	case len(values[0].cleaned) == 0 || len(values[1].cleaned) == 0:
		c.verdict = missing
	case field.Kind == kind.Event:
		c.verdict = events
	case a == b:
		c.verdict = agrees
	case field.Kind == kind.Amount:
		c.verdict = markAmounts(c.sides, field.Tolerance)
	case isDate(field.Kind):
		markDates(c.sides)
		c.verdict = verdict(c.sides, partial)
	case foreignA != foreignB && (letters(a, false) == letters(b, false) || cleanedAlike(values)):
		c.verdict = romanised
	case letters(a, keepScript) == letters(b, keepScript):
		c.verdict = agrees
	case cleanedAlike(values) && !keepScript && field.Kind.Spec().Cleaning != kind.AsName:
		c.verdict = agrees // as 0123 does with 123, or a code with what it stands for
	default:
		markWords(c.sides)
		if c.verdict = verdict(c.sides, reordered); c.verdict == reordered && isCut(a, b) {
			c.verdict = differs // in a part that is not shown
		}
	}
	return c
}

// cleanedAlike reports whether two lone values are equal once cleaned, and short enough for that to be all of them.
func cleanedAlike(values [2]Value) bool {
	a, b := values[0].cleaned[0], values[1].cleaned[0]
	return len(values[0].texts) == 1 && len(values[1].texts) == 1 && slices.Equal(a, b) && len(a) < clean.MaxFieldWords
}

// letters returns all that counts of a value.
func letters(value string, keepScript bool) string {
	var folded []rune
	for _, r := range value {
		folded = append(folded, fold(r, keepScript)...)
	}
	return string(folded)
}

// markAmounts marks amounts as wholes, since a digit that they share says nothing.
func markAmounts(sides [2]*marked, tolerance float64) string {
	a, _ := text.Amount([]byte(string(sides[0].runes)))
	b, _ := text.Amount([]byte(string(sides[1].runes)))
	if math.Abs(a-b) <= tolerance {
		return near
	}
	for _, side := range sides {
		side.marks = slices.Repeat([]string{differs}, len(side.runes))
	}
	return differs
}

// verdict returns the mark of the greatest disagreement.
func verdict(sides [2]*marked, otherwise string) string {
	for _, mark := range []string{differs, partial} {
		if slices.Contains(sides[0].marks, mark) || slices.Contains(sides[1].marks, mark) {
			return mark
		}
	}
	return otherwise
}
