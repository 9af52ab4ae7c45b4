package invent

import (
	"iter"
	"strings"
)

// LinkF1 scores pairs of ids, given how many people the two registers share.
func LinkF1(links iter.Seq2[string, string], shared int) float64 {
	right, made := 0, 0
	for a, b := range links {
		if made++; SamePerson(a, b) {
			right++
		}
	}
	return f1(right, made, shared)
}

// ClusterF1 scores every row's id and cluster, by pairs of rows.
func ClusterF1(members iter.Seq2[string, string]) float64 {
	right, made, wanted := 0, 0, 0
	inCluster, ofPerson, both := map[string]int{}, map[string]int{}, map[[2]string]int{}
	for id, cluster := range members {
		who := personOf(id)
		key := [2]string{who, cluster}
		right, made, wanted = right+both[key], made+inCluster[cluster], wanted+ofPerson[who]
		both[key]++
		inCluster[cluster]++
		ofPerson[who]++
	}
	return f1(right, made, wanted)
}

// SamePerson reports whether two ids are rows of one person.
func SamePerson(a, b string) bool { return personOf(a) == personOf(b) }

func personOf(id string) string {
	who, _, _ := strings.Cut(strings.TrimLeft(id, "ab"), "-")
	return who
}

func f1(right, made, wanted int) float64 {
	if made+wanted == 0 {
		return 1
	}
	return 2 * float64(right) / float64(made+wanted)
}
