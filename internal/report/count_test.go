package report

import (
	"fmt"
	"testing"
)

func TestLargeCountsAreRoundedOrBoundedBesideSmallOnes(t *testing.T) {
	nearlyAll, few := splitInTwo(1997, 2000)
	for _, c := range [][2]any{
		{Count(0), "0"},
		{Count(9), "<10"},
		{Count(1234567), "1,234,567"},
		{split(exactly(523), 500, 23, 0), "[500 23 0]"},
		{split(exactly(50345), 47821, 2520, 4, 0), "[≈47,820 ≈2,520 <10 0]"},
		{split(exactly(12), 11, 1), "[* *]"},
		{split(few, 3, 0), "[<10 <10]"},
		{[]shown{nearlyAll, few}, "[>1,990 <10]"},
		{nearlyAll.of(2000), ">99.5%"},
		{few.of(2000), "<0.5%"},
		{exactly(10).of(100), "10.0%"},
		{exactly(10).of(1e6), "<0.1%"},
		{exactly(0).of(0), "–"},
	} {
		if got := fmt.Sprint(c[0]); got != c[1] {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}

// readings has, for each text that a page might show, the counts that a reader cannot tell apart by it.
type readings map[string]map[int]bool

func (r readings) add(text string, count int) {
	if r[text] == nil {
		r[text] = map[int]bool{}
	}
	r[text][count] = true
}

func (r readings) wantAtLeast(t *testing.T, least int) {
	t.Helper()
	for text, counts := range r {
		for count := range counts {
			if Small(count) && len(counts) < least {
				t.Fatalf("%s can only mean %v", text, counts)
			}
		}
	}
}

func TestNoSmallPartCanBeWorkedOut(t *testing.T) {
	r := readings{}
	for total := Least; total <= 70; total++ {
		for x := range total + 1 {
			for y := range total - x + 1 {
				r.add(fmt.Sprint(total, split(exactly(total), x, y, total-x-y)), x)
			}
		}
	}
	r.wantAtLeast(t, 2)
}

func TestNoTotalGivesAwayTheFewUnlinkedRows(t *testing.T) {
	r := readings{}
	for rows := 1990; rows < 2010; rows++ {
		for _, more := range []int{0, 1, 8, 12, 5000} {
			for unlinked := 1; unlinked < 40; unlinked++ {
				n := rows - unlinked
				l := Linkage{Links: n, Files: []File{{Rows: rows + more, Linked: n}, {Rows: rows, Linked: n}}}
				totals := l.newTotals()
				r.add(fmt.Sprint(rows, more, totals.result, totals.linked, totals.unlinked), unlinked)
			}
		}
	}
	r.wantAtLeast(t, Least-1)
}
