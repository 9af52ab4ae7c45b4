package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func labelsOf(groups []Group) (labels []string) {
	for _, g := range groups {
		labels = append(labels, g.Label)
	}
	return labels
}

func TestOnlyTheGroupsThatDifferAreOutliers(t *testing.T) {
	for want, groups := range map[string][]Group{
		"":        {{"a", 500000, 500000}, {"b", 510000, 490000}},
		"small":   {{"a", 25000, 25000}, {"b", 25000, 25000}, {"small", 42, 258}},
		"large":   {{"large", 3000, 19000}, {"a", 5000, 5000}, {"b", 5050, 4950}, {"c", 2000, 2000}},
		"lower":   {{"lower", 30000, 50000}, {"b", 5000, 5000}},
		"x y":     {{"most", 45000, 45000}, {"x", 100, 900}, {"y", 200, 800}},
		"higher":  {{"higher", 9000, 1000}, {"a", 5000, 5000}, {"b", 5000, 5000}, {"c", 5000, 5000}},
		"nothing": {{"nothing", 0, 40}, {"a", 5000, 500}, {"b", 5000, 500}},
	} {
		if got := strings.Join(labelsOf(Variable{Groups: groups}.outliers(criticalDeviance(80))), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestManySoundGroupsSeldomRaiseAFlag(t *testing.T) {
	random, alarms := rand.New(rand.NewPCG(1, 1)), 0
	for range 200 {
		groups := make([]Group, 100)
		for i := range groups {
			for range 100 {
				linked := random.IntN(2)
				groups[i].Linked, groups[i].Unlinked = groups[i].Linked+linked, groups[i].Unlinked+1-linked
			}
		}
		if len(Variable{Groups: groups}.outliers(criticalDeviance(len(groups)))) > 0 {
			alarms++
		}
	}
	if alarms > 6 {
		t.Errorf("%d of 200 pages raise a flag, want about 2", alarms)
	}
}

func TestAFlaggedGroupIsNamedHoweverManyAreLarger(t *testing.T) {
	v := Variable{Groups: []Group{{"damaged", 3, 1630}}}
	for i := range 2 * mostGroups {
		v.Groups = append(v.Groups, Group{strconv.Itoa(i), 1000, 1000})
	}
	all := sum("", v.Groups)
	rates := v.rates(exactly(all.Linked), exactly(all.Unlinked), criticalDeviance(len(v.Groups)))
	at := slices.IndexFunc(rates, func(r groupRate) bool { return r.flagged })
	if at < 0 || rates[at].label != "damaged" || rates[at].text() != "<0.7%" || len(rates) != mostGroups+2 {
		t.Errorf("got %v", rates)
	}
}

func TestStatisticsAgreeWithTheTextbook(t *testing.T) {
	low, high := Wilson(0.1, 100)
	for _, c := range [][2]float64{
		{difference(0.6, 0.4), 0.408}, {low, 0.0552}, {high, 0.1744}, {criticalDeviance(1), 6.635},
		{deviance(Group{"", 60, 40}, Group{"", 100, 100}), 8.054},
	} {
		if math.Abs(c[0]-c[1]) > 0.001 {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}
