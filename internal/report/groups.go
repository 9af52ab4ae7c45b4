package report

import (
	"cmp"
	"math"
	"slices"
)

// Variable is a way to divide rows into groups.
type Variable struct {
	Name   string
	Groups []Group
	// Unvetted is true if the labels come from a column that may hold ids.
	Unvetted bool
}

// Group counts the rows that have one value.
type Group struct {
	Label            string
	Linked, Unlinked int
}

func (g Group) size() int     { return g.Linked + g.Unlinked }
func (g Group) rate() float64 { return float64(g.Linked) / float64(g.size()) }

func (g Group) without(part Group) Group {
	return Group{g.Label, g.Linked - part.Linked, g.Unlinked - part.Unlinked}
}

func sum(label string, groups []Group) Group {
	all := Group{Label: label}
	for _, g := range groups {
		all.Linked, all.Unlinked = all.Linked+g.Linked, all.Unlinked+g.Unlinked
	}
	return all
}

const (
	// leastGroup is the fewest rows that a group needs to be named, and to be tested.
	leastGroup = 2 * Least
	// mostGroups is enough for the states of Brazil.
	mostGroups = 28
	// imbalance is the customary bound on a standardised difference.
	imbalance = 0.1
	// falseAlarms is the chance that a page flags any group, if all are linked alike.
	falseAlarms = 0.01
)

// testable returns the groups that are large enough, the largest first.
func (v Variable) testable() []Group {
	groups := slices.DeleteFunc(slices.Clone(v.Groups), func(g Group) bool { return g.size() < leastGroup })
	slices.SortFunc(groups, func(x, y Group) int { return cmp.Or(y.size()-x.size(), cmp.Compare(x.Label, y.Label)) })
	return groups
}

// holdsIDs reports whether nearly all rows with a value lie in tiny groups, as households and patients do.
func (v Variable) holdsIDs() bool {
	filled, inLarge := 0, 0
	for _, g := range v.Groups {
		if g.Label == MissingLabel {
			continue
		}
		if filled += g.size(); g.size() >= leastGroup {
			inLarge += g.size()
		}
	}
	return v.Unvetted && 5*inLarge < filled
}

// MissingLabel names the group of rows that have no value.
const MissingLabel = "(missing)"

// criticalDeviance returns the bound for each of so many tests, by Bonferroni's correction.
func criticalDeviance(tests int) float64 {
	z := math.Sqrt2 * math.Erfcinv(falseAlarms/float64(max(tests, 1)))
	return z * z
}

// logLikelihood is that of the group's counts at its own rate.
func (g Group) logLikelihood() (total float64) {
	for _, n := range [...]float64{float64(g.Linked), float64(g.Unlinked)} {
		if n > 0 {
			total += float64(n * math.Log(n/float64(g.size())))
		}
	}
	return total
}

// deviance is the likelihood-ratio statistic for a part having another rate than the rest of all.
func deviance(part, all Group) float64 {
	return 2 * (part.logLikelihood() + all.without(part).logLikelihood() - all.logLikelihood())
}

// difference returns the standardised difference between two linkage rates.
func difference(p, q float64) float64 {
	if p == q {
		return 0
	}
	return (p - q) / math.Sqrt((float64(p*(1-p))+float64(q*(1-q)))/2)
}

// outliers returns the groups whose linkage rate differs from the rest's, the plainest first. Each one is taken
// out of the rest before the next is sought, or one large damaged group would make all sound ones stand out.
func (v Variable) outliers(critical float64) (outliers []Group) {
	all, open := sum("", v.Groups), v.testable()
	for len(outliers) < mostGroups {
		plainest, most := -1, critical
		for i, g := range open {
			rest := all.without(g)
			if rest.size() < leastGroup {
				continue
			}
			// Damage lowers a rate. So a higher one is the norm if most rows have it, or the rest is one group.
			d := difference(g.rate(), rest.rate())
			isNorm := d > 0 && (g.size() >= rest.size() || len(open) == 2)
			if evidence := deviance(g, all); math.Abs(d) > imbalance && !isNorm && evidence > most {
				plainest, most = i, evidence
			}
		}
		if plainest < 0 {
			break
		}
		outliers, all = append(outliers, open[plainest]), all.without(open[plainest])
		open = slices.Delete(open, plainest, plainest+1)
	}
	return outliers
}

// pool returns the outliers and the largest other groups, by label, and then all the rest as one.
func (v Variable) pool(outliers []Group) []Group {
	listed := slices.Clone(outliers)
	for _, g := range v.testable() {
		if len(listed) < mostGroups+len(outliers) && !slices.Contains(outliers, g) {
			listed = append(listed, g)
		}
	}
	slices.SortFunc(listed, func(x, y Group) int { return cmp.Compare(x.Label, y.Label) })
	if rest := sum("(others, pooled)", v.Groups).without(sum("", listed)); rest.size() > 0 {
		listed = append(listed, rest)
	}
	return listed
}

// Wilson returns Wilson's 95% interval for a proportion.
func Wilson(share, trials float64) (low, high float64) {
	const z = 1.959963984540054
	pull := z * z / trials
	middle, half := share+pull/2, math.Sqrt(float64(pull*share*(1-share))+pull*pull/4)
	return min(max((middle-half)/(1+pull), 0), share), max(min((middle+half)/(1+pull), 1), share)
}
