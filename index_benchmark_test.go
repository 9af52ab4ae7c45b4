package bloomlink_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/table"
)

// benchmarkFiles returns a.csv and b.csv of the folder $BLOOMLINK_DATA, or else invented ones.
func benchmarkFiles(b *testing.B) (register, noisy string) {
	if dir := os.Getenv("BLOOMLINK_DATA"); dir != "" {
		return filepath.Join(dir, "a.csv"), filepath.Join(dir, "b.csv")
	}
	first, second := invent.Pair(1, 100_000, 0.5)
	return saveRegister(b, first), saveRegister(b, second)
}

func BenchmarkBuildIndex(b *testing.B) {
	register, _ := benchmarkFiles(b)
	var dir string
	var rows int
	for b.Loop() {
		dir = filepath.Join(b.TempDir(), "index")
		rows = must(bloomlink.BuildIndex(b.Context(), register, dir, bloomlink.Options{})).Rows
	}
	size := int64(0)
	for _, entry := range must(os.ReadDir(dir)) {
		size += must(entry.Info()).Size()
	}
	b.ReportMetric(float64(size)/float64(rows), "bytes/row")
}

// BenchmarkSearch uses the index $BLOOMLINK_INDEX of a.csv, or else builds one.
func BenchmarkSearch(b *testing.B) {
	register, noisy := benchmarkFiles(b)
	dir := os.Getenv("BLOOMLINK_INDEX")
	if dir == "" {
		dir = filepath.Join(b.TempDir(), "index")
		must(bloomlink.BuildIndex(b.Context(), register, dir, bloomlink.Options{}))
	}
	ix := openIndex(b, dir)
	b.Run("exact", func(b *testing.B) { benchmarkSearch(b, ix, register, 1) })
	b.Run("exact-ten", func(b *testing.B) { benchmarkSearch(b, ix, register, 10) })
	b.Run("noisy", func(b *testing.B) { benchmarkSearch(b, ix, noisy, 1) })
	b.Run("noisy-ten", func(b *testing.B) { benchmarkSearch(b, ix, noisy, 10) })
}

// benchmarkSearch looks up 20,000 rows from all over a file, after one pass to warm the index.
func benchmarkSearch(b *testing.B, ix *bloomlink.Index, path string, limit int) {
	file := must(table.Open(path, table.Options{}))
	defer file.Close()
	_, rows, err := file.Survey(b.Context(), 2, 20_000)
	if err != nil {
		b.Fatal(err)
	}
	options := bloomlink.SearchOptions{Limit: limit}
	var queries []map[string]string
	for _, row := range rows {
		query := map[string]string{}
		for i, column := range file.Header {
			query[column] = row[i]
		}
		if _, err := ix.Search(query, options); err == nil {
			queries = append(queries, query)
		}
	}
	if len(queries) == 0 {
		b.Fatal("every query was refused")
	}
	var times []time.Duration
	for b.Loop() {
		started := time.Now()
		must(ix.Search(queries[len(times)%len(queries)], options))
		times = append(times, time.Since(started))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e6, "median-µs")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1e6, "p99-µs")
	b.ReportMetric(float64(len(rows)-len(queries)), "refused")
}
