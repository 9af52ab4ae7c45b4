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
	var all []Member
	for id, cluster := range members {
		all = append(all, Member{ID: id, Cluster: cluster})
	}
	return TallyClusters(all).F1()
}

// SamePerson reports whether two ids are rows of one person.
func SamePerson(a, b string) bool { return PersonOf(a) == PersonOf(b) }

// PersonOf returns what the ids of one person's rows have in common.
func PersonOf(id string) string {
	who, _, _ := strings.Cut(strings.TrimLeft(id, "ab"), "-")
	return who
}

func f1(right, made, wanted int) float64 {
	if made+wanted == 0 {
		return 1
	}
	return 2 * float64(right) / float64(made+wanted)
}
