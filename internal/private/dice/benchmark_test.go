package dice

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
)

// BenchmarkExact compares and solves on one core. No pair is spared for being identical.
func BenchmarkExact(b *testing.B) {
	const rows = 20_000
	random := rand.New(rand.NewPCG(1, 0))
	for _, c := range []struct {
		name            string
		patterns, flips int
		threshold       float64
	}{{"people", rows, 40, 0.8}, {"low", rows, 2000, 0.01}, {"alike", 1, 3, 0.8}, {"copies", 1, 0, 0.8}} {
		x, y := invent(random, rows, 1024, c.patterns, c.flips), invent(random, rows, 1024, c.patterns, c.flips)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(newLinker(workers(1), x, y, c.threshold, silent).link(true))
			}
			b.ReportMetric(rows*rows*float64(b.N)/b.Elapsed().Seconds()/1e6, "Mpairs/s")
		})
	}
}

// BenchmarkHashing links a.json and b.json in the directory $BLOOMLINK_CLKS by hashing. For a
// sample of A's rows whose best candidate is right by truth.csv, 99% must have that link.
// The truth has the columns id and entity, with ids such as a0 and b17.
func BenchmarkHashing(b *testing.B) {
	dir := os.Getenv("BLOOMLINK_CLKS")
	if dir == "" {
		b.Skip("set BLOOMLINK_CLKS to a directory with a.json, b.json and truth.csv")
	}
	const threshold, sampled = 0.8, 20_000
	pool := workers(runtime.GOMAXPROCS(0))
	var x, y *File
	var result Result
	for b.Loop() {
		x, y = must(Read(filepath.Join(dir, "a.json"))), must(Read(filepath.Join(dir, "b.json")))
		l := newLinker(pool, x, y, threshold, silent)
		l.linkIdentical()
		result = must(l.link(false))
	}
	entities := map[string]string{}
	for _, line := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "truth.csv"))))).ReadAll()) {
		entities[line[0]] = line[1]
	}
	isTrue := func(rowA, rowB int) bool {
		entity := entities["a"+strconv.Itoa(rowA)]
		return entity != "" && entity == entities["b"+strconv.Itoa(rowB)]
	}
	rightlyLinked := make([]bool, x.Rows)
	for _, p := range result.Pairs {
		rightlyLinked[p.A] = isTrue(p.A, p.B)
	}
	l := newLinker(pool, x, y, threshold, silent)
	rows := sample(rand.New(rand.NewPCG(3, 4)), l.sides[0].freeRows(), sampled)
	if err := l.searchAll("", l.sides[0], rows, l.sides[1], l.sides[1].freeRows()); err != nil {
		b.Fatal(err)
	}
	var exact, kept float64
	for _, row := range rows {
		if best := l.sides[0].lists[row][0]; best != 0 && isTrue(int(row), int(best.row())) {
			if exact++; rightlyLinked[row] {
				kept++
			}
		}
	}
	b.ReportMetric(100*kept/exact, "%kept")
	b.ReportMetric(result.Loss.Rows, "reported-loss")
	if !(kept >= 0.99*exact) || exact == 0 {
		b.Errorf("hashing kept %v of %v true links", kept, exact)
	}
}
