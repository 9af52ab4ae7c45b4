package invent

import (
	"maps"
	"slices"
	"testing"
)

func TestSeedDecidesTheRows(t *testing.T) {
	if !slices.Equal(Duplicated(1, 500), Duplicated(1, 500)) || slices.Equal(Duplicated(1, 500), Duplicated(2, 500)) {
		t.Error("the rows do not follow from the seed")
	}
}

func TestScores(t *testing.T) {
	type ids = map[string]string
	for i, test := range [][2]float64{
		{LinkF1(maps.All(ids{"a1-0": "b1-0", "a2-0": "b3-0"}), 2), 0.5},
		{LinkF1(maps.All(ids{}), 0), 1},
		{ClusterF1(maps.All(ids{"a1-0": "x", "a1-1": "x", "a2-0": "y"})), 1},
		{ClusterF1(maps.All(ids{"a1-0": "x", "a1-1": "x", "a2-0": "x"})), 0.5},
	} {
		if test[0] != test[1] {
			t.Errorf("case %d scores %v, want %v", i, test[0], test[1])
		}
	}
}
