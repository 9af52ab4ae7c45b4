package bloomlink_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

func TestCIDACSGivesScoresAndNoProbabilities(t *testing.T) {
	a := save(t,
		[]byte("id,name,mother,birth_date\na1,ANA LIMA,RITA LIMA,1984-03-12\na2,RUI COSTA,EVA COSTA,1950-07-25\n"))
	b := save(t,
		[]byte("id,name,mother,birth_date\nb1,ANA LIMA,RITA LIMA,1984-03-12\nb2,RUI COSTA,EVA COSTA,1950-07-25\n"))
	got := slices.Collect(link(t, a, b, bloomlink.Options{Method: bloomlink.CIDACS}).Pairs())
	if len(got) != 2 || got[0].Score != 1 || got[0].Probability != 0 || got[0].Stage != "exact" {
		t.Errorf("the links are %+v, want two exact ones with a score of 1", got)
	}
}

func TestCIDACSIsTheSameWhateverTheThreadsAndMemory(t *testing.T) {
	first, second := invent.Pair(1, 20_000, 0.5)
	a, b := saveRegister(t, first), saveRegister(t, second)
	var results [2]bytes.Buffer
	for i, options := range []bloomlink.Options{{Threads: 1}, {Threads: 4, Memory: 1 << 20}} {
		options.Method, options.Candidates = bloomlink.CIDACS, true
		if err := link(t, a, b, options).WriteCSV(&results[i]); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(results[0].Bytes(), results[1].Bytes()) {
		t.Error("the links differ")
	}
}

func BenchmarkCIDACS(b *testing.B) {
	const rows = 100_000
	first, second := invent.Pair(1, rows, 0.5)
	pathA, pathB := saveRegister(b, first), saveRegister(b, second)
	var linkage *bloomlink.Linkage
	for b.Loop() {
		var err error
		if linkage, err = bloomlink.Link(b.Context(), pathA, pathB,
			bloomlink.Options{Method: bloomlink.CIDACS}); err != nil {
			b.Fatal(err)
		}
	}
	reportMetrics(b, 2*rows, linkF1(linkage, rows/2))
}
