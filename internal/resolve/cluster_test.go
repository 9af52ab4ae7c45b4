package resolve_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/trial"
)

// cluster deduplicates some rows among ordinary ones, and returns the members that they became.
func cluster(t *testing.T, rows ...string) []bloomlink.Member {
	table := invent.Duplicated(1, 30).Table()
	ordinary := len(table.Rows)
	for i, row := range rows {
		table.Rows = append(table.Rows, append([]string{invent.ID("a", 9000+i, 0)}, strings.Split(row, ",")...))
	}
	clusters, err := bloomlink.Dedupe(t.Context(), "a", trial.Files{table}.Options(bloomlink.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(clusters.Members())[ordinary:]
}

const (
	odete     = "ODETE VALADARES QUINTELA,1961-04-17,F,ZULMIRA PAIVA VALADARES,ARARIPE"
	namesake  = "ODETE VALADARES QUINTELA,1994-11-02,F,CREUSA NOBREGA TELES,ITAPOROCA"
	nameAlone = "ODETE VALADARES QUINTELA,,F,,"
)

func TestSparseRowJoinsItsOnePersonAndNeverTwo(t *testing.T) {
	if m := cluster(t, odete, nameAlone); m[0].Cluster != m[1].Cluster {
		t.Errorf("with one person to fit: %v", m)
	}
	m := cluster(t, odete, namesake, nameAlone)
	if m[0].Cluster == m[1].Cluster || m[2].Cluster != m[2].ID || math.Abs(m[2].Probability-0.5) > 0.01 {
		t.Errorf("with two people to fit: %v", m)
	}
}

// Three people have two spellings each. Whichever of those rows a file holds, there is one right partition.
func TestClustersOfEverySmallSetOfRows(t *testing.T) {
	people := []string{odete, namesake, "JUREMA VALADARES QUINTELA,1963-08-25,F,ZULMIRA PAIVA VALADARES,ARARIPE"}
	spell := []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("QUINTELA", "QUINTELLA")}
	for subset := 1; subset < 1<<6; subset++ {
		var rows []string
		var truth []int
		for _, bit := range rand.New(rand.NewPCG(uint64(subset), 1)).Perm(6) {
			if subset>>bit&1 == 1 {
				rows, truth = append(rows, spell[bit%2].Replace(people[bit/2])), append(truth, bit/2)
			}
		}
		members := cluster(t, rows...)
		for i, x := range members {
			for j, y := range members[:i] {
				if (x.Cluster == y.Cluster) != (truth[i] == truth[j]) {
					t.Errorf("%q became %v", rows, members)
				}
			}
		}
	}
}
