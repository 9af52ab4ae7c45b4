package bloomlink_test

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

const sealedV1, sealedV2 = "testdata/sealed-v1/", "testdata/sealed-v2/"

// seal returns the paths of a sealed file and its lookup file.
func seal(t *testing.T, path string, options bloomlink.Options) (sealed, lookup string) {
	t.Helper()
	return sealWith(t, sealedV2+"project.key", path, options)
}

func sealWith(t *testing.T, key, path string, options bloomlink.Options) (sealed, lookup string) {
	t.Helper()
	var records, tokens bytes.Buffer
	if _, err := bloomlink.Encode(t.Context(), path, key, &records, &tokens, options); err != nil {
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
	for _, overlap := range []float64{0.1, 1} {
		first, second := invent.Pair(1, rows, overlap)
		a, lookupA := seal(t, saveRegister(t, first), bloomlink.Options{})
		b, lookupB := seal(t, saveRegister(t, second), bloomlink.Options{})
		tally := invent.NewTally(first.Table(), second.Table())
		for _, cells := range lookUp(t, link(t, a, b, bloomlink.Options{}), lookupA, lookupB) {
			tally.Link(cells[0], cells[1], must(strconv.ParseFloat(cells[2], 64)))
		}
		if t.Logf("overlap %v: %v", overlap, tally); tally.F1() < 0.97 || !tally.Honest() {
			t.Fail()
		}
	}
}

func TestSealedLinksDependOnNeitherMemoryNorThreads(t *testing.T) {
	// The files have different numbers of piles.
	first, second := invent.Pair(2, 8000, 0.5)
	a, lookupA := seal(t, saveRegister(t, first), tiny)
	b, lookupB := seal(t, saveRegister(t, second[:2000]), bloomlink.Options{Threads: 1})
	linkage := link(t, a, b, bloomlink.Options{Threads: 2})
	links := lookUp(t, linkage, lookupA, lookupB)
	if len(links) < 900 || !slices.EqualFunc(links, lookUp(t, linkage, lookupB, lookupA), slices.Equal) {
		t.Errorf("the %d links are too few, or not the same for both owners", len(links))
	}
	for _, options := range []bloomlink.Options{tiny, {Threads: 1}} {
		if !bytes.Equal(written(t, link(t, a, b, options)), written(t, linkage)) {
			t.Errorf("%d bytes and %d threads give other pairs", options.Memory, options.Threads)
		}
	}
	model := bloomlink.Options{Model: train(t, a, b, bloomlink.Options{})}
	want := written(t, link(t, a, b, model))
	for _, shards := range []int{1, 3, 40} {
		if got, _ := inShards(t, a, b, shards, model, bloomlink.Options{}); !bytes.Equal(written(t, got), want) {
			t.Errorf("%d shards give other pairs", shards)
		}
	}
}

func TestGoldenSealedFilesStillLink(t *testing.T) {
	want := must(os.ReadFile(sealedV1 + "pairs.csv"))
	fresh, freshLookup := seal(t, patients, bloomlink.Options{})
	for _, test := range []struct{ a, lookupA, folder string }{
		{sealedV1 + "a.sealed", sealedV1 + "a.lookup.csv", sealedV1},
		{sealedV2 + "a.sealed", sealedV2 + "a.lookup.csv", sealedV2},
		{fresh, freshLookup, sealedV2},
	} {
		for _, model := range []*bloomlink.Model{nil, must(bloomlink.LoadModel(test.folder + "model"))} {
			linkage := link(t, test.a, test.folder+"b.sealed", bloomlink.Options{Model: model})
			links := lookUp(t, linkage, test.lookupA, test.folder+"b.lookup.csv")
			if len(links) != bytes.Count(want, []byte("\n")) {
				t.Errorf("%s: %d links", test.a, len(links))
			}
			for _, cells := range links {
				if !bytes.Contains(want, []byte(cells[0]+","+cells[1]+"\n")) {
					t.Errorf("%s: linked %s and %s", test.a, cells[0], cells[1])
				}
			}
		}
	}
	lines, err := bloomlink.Lookup(t.Context(), sealedV2+"linked.pairs", sealedV2+"a.lookup.csv", io.Discard,
		bloomlink.Options{})
	if lines != bytes.Count(want, []byte("\n")) {
		t.Errorf("the golden pairs give %d links: %v", lines, err)
	}
}

func TestVersionsOfSealedFilesDoNotMix(t *testing.T) {
	ctx, old := t.Context(), bloomlink.Options{Model: must(bloomlink.LoadModel(sealedV1 + "model"))}
	for _, err := range []error{
		failure(bloomlink.Link(ctx, sealedV2+"a.sealed", sealedV1+"b.sealed", bloomlink.Options{})),
		failure(bloomlink.Link(ctx, sealedV2+"a.sealed", sealedV2+"b.sealed", old)),
	} {
		if err == nil || !strings.Contains(err.Error(), "of version 1") {
			t.Errorf("got %v", err)
		}
	}
}

func TestEveryFlippedBitOfALookupFileOrOfPairsIsNoticed(t *testing.T) {
	paths := [2]string{sealedV2 + "linked.pairs", sealedV2 + "a.lookup.csv"}
	for which, stride := range [2]int{97, 3} {
		sound, given := must(os.ReadFile(paths[which])), paths
		for i := 0; i < len(sound); i += stride {
			damaged := slices.Clone(sound)
			damaged[i] ^= 1 << (i % 8)
			given[which] = save(t, damaged)
			_, err := bloomlink.Lookup(t.Context(), given[0], given[1], io.Discard, bloomlink.Options{})
			if err == nil {
				t.Errorf("%s: accepted damage at %d", paths[which], i)
			}
		}
	}
}

func TestThreeOwnersGetTheSamePseudonyms(t *testing.T) {
	first, second := invent.Pair(3, 1500, 0.6)
	var paths, lookups []string
	for _, register := range []invent.Register{first, second[:1000], second[500:]} {
		path, lookup := seal(t, saveRegister(t, register), bloomlink.Options{})
		paths, lookups = append(paths, path), append(lookups, lookup)
	}
	linkage := must(bloomlink.LinkSealed(t.Context(), paths, bloomlink.Options{}))
	var members []invent.Member
	for owner, lookup := range lookups {
		taken := map[string]bool{}
		for _, cells := range lookUp(t, linkage, lookup) {
			if taken[cells[1]] {
				t.Errorf("owner %d has two rows of %s", owner, cells[1])
			}
			taken[cells[1]], members = true, append(members, invent.Member{ID: cells[0], Cluster: cells[1]})
		}
	}
	if tally := invent.TallyClusters(members); len(members) != 3500 || tally.F1() < 0.98 {
		t.Errorf("%d rows: %v", len(members), tally)
	}
}

func TestLinkWarnsIfAnchorsSeldomMeet(t *testing.T) {
	first, second := invent.Pair(4, 1200, 0.5)
	strangers, _ := invent.Pair(5, 1200, 0)
	// Each owner has one field blank in all rows but a few.
	blank := func(table invent.Table, column string) invent.Table {
		kept := 0
		return table.Set(column, func(row invent.Row) string {
			if kept++; kept > 20 {
				return ""
			}
			return row(column)
		})
	}
	numbered := func(r invent.Register) invent.Table { return r.Table().Numbers("cpf", 0).Select("name", "cpf") }
	for want, tables := range map[string][2]invent.Table{
		"":                      {first.Table(), second.Table()},
		"next to no record":     {first.Table(), strangers.Table()},
		"lacks a part of every": {blank(numbered(first), "name"), blank(numbered(second), "cpf")},
	} {
		a, _ := seal(t, save(t, tables[0].CSV()), bloomlink.Options{})
		b, _ := seal(t, save(t, tables[1].CSV()), bloomlink.Options{})
		got := strings.Join(link(t, a, b, bloomlink.Options{}).Summary.Warnings, "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got the warnings %q, want %q", got, want)
		}
	}
}

func TestTwinsLinkAsOftenUnderOneKeyAsAnother(t *testing.T) {
	first, second := invent.Plan{Seed: 6, People: 500, Overlap: 0.5, Twins: 0.3}.Pair()
	sources := [2]string{saveRegister(t, first), saveRegister(t, second)}
	var falseLinks []int
	for range 5 {
		var sealed, lookups [2]string
		key := save(t, bloomlink.GenerateKey())
		for i, source := range sources {
			sealed[i], lookups[i] = sealWith(t, key, source, bloomlink.Options{})
		}
		links := lookUp(t, link(t, sealed[0], sealed[1], bloomlink.Options{}), lookups[:]...)
		right := func(cells []string) bool { return invent.SamePerson(cells[0], cells[1]) }
		falseLinks = append(falseLinks, len(slices.DeleteFunc(links, right)))
	}
	if t.Logf("false links under each key: %v", falseLinks); slices.Max(falseLinks) > slices.Min(falseLinks)+8 {
		t.Fail()
	}
}
