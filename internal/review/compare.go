package review

import (
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/text"
)

// Field is all that the browser learns of one field of a pair.
type Field struct {
	Name    string  `json:"name"`
	Verdict string  `json:"verdict"`
	Sides   [2]Side `json:"sides"`
}

// Side is one record's value.
type Side struct {
	Runs []Run  `json:"runs,omitempty"`
	Note string `json:"note,omitempty"`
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
	missing   = "missing"
	differs   = "differs"
	// partial characters have nothing to be compared with.
	partial = "partial"
)

const dot = '•'

// Compare marks the differences of two rows. If masked, it keeps no character
// but those that differ from one in the other row.
func Compare(fields []schema.Field, a, b []Value, masked bool) []Field {
	compared := make([]Field, len(fields))
	for f, field := range fields {
		compared[f] = compareField(field, [2]Value{a[f], b[f]}, masked)
	}
	return compared
}

func compareField(field schema.Field, values [2]Value, masked bool) Field {
	out := Field{Name: field.Name}
	sides := [2]*marked{newMarked(values[0].text), newMarked(values[1].text)}
	switch {
	case len(values[0].cleaned) == 0 || len(values[1].cleaned) == 0:
		out.Verdict = missing
	case slices.Equal(values[0].cleaned, values[1].cleaned) ||
		text.Key(values[0].text) == text.Key(values[1].text) && field.Kind != kind.BirthDate:
		out.Verdict = agrees
	case field.Kind == kind.BirthDate:
		markDates(sides)
		out.Verdict = verdict(sides, partial)
	default:
		markWords(sides)
		out.Verdict = verdict(sides, reordered)
	}
	for i, side := range sides {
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
		case out.Verdict == agrees || out.Verdict == missing:
			side = newMarked(strings.Repeat(string(dot), 6)) // its length would be a clue
		default:
			side.hide(field.Kind == kind.BirthDate)
		}
		out.Sides[i].Runs = side.runs()
	}
	return out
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

// marked is a value with a mark for each character.
type marked struct {
	runes []rune
	marks []string
}

func newMarked(value string) *marked {
	runes := []rune(value)
	return &marked{runes, make([]string, len(runes))}
}

func (m *marked) hide(isDate bool) {
	for i, r := range m.runes {
		switch {
		case m.marks[i] == differs, isDate && (r == '-' || r == '?'):
		case endsWord(r):
			m.runes[i] = ' '
		default:
			m.runes[i] = dot
		}
	}
}

func (m *marked) runs() (runs []Run) {
	for i, r := range m.runes {
		if i == 0 || m.marks[i] != m.marks[i-1] {
			runs = append(runs, Run{Mark: m.marks[i]})
		}
		runs[len(runs)-1].Text += string(r)
	}
	return runs
}
