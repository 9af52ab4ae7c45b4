package report

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestATotalGivesNoSmallPartAway(t *testing.T) {
	for _, c := range [][2]string{
		{strings.Join(Parts(500, 20, 0), " "), "500 20 0"},
		{strings.Join(Parts(500, 20, 3), " "), "500 * *"},
		{strings.Join(Parts(500, 0, 3), " "), "* 0 *"},
		{strings.Join(Parts(500, 4, 3), " "), "* * *"},
		{Rounded(9.9), "<10"},
		{Rounded(1234), "1,230"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestPoolingLeavesNoSmallCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var groups []Group
		for i, n := range rapid.SliceOf(rapid.IntRange(0, 899)).Draw(t, "counts") {
			groups = append(groups, Group{strconv.Itoa(i), n / 30, n % 30})
		}
		pooled := pool(groups)
		if sum("", pooled) != sum("", groups) || len(pooled) > 1 && slices.ContainsFunc(pooled, Group.small) {
			t.Fatalf("got %v", pooled)
		}
	})
}

func TestStandardisedDifference(t *testing.T) {
	got := (Group{Linked: 60, Unlinked: 40}).difference(Group{Linked: 100, Unlinked: 100})
	if math.Abs(got-0.408) > 0.001 {
		t.Errorf("got %v, want 0.408", got)
	}
}

func TestAPooledGroupIsStillFlagged(t *testing.T) {
	if !(Variable{Groups: []Group{{"a", 5000, 500}, {"b", 5000, 500}, {"c", 3, 40}}}).addTo(new(Table)) {
		t.Error("not flagged")
	}
}
