package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Variable is a way to divide rows into groups.
type Variable struct {
	Name   string
	Groups []Group
}

// Group counts the rows that have one value.
type Group struct {
	Label            string
	Linked, Unlinked int
}

func (g Group) size() int   { return g.Linked + g.Unlinked }
func (g Group) small() bool { return Small(g.Linked) || Small(g.Unlinked) }

func sum(label string, groups []Group) Group {
	all := Group{Label: label}
	for _, g := range groups {
		all.Linked, all.Unlinked = all.Linked+g.Linked, all.Unlinked+g.Unlinked
	}
	return all
}

// mostGroups is enough for the states of Brazil.
const mostGroups = 28

// pool merges rare groups into a last one, and then the smallest others until its count is not small.
func pool(groups []Group) []Group {
	bySize := slices.SortedFunc(slices.Values(groups), func(x, y Group) int {
		return cmp.Or(cmp.Compare(y.size(), x.size()), cmp.Compare(x.Label, y.Label))
	})
	var shown, rest []Group
	for _, g := range bySize {
		if g.small() || len(shown) == mostGroups {
			rest = append(rest, g)
		} else {
			shown = append(shown, g)
		}
	}
	for len(shown) > 0 && sum("", rest).small() {
		shown, rest = shown[:len(shown)-1], append(rest, shown[len(shown)-1])
	}
	slices.SortFunc(shown, func(x, y Group) int { return cmp.Compare(x.Label, y.Label) })
	if len(rest) > 0 {
		shown = append(shown, sum("(others, pooled)", rest))
	}
	return shown
}

// difference returns the standardised difference between a group's share of the linked rows and of the unlinked.
func (g Group) difference(all Group) float64 {
	p, q := float64(g.Linked)/float64(all.Linked), float64(g.Unlinked)/float64(all.Unlinked)
	if p == q {
		return 0
	}
	return (p - q) / math.Sqrt((float64(p*(1-p))+float64(q*(1-q)))/2)
}

// imbalance is the customary bound on a standardised difference.
const imbalance = 0.1

// significant is a z-test of two proportions. It asks for three standard errors, since a page makes dozens of tests.
func (g Group) significant(all Group) bool {
	linked, unlinked, share := float64(all.Linked), float64(all.Unlinked), float64(g.size())/float64(all.size())
	standardError := math.Sqrt(share * (1 - share) * (1/linked + 1/unlinked))
	return math.Abs(float64(g.Linked)/linked-float64(g.Unlinked)/unlinked) > 3*standardError
}

// addTo adds the variable's rows to a table, and reports whether any group is flagged.
func (v Variable) addTo(t *Table) (flagged bool) {
	all, shown := sum("", v.Groups), pool(v.Groups)
	flags := func(g Group) bool {
		return g.size() >= Least && math.Abs(g.difference(all)) > imbalance && g.significant(all)
	}
	t.Add(Heading, v.Name)
	if len(shown) < 2 {
		t.Add(Plain, "No two groups are large enough to show.")
		shown = nil
	}
	for _, g := range shown {
		style, mark, d := Plain, "", g.difference(all)
		if flags(g) {
			style, mark, flagged = Flagged, "linked more", true
			if d < 0 {
				mark = "linked less"
			}
		} else if math.Abs(d) > imbalance {
			mark = "may be chance"
		}
		t.Add(style, g.Label, Count(g.Linked)+" ("+Percent(g.Linked, all.Linked)+")",
			Count(g.Unlinked)+" ("+Percent(g.Unlinked, all.Unlinked)+")",
			Percent(g.Linked, g.size()), signed(d, 2), mark)
	}
	// Pooling must not hide a group that is hardly ever linked.
	if !flagged && slices.ContainsFunc(v.Groups, flags) {
		t.Add(Flagged, "A group too small to show is flagged.")
		return true
	}
	return flagged
}

func signed(v float64, decimals int) string {
	digits := fmt.Sprintf("%.*f", decimals, math.Abs(v))
	switch {
	case math.IsInf(v, 0):
		digits = "∞"
	case digits == fmt.Sprintf("%.*f", decimals, 0.0):
		return digits
	}
	if v < 0 {
		return "−" + digits
	}
	return "+" + digits
}
