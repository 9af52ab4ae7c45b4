package bloomlink_test

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

const sealedV1 = "testdata/sealed-v1/"

// seal returns the paths of a sealed file and its lookup file. The key is fixed, since accuracy varies
// a little with it.
func seal(t *testing.T, path string, options bloomlink.Options) (sealed, lookup string) {
	t.Helper()
	var records, tokens bytes.Buffer
	if _, err := bloomlink.Encode(t.Context(), path, sealedV1+"project.key", &records, &tokens, options); err != nil {
		t.Fatal(err)
	}
	return save(t, records.Bytes()), save(t, tokens.Bytes())
}

// lookUp returns the cells of each link, once every owner has put its ids in.
func lookUp(t *testing.T, linkage *bloomlink.Linkage, lookups ...string) (links [][]string) {
	t.Helper()
	result := written(t, linkage)
	for _, lookup := range lookups {
		var next bytes.Buffer
		if _, err := bloomlink.Lookup(t.Context(), save(t, result), lookup, &next, bloomlink.Options{}); err != nil {
			t.Fatal(err)
		}
		result = next.Bytes()
	}
	for line := range strings.Lines(string(result)) {
		links = append(links, strings.Split(line, ","))
	}
	return links[1:]
}

func TestSealedLinkIsAccurateAndCalibrated(t *testing.T) {
	const rows = 10_000
	for _, overlap := range []float64{0.1, 0.5, 1} {
		first, second := invent.Pair(1, rows, overlap)
		a, lookupA := seal(t, saveRegister(t, first), bloomlink.Options{})
		b, lookupB := seal(t, saveRegister(t, second), bloomlink.Options{})
		linkage := link(t, a, b, bloomlink.Options{})
		var wrong, expected float64
		f1 := invent.LinkF1(func(yield func(a, b string) bool) {
			for _, cells := range lookUp(t, linkage, lookupA, lookupB) {
				if yield(cells[0], cells[1]); !invent.SamePerson(cells[0], cells[1]) {
					wrong++
				}
			}
		}, int(overlap*rows))
		for pair := range linkage.Pairs() {
			expected += 1 - pair.Probability
		}
		t.Logf("overlap %v: F1 %.4f, %v false links, %.1f expected", overlap, f1, wrong, expected)
		if f1 < 0.97 {
			t.Errorf("overlap %v: F1 is %.4f", overlap, f1)
		}
		if !(wrong <= 2*expected+3*math.Sqrt(expected)+3 && expected <= 2*wrong+10) {
			t.Errorf("overlap %v: %v links are false, but the probabilities expect %.1f", overlap, wrong, expected)
		}
	}
}

func TestSealedLinksDependOnNeitherMemoryNorThreads(t *testing.T) {
	// So many tags are dealt into several piles.
	first, second := invent.Pair(2, 20_000, 0.5)
	a, _ := seal(t, saveRegister(t, first), tiny)
	b, _ := seal(t, saveRegister(t, second), bloomlink.Options{Threads: 1})
	linkage := link(t, a, b, bloomlink.Options{Threads: 2})
	if linkage.Summary.Links < 9500 {
		t.Errorf("only %d links", linkage.Summary.Links)
	}
	for _, options := range []bloomlink.Options{tiny, {Threads: 1}} {
		if !bytes.Equal(written(t, link(t, a, b, options)), written(t, linkage)) {
			t.Errorf("%d bytes and %d threads give other links", options.Memory, options.Threads)
		}
	}
}

func TestSealedFilesOfVersion1StillLink(t *testing.T) {
	want, err := os.ReadFile(sealedV1 + "pairs.csv")
	if err != nil {
		t.Fatal(err)
	}
	fresh, freshLookup := seal(t, "examples/patients.csv", bloomlink.Options{})
	for a, lookupA := range map[string]string{sealedV1 + "a.sealed": sealedV1 + "a.lookup.csv", fresh: freshLookup} {
		links := lookUp(t, link(t, a, sealedV1+"b.sealed", bloomlink.Options{}), lookupA, sealedV1+"b.lookup.csv")
		if len(links) != bytes.Count(want, []byte("\n")) {
			t.Errorf("%s: %d links", a, len(links))
		}
		for _, cells := range links {
			if !bytes.Contains(want, []byte(cells[0]+","+cells[1]+"\n")) {
				t.Errorf("%s: linked %s and %s", a, cells[0], cells[1])
			}
		}
	}
}
