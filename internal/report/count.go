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

// Small reports whether a count must be suppressed.
func Small(n int) bool { return n > 0 && n < Least }

// Number writes a number that is not a count of people, with thousands separated.
func Number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Count writes a count, or "<10" if it is small.
func Count(n int) string {
	if Small(n) {
		return "<" + strconv.Itoa(Least)
	}
	return Number(n)
}

// Percent writes part as a share of whole, unless that would give away a small part or a small remainder.
func Percent(part, whole int) string {
	switch {
	case whole == 0:
		return "–"
	case Small(part) || Small(whole-part):
		return Withheld
	}
	share := 100 * float64(part) / float64(whole)
	switch {
	case part > 0 && share < 0.05:
		return "<0.1%"
	case part < whole && share >= 99.95:
		return ">99.9%"
	}
	return strconv.FormatFloat(share, 'f', 1, 64) + "%"
}

// Parts writes counts whose total is known. It withholds the small ones, and
// then the next smallest until the total gives none away.
func Parts(counts ...int) []string {
	order, cells := make([]int, len(counts)), make([]string, len(counts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(x, y int) int { return counts[x] - counts[y] })
	hidden := 0
	for _, i := range order {
		if cells[i] = Number(counts[i]); Small(counts[i]) || Small(hidden) {
			cells[i], hidden = Withheld, hidden+counts[i]
		}
	}
	return cells
}

// Rounded writes an amount to the nearest ten, so that subtracting two amounts gives no exact count.
func Rounded(amount float64) string {
	if amount < Least {
		return Count(1)
	}
	return Number(tens(amount))
}

func tens(amount float64) int { return Least * int(math.Round(amount/Least)) }
