package bloomlink_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

var benchmarkSizes = []int{1_000, 100_000, 1_000_000}

// BenchmarkLink links two files that share half their people. Its rows/s counts both files.
func BenchmarkLink(b *testing.B) {
	for _, rows := range benchmarkSizes {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			first, second := invent.Pair(1, rows, 0.5)
			pathA, pathB := saveRegister(b, first), saveRegister(b, second)
			var linkage *bloomlink.Linkage
			for b.Loop() {
				var err error
				if linkage, err = bloomlink.Link(b.Context(), pathA, pathB, bloomlink.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			reportMetrics(b, 2*rows, invent.LinkF1(func(yield func(a, b string) bool) {
				linkage.Pairs()(func(pair bloomlink.Pair) bool { return yield(pair.A.ID, pair.B.ID) })
			}, rows/2))
		})
	}
}

func BenchmarkDedupe(b *testing.B) {
	for _, rows := range benchmarkSizes {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			path := saveRegister(b, invent.Duplicated(1, rows))
			var clusters *bloomlink.Clusters
			for b.Loop() {
				var err error
				if clusters, err = bloomlink.Dedupe(b.Context(), path, bloomlink.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			reportMetrics(b, rows, invent.ClusterF1(func(yield func(id, cluster string) bool) {
				clusters.Members()(func(member bloomlink.Member) bool { return yield(member.ID, member.Cluster) })
			}))
		})
	}
}

func saveRegister(b *testing.B, register invent.Register) string {
	path := filepath.Join(b.TempDir(), "register.csv")
	if err := os.WriteFile(path, register.AppendCSV([]byte(invent.Header)), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

func reportMetrics(b *testing.B, rows int, f1 float64) {
	b.ReportMetric(float64(rows)*float64(b.N)/b.Elapsed().Seconds(), "rows/s")
	b.ReportMetric(f1, "F1")
}
