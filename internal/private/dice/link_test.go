package dice

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

func workers(n int) parallel.Pool { return parallel.Pool{Context: context.Background(), Workers: n} }

func silent(string, string, int) func(int) { return func(int) {} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAnonlinkVector(t *testing.T) {
	var want struct {
		Threshold float64
		Pairs     [][2]int
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/greedy_all.json")), &want); err != nil {
		t.Fatal(err)
	}
	got := must(Link(workers(2), must(Read("testdata/clks_a.json")), must(Read("testdata/clks_b.json")), want.Threshold,
		silent))
	if !slices.EqualFunc(got.Pairs, want.Pairs, func(p Pair, q [2]int) bool { return [2]int{p.A, p.B} == q }) {
		t.Errorf("got %v, want %v", got.Pairs, want.Pairs)
	}
}

// invent makes a file whose row i is pattern i%patterns with some bits flipped.
func invent(random *rand.Rand, rows, length, patterns, flips int) *File {
	f := &File{Bits: length, Rows: rows}
	f.words = make([]uint64, rows*f.width())
	for row := range rows {
		clk, pattern := f.CLK(row), rand.NewPCG(uint64(row%patterns), 0)
		for w := range clk {
			x, y, z := pattern.Uint64(), pattern.Uint64(), pattern.Uint64()
			clk[w] = pattern.Uint64() & (x | y | z)
		}
		clk[len(clk)-1] &= ^uint64(0) << (-length & 63)
		for range flips {
			bit := random.IntN(length)
			clk[bit/64] ^= 1 << (63 - bit%64)
		}
	}
	return f
}

func sortAndTake(a, b *File, threshold float64) (taken []Pair) {
	var all []Pair
	for i := range a.Rows {
		for j := range b.Rows {
			shared, total := 0, 0
			for w, x := range a.CLK(i) {
				y := b.CLK(j)[w]
				shared, total = shared+bits.OnesCount64(x&y), total+bits.OnesCount64(x)+bits.OnesCount64(y)
			}
			if score := 2 * float64(shared) / float64(total); score >= threshold {
				all = append(all, Pair{i, j, score})
			}
		}
	}
	slices.SortFunc(all, func(x, y Pair) int { return cmp.Or(cmp.Compare(y.Score, x.Score), x.A-y.A, x.B-y.B) })
	usedA, usedB := make([]bool, a.Rows), make([]bool, b.Rows)
	for _, p := range all {
		if !usedA[p.A] && !usedB[p.B] {
			usedA[p.A], usedB[p.B], taken = true, true, append(taken, p)
		}
	}
	slices.SortFunc(taken, func(x, y Pair) int { return x.A - y.A })
	return taken
}

func TestLinkIsGreedy(t *testing.T) {
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(values ...int) int { return values[random.IntN(len(values))] }
		length := pick(8, 16, 72, 256, 1024)
		patterns := pick(1, 3, 40, 1000)
		threshold := float64(pick(1, 50, 60, 80, 90, 100)) / 100
		most := pick(100, 100, 100, 600) // the oracle sorts all pairs, so only some files fill several blocks
		a := invent(random, 1+random.IntN(most), length, patterns, pick(0, 1, length/8))
		b := invent(random, 1+random.IntN(most), length, patterns, pick(0, 2, length/8))
		got := must(Link(workers(pick(1, 3)), a, b, threshold, silent))
		if !slices.Equal(got.Pairs, sortAndTake(a, b, threshold)) {
			t.Errorf("seed %d: %d by %d CLKs of %d bits at %v are not paired greedily",
				seed, a.Rows, b.Rows, length, threshold)
		}
	}
}

func TestHashing(t *testing.T) {
	for _, c := range []struct {
		name                    string
		length, patterns, flips int
		threshold               float64
		leastLinks, leastMissed int
	}{
		{"people", 1024, 3000, 60, 0.8, 2990, 0},
		{"two crowds of copies", 1024, 1, 0, 0.8, 2990, 0},
		{"many crowds of copies", 1024, 30, 0, 0.8, 2990, 0},
		{"many crowds of near copies", 1024, 30, 3, 0.8, 2950, 1},
		{"short CLKs", 8, 3000, 0, 0.8, 2000, 0},
		{"strangers", 1024, 3000, 2000, 0.3, 2000, 100},
	} {
		random := rand.New(rand.NewPCG(1, 0))
		a, b := invent(random, 3000, c.length, c.patterns, c.flips), invent(random, 3000, c.length, c.patterns, c.flips)
		for row := range b.Rows {
			b.CLK(row)[0] ^= 1 << 63
		}
		got := must(newLinker(workers(1), a, b, c.threshold, silent).link(false))
		again := must(newLinker(workers(3), a, b, c.threshold, silent).link(false))
		if !slices.Equal(got.Pairs, again.Pairs) {
			t.Errorf("%s: the workers change the links", c.name)
		}
		if len(got.Pairs) < c.leastLinks || got.Loss.Missed < c.leastMissed ||
			c.leastMissed == 0 && got.Loss.Missed > 10 {
			t.Errorf("%s: %d links, and a loss of %+v", c.name, len(got.Pairs), got.Loss)
		}
		used := map[int]bool{}
		for _, p := range got.Pairs {
			if used[p.A] || used[^p.B] || p.Score < c.threshold {
				t.Fatalf("%s: %v is no valid link", c.name, p)
			}
			used[p.A], used[^p.B] = true, true
		}
	}
}

func TestHashingKeepsGreedyLinks(t *testing.T) {
	for _, overlap := range []int{10, 50, 100} {
		const rows = 6000
		random := rand.New(rand.NewPCG(uint64(overlap), 0))
		a, b := invent(random, rows, 1024, rows, 0), invent(random, rows, 1024, rows, 0)
		// Partners lie from a score of 1 to below the threshold, and every tenth row has a rival.
		for row := range rows {
			if row%10 == 9 {
				copy(b.CLK(row), a.CLK(row-1))
			}
			flips := random.IntN(250)
			if row >= rows*overlap/100 {
				flips = 2000
			}
			for range flips {
				b.CLK(row)[random.IntN(16)] ^= 1 << random.IntN(64)
			}
		}
		exact := must(Link(workers(2), a, b, 0.8, silent)).Pairs
		if kept := shareKept(exact, must(newLinker(workers(2), a, b, 0.8, silent).link(false)).Pairs); kept < 0.99 {
			t.Errorf("overlap %d%%: hashing kept %v of %d links", overlap, kept, len(exact))
		}
		some := sample(random, newSide(a).freeRows(), 500)
		exact = slices.DeleteFunc(exact, func(p Pair) bool { return !slices.Contains(some, uint32(p.A)) })
		got := greedyLinksOf(newLinker(workers(2), a, b, 0.8, silent), some)
		if len(got) != len(exact) || shareKept(got, exact) != 1 {
			t.Errorf("overlap %d%%: the links of a sample are not the greedy ones", overlap)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	random := rand.New(rand.NewPCG(1, 0))
	a, b := invent(random, 50, 256, 50, 9), invent(random, 50, 256, 50, 9)
	for _, exact := range []bool{true, false} {
		_, err := newLinker(parallel.Pool{Context: ctx, Workers: 2}, a, b, 0.8, silent).link(exact)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("exact %v: got %v", exact, err)
		}
	}
}
