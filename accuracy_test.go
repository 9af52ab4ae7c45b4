package bloomlink_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

func TestLinkIsAccurateAndCalibrated(t *testing.T) {
	const rows = 10_000
	for _, overlap := range []float64{0.1, 0.5, 1} {
		a, b := invent.Pair(1, rows, overlap)
		linkage := link(t, saveRegister(t, a), saveRegister(t, b), bloomlink.Options{Threads: 4})
		if f1 := linkF1(linkage, int(overlap*rows)); f1 < 0.98 {
			t.Errorf("overlap %v: F1 is %.4f", overlap, f1)
		}
		var wrong, expected float64
		for pair := range linkage.Pairs() {
			if expected += 1 - pair.Probability; !invent.SamePerson(pair.A.ID, pair.B.ID) {
				wrong++
			}
		}
		if !(math.Abs(wrong-expected) <= 3+4*math.Sqrt(expected)) {
			t.Errorf("overlap %v: %v links are false, but the probabilities expect %.1f", overlap, wrong, expected)
		}
	}
}

func TestDedupeIsAccurate(t *testing.T) {
	if f1 := clusterF1(dedupe(t, saveRegister(t, invent.Duplicated(1, 10_000)),
		bloomlink.Options{Threads: 4})); f1 < 0.98 {
		t.Errorf("F1 is %.4f", f1)
	}
}

func TestPersonWithManySpellingsIsOneCluster(t *testing.T) {
	file := invent.Duplicated(1, 3000).AppendCSV([]byte(invent.Header))
	for row := range 40 {
		name := []byte("Helena Marques Tavares")
		name[[]int{2, 4, 17, 19}[row%4]] = "bcdfgkmpst"[row/4]
		file = fmt.Appendf(file, "h%d,%s,1984-03-07,F,,\n", row, name)
	}
	clusters := map[string]bool{}
	for member := range dedupe(t, save(t, file), bloomlink.Options{}).Members() {
		if member.ID[0] == 'h' {
			clusters[member.Cluster] = true
		}
	}
	if len(clusters) != 1 {
		t.Errorf("she is %d people", len(clusters))
	}
}

func TestCodedFilesWithoutOverlapMakeAlmostNoLinks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	coded := func() string {
		file := []byte("id,sex,birth_year,region,trade,schooling,marital_status\n")
		for row := range 5000 {
			file = fmt.Appendf(file, "r%d,%c,%d,%d,%d,%d,%d\n", row, "FM"[random.IntN(2)], 1940+random.IntN(60),
				1+random.IntN(20), 1+random.IntN(30), 1+random.IntN(8), 1+random.IntN(5))
		}
		return save(t, file)
	}
	if links := link(t, coded(), coded(), bloomlink.Options{}).Summary.Links; links > 5 {
		t.Errorf("made %d links between strangers", links)
	}
}

func TestRowOrderDoesNotChangeLinks(t *testing.T) {
	a, b := invent.Pair(2, 3000, 0.5)
	links := func() map[[2]string]bool {
		found := map[[2]string]bool{}
		for pair := range link(t, saveRegister(t, a), saveRegister(t, b), bloomlink.Options{}).Pairs() {
			found[[2]string{pair.A.ID, pair.B.ID}] = true
		}
		return found
	}
	before := links()
	slices.Reverse(a)
	slices.Reverse(b)
	if after := links(); !maps.Equal(before, after) {
		t.Errorf("the %d links became %d others", len(before), len(after))
	}
}

func TestRowOrderDoesNotChangeClusters(t *testing.T) {
	register := invent.Duplicated(2, 3000)
	clusters := func() map[string]string {
		found := map[string]string{}
		for member := range dedupe(t, saveRegister(t, register), bloomlink.Options{}).Members() {
			found[member.ID] = member.Cluster
		}
		return found
	}
	before := clusters()
	slices.Reverse(register)
	if !maps.Equal(before, clusters()) {
		t.Error("the clusters changed")
	}
}

// A file with many twins of one sex, and few errors, must not teach training that given names may differ.
func TestTwinsOfOneSexAreNotLearnedAsMatches(t *testing.T) {
	const same, twins = 2000, 150
	people, _ := invent.Pair(9, same+twins, 0.5)
	lines := strings.Split(strings.TrimSpace(string(people.AppendCSV(nil))), "\n")
	a, b := []byte(invent.Header), []byte(invent.Header)
	for i, line := range lines {
		id, rest, _ := strings.Cut(line, ",")
		if a, b = fmt.Appendf(a, "%s\n", line), append(b, id...); i < same {
			b = fmt.Appendf(b, ",%s\n", rest)
		} else {
			_, rest, _ = strings.Cut(rest, " ")
			b = fmt.Appendf(b, "-twin,%s %s\n", [...]string{"WOJTYX", "KYZWUQ", "XUWJYK"}[i%3], rest)
		}
	}
	linked := 0
	for pair := range link(t, save(t, a), save(t, b), bloomlink.Options{}).Pairs() {
		if linked++; strings.HasSuffix(pair.B.ID, "-twin") {
			t.Errorf("%s is linked to %s at %.2f", pair.A.ID, pair.B.ID, pair.Probability)
		}
	}
	if linked < same*99/100 {
		t.Errorf("%d of %d people are linked", linked, same)
	}
}
