package bloomlink_test

import (
	"fmt"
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
			reportMetrics(b, 2*rows, linkF1(linkage, rows/2))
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
			reportMetrics(b, rows, clusterF1(clusters))
		})
	}
}

func reportMetrics(b *testing.B, rows int, f1 float64) {
	b.ReportMetric(float64(rows)*float64(b.N)/b.Elapsed().Seconds(), "rows/s")
	b.ReportMetric(f1, "F1")
}
