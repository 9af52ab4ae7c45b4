package report

import (
	"fmt"
	"slices"
	"strings"
)

// bias compares the linkage rates of groups, and says in a few words each which of them stand out.
func (l *Linkage) bias() (blocks []Block, findings []string) {
	if l.Encoded {
		return []Block{encodingHides}, nil
	}
	blocks = []Block{Paragraph("Each group’s linkage rate (dot, with its 95% interval) is set against that of the " +
		"rest (upright line), which leaves out flagged groups. A group is flagged if the standardised difference " +
		"is past 0.1, and too large for chance among all the groups on this page. " +
		"Either its rows are harder to link, or its people are less often " +
		l.either("in the other file", "entered twice") + "; the data cannot say which. " + l.sampled())}
	tests := 0
	for _, f := range l.Files {
		for _, v := range f.Variables {
			tests += len(v.testable())
		}
	}
	for i := range l.Files {
		block, found := l.biasOf(i, criticalDeviance(tests))
		blocks, findings = append(blocks, block), append(findings, found...)
	}
	return blocks, findings
}

func (l *Linkage) biasOf(file int, critical float64) (_ Block, findings []string) {
	f, linked, unlinked := l.Files[file], l.totals.linked[file], l.totals.unlinked[file]
	if len(f.Variables) == 0 {
		return Paragraph(l.title(file) + " has no sex, birth date or region to compare by. " +
			"Name a column with --bias-by."), nil
	}
	if all := sum("", f.Variables[0].Groups); f.Sampled < f.Rows {
		linked, unlinked = splitInTwo(all.Linked, all.size())
	}
	if linked.form > rounded || linked.n == 0 || unlinked.n == 0 {
		return Paragraph(l.title(file) + " has too few linked rows, or too few unlinked ones, " +
			"for its groups to be compared."), nil
	}
	t := Table{
		Caption: l.title(file),
		Header:  []string{"Group", "Linked", "Not linked", "Rate", "95% interval", "The rest", "Flag"},
		Axis:    &Axis{Label: "Linkage rate (%)", Max: 100},
	}
	for _, v := range f.Variables {
		t.Add(Heading, v.Name)
		if v.holdsIDs() {
			t.Add(Plain, "Not shown: its groups are so small that its values may be ids.")
			continue
		}
		for _, r := range v.rates(linked, unlinked, critical) {
			r.addTo(&t)
			if r.flagged {
				findings = append(findings, fmt.Sprintf("%s “%s”%s links at %s, against %s for the rest",
					v.Name, r.label, l.ofFile(" in file %s", file), r.text(), percent(r.rest.rate())))
			}
		}
	}
	return t, findings
}

// groupRate is a line of the check for bias. All its figures follow from the counts as they are shown.
type groupRate struct {
	label            string
	linked, unlinked shown
	rest             Group
	flagged          bool
}

func (v Variable) rates(allLinked, allUnlinked shown, critical float64) []groupRate {
	outliers := v.outliers(critical)
	groups := v.pool(outliers)
	var linkedCounts, unlinkedCounts []int
	for _, g := range groups {
		linkedCounts, unlinkedCounts = append(linkedCounts, g.Linked), append(unlinkedCounts, g.Unlinked)
	}
	linked, unlinked := split(allLinked, linkedCounts...), split(allUnlinked, unlinkedCounts...)
	rates := make([]groupRate, len(groups))
	var sound []Group
	for i, g := range groups {
		rates[i] = groupRate{g.Label, linked[i], unlinked[i], Group{}, slices.Contains(outliers, g)}
		if !rates[i].flagged {
			sound = append(sound, rates[i].counts())
		}
	}
	for i := range rates {
		if rates[i].rest = sum("", sound); !rates[i].flagged {
			rates[i].rest = rates[i].rest.without(rates[i].counts())
		}
	}
	return rates
}

func (r groupRate) counts() Group { return Group{r.label, r.linked.n, r.unlinked.n} }

// extremes returns the counts that give the lowest and the highest rate, which differ if a count is small.
func (r groupRate) extremes() (lowest, highest Group) {
	lowest, highest = r.counts(), r.counts()
	if r.linked.form == under {
		lowest.Linked, highest.Linked = 0, Least
	}
	if r.unlinked.form == under {
		lowest.Unlinked, highest.Unlinked = Least, 0
	}
	return lowest, highest
}

func (r groupRate) known() bool {
	return r.linked.form != hidden && r.unlinked.form != hidden && max(r.linked.n, r.unlinked.n) >= Least
}

func (r groupRate) text() string {
	switch lowest, highest := r.extremes(); {
	case !r.known():
		return Withheld
	case r.linked.form == under:
		return r.linked.of(highest.size())
	case r.unlinked.form == under:
		return shown{form: over, bound: lowest.Linked}.of(lowest.size())
	default:
		return shown{n: r.linked.n, form: max(r.linked.form, r.unlinked.form)}.of(lowest.size())
	}
}

func (r groupRate) addTo(t *Table) {
	style, flag, interval, rest := Plain, "", Withheld, "–"
	if r.flagged {
		style, flag = Flagged, "linked less"
		if r.counts().rate() > r.rest.rate() {
			flag = "linked more"
		}
	}
	var shapes []Shape
	if r.known() {
		lowest, highest := r.extremes()
		low, _ := Wilson(lowest.rate(), float64(lowest.size()))
		_, high := Wilson(highest.rate(), float64(highest.size()))
		interval = strings.TrimSuffix(percent(low), "%") + "–" + percent(high)
		if r.rest.size() >= leastGroup {
			rest, shapes = percent(r.rest.rate()), []Shape{{Kind: Rule, From: 100 * r.rest.rate()}}
		}
		shapes = append(shapes, Shape{Whisker, 100 * low, 100 * high}, Shape{Kind: Dot, From: 100 * r.counts().rate()})
	}
	t.Add(style, r.label, r.linked.String(), r.unlinked.String(), r.text(), interval, rest, flag)
	t.Draw(shapes...)
}
