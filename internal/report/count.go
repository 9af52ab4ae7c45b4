package report

import (
	"math"
	"slices"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Least is the smallest count, other than zero, that a page may show.
const Least = 10

// Withheld stands for a figure that would give a small count away.
const Withheld = "*"

// standIn takes the place of a small count wherever other figures are worked out from it.
const standIn = Least / 2

// Small reports whether a count must be suppressed.
func Small(n int) bool { return n > 0 && n < Least }

// Number writes a number that is not a count of people, with thousands separated.
func Number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Count writes a count, or "<10" if it is small.
func Count(n int) string { return exactly(n).String() }

// shown is a count as a page may show it.
type shown struct {
	// n is the count, or else a stand-in from which no small count can be worked out.
	n     int
	form  form
	bound int
}

type form uint8

const (
	exact form = iota
	rounded
	under // the bound
	over  // the bound
	hidden
)

func exactly(n int) shown {
	if Small(n) {
		return shown{standIn, under, Least}
	}
	return shown{n: n}
}

func roughly(n int) shown {
	if n < Least {
		return shown{standIn, under, Least}
	}
	return shown{n: tens(float64(n)), form: rounded}
}

func tens(amount float64) int { return Least * int(math.Round(amount/Least)) }

func (s shown) String() string { return s.write("≈", "<", ">") }

func (s shown) inWords() string { return s.write("about ", "fewer than ", "more than ") }

func (s shown) write(about, fewer, more string) string {
	switch s.form {
	case rounded:
		return about + Number(s.n)
	case under:
		return fewer + Number(s.bound)
	case over:
		return more + Number(s.bound)
	case hidden:
		return Withheld
	}
	return Number(s.n)
}

// of writes the count as a share of a whole. The share says no more than the count does.
func (s shown) of(whole int) string {
	switch {
	case whole == 0:
		return "–"
	case s.form == hidden || whole < Least:
		return Withheld
	case s.form == under:
		return "<" + percent(min(math.Ceil(1000*float64(s.bound)/float64(whole))/1000, 1))
	case s.form == over:
		return ">" + percent(math.Floor(1000*float64(s.bound)/float64(whole))/1000)
	}
	switch share := min(float64(s.n)/float64(whole), 1); {
	case s.n > 0 && share < 0.0005:
		return "<0.1%"
	case s.n < whole && share >= 0.9995:
		return ">99.9%"
	case s.form == rounded:
		return "≈" + percent(share)
	default:
		return percent(share)
	}
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }

// split shows the parts of a total. They are exact if the total is, and none is small.
//
// Otherwise they are rounded. Rounding alone can leak: 996 less ≈1,000 leaves exactly 1. So the largest part
// is worked out from the total as shown, with stand-ins for the small parts, whose sizes then change nothing.
func split(total shown, counts ...int) []shown {
	parts := make([]shown, len(counts))
	if total.form == exact && !slices.ContainsFunc(counts, Small) {
		for i, n := range counts {
			parts[i] = exactly(n)
		}
		return parts
	}
	if total.form == under || total.form == hidden {
		return slices.Repeat([]shown{total}, len(counts))
	}
	largest := slices.Index(counts, slices.Max(counts))
	rest, small := total.n, 0
	for i, n := range counts {
		if i == largest || n == 0 {
			continue
		}
		if parts[i] = roughly(n); Small(n) {
			n, small = standIn, small+1
		}
		rest -= n
	}
	if rest < Least+(Least-1-standIn)*small || counts[largest] < Least { // it leaves the small parts no room
		return slices.Repeat([]shown{{form: hidden}}, len(counts))
	}
	parts[largest] = roughly(rest)
	return parts
}

// splitInTwo shows a part of an exact whole, and the rest. If one is small, the other is a bound.
func splitInTwo(part, whole int) (shown, shown) {
	parts := split(exactly(whole), part, whole-part)
	for i := range parts {
		if parts[i].form == rounded {
			parts[i] = shown{whole - standIn, over, whole - Least}
		}
	}
	return parts[0], parts[1]
}

// modelled writes an expected number as the summary does. It counts no rows, so it needs no rounding.
func modelled(amount float64) shown { return exactly(max(int(math.Round(amount)), 1)) }
