package bloomlink_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

func openIndex(t testing.TB, dir string) *bloomlink.Index {
	ix := must(bloomlink.OpenIndex(dir))
	t.Cleanup(func() { ix.Close() })
	return ix
}

func queryOf(register invent.Register, row int) map[string]string {
	query, cells := map[string]string{}, cellsOf(register, row)
	for i, column := range strings.Split(strings.TrimSpace(invent.Header), ",") {
		query[column] = cells[i]
	}
	return query
}

func finds(ix *bloomlink.Index, query map[string]string, id string) bool {
	return slices.ContainsFunc(must(ix.Search(query, bloomlink.SearchOptions{})), func(m bloomlink.Match) bool {
		return m.ID == id
	})
}

func TestSearchFindsThePersonAndNobodyElse(t *testing.T) {
	a, b := invent.Pair(1, 4000, 0.5)
	ix := openIndex(t, buildIndex(t, smallSegments, a))
	trained := must(bloomlink.Train(t.Context(), []string{saveRegister(t, a), saveRegister(t, b)}, bloomlink.Options{}))
	for _, options := range []bloomlink.SearchOptions{{}, {Limit: 1}, {Model: trained}} {
		f1 := invent.LinkF1(func(yield func(a, b string) bool) {
			for row := range b {
				query := queryOf(b, row)
				if matches := must(ix.Search(query, options)); len(matches) > 0 && matches[0].Probability >= 0.5 {
					yield(matches[0].ID, query["id"])
				}
			}
		}, 2000)
		if f1 < 0.97 {
			t.Errorf("limit %d, model %t: F1 is %.4f", options.Limit, options.Model != nil, f1)
		}
	}
	for row := range a {
		query := queryOf(a, row)
		best := must(ix.Search(query, bloomlink.SearchOptions{Limit: 1}))[0]
		sum := 0.0
		for _, c := range best.Contributions {
			sum += c.Bits
		}
		if !slices.Equal(best.Cells, cellsOf(a, row)) || math.Abs(sum-best.Weight) > 1e-6 {
			t.Fatalf("%v gives %v", query, best)
		}
	}
}

func TestSearchWithLittleToGoOn(t *testing.T) {
	a, _ := invent.Pair(1, 20_000, 0.5)
	dir := filepath.Join(t.TempDir(), "index")
	must(bloomlink.BuildIndex(t.Context(), save(t, a.AppendCSV([]byte(invent.Header+"p,Quirino Xavantes "+
		"Zumbini,1931-02-17,M,Yolanda Xavantes,Ururu\n"))), dir, bloomlink.Options{}))
	ix := openIndex(t, dir)
	for _, query := range []map[string]string{
		{"name": "Quirino Xavantes Zumbini"},
		{"NAME": "quirino zumbini"},
		{"name": "Quirrino Zumbini"},
		{"name": "Quirilo Zumbini"},
		{"name": "Quirino Zumbidi"},
		{"name": "Guirino Zumbini"},
		{"name": "Zumbini Quirino"},
		{"name": "Quirino"},
		{"name": "Zumbini"},
		{"name": "Q Zumbini", "birth_date": "17/02/1931"},
		{"name": "Quirino", "birth_date": "02/17/1931"},
		{"name": "Quirino Zumbini", "mother": "Iolanda Xavantes", "birth_date": "unknown"},
	} {
		if !finds(ix, query, "p") {
			t.Errorf("%v finds %v", query, must(ix.Search(query, bloomlink.SearchOptions{})))
		}
	}
	for row := range 300 {
		query := queryOf(a, row)
		if short := map[string]string{"name": query["name"],
			"birth_date": query["birth_date"]}; query["birth_date"] != "" && !finds(ix, short, query["id"]) {
			t.Errorf("%v is not found", short)
		}
	}
}

func TestConcurrentSearchesAgree(t *testing.T) {
	a, b := invent.Pair(1, 2000, 0.5)
	ix := openIndex(t, buildIndex(t, smallSegments, a))
	var results [4][]bloomlink.Match
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			for row := range 200 {
				results[i] = append(results[i], must(ix.Search(queryOf(b, row), bloomlink.SearchOptions{}))...)
			}
		})
	}
	group.Wait()
	for _, result := range results[1:] {
		if !reflect.DeepEqual(result, results[0]) {
			t.Error("the results differ")
		}
	}
	ix.Close()
	if _, err := ix.Search(queryOf(b, 0), bloomlink.SearchOptions{}); err == nil {
		t.Error("a closed index answers")
	}
}

// The golden indexes hold the first register of invent.Pair(1, 300, 0.5), and in the second version a row of it
// is replaced and another erased. They stand for the indexes that users have built, so they are never written
// anew. A change to cleaning, sketches or keys that fails this test needs a new version of the format.
func TestGoldenIndexFindsItsRows(t *testing.T) {
	for _, golden := range []string{"testdata/index-v1", "testdata/index-v2"} {
		ix := openIndex(t, golden)
		for line := range strings.Lines(must(storedText(golden))) {
			cells, query := strings.Split(strings.TrimSpace(line), ","), map[string]string{}
			for i, column := range ix.Columns() {
				query[column] = cells[i]
			}
			if !finds(ix, query, cells[0]) || !finds(ix, map[string]string{"name": cells[1]}, cells[0]) {
				t.Errorf("%s: %s is not found", golden, line)
			}
		}
	}
}

// This index too was built by the first release, which cleaned most of its rows otherwise.
func TestGoldenIndexFindsRowsThatAreNowCleanedOtherwise(t *testing.T) {
	ix := openIndex(t, "testdata/index-v1-cleaned-otherwise")
	for id, query := range map[string]map[string]string{
		"p1": {"mother": "Odete Valadares Quintela"},
		"p2": {"name": "Irineu Bastos Tavares"},
		"p3": {"name": "Kamla W/O Ramesh"},
		"p4": {"name": "حسين قاسم خليل"},
		"p5": {"name": "Jurema Bastos Falcao"},
	} {
		if !finds(ix, query, id) {
			t.Errorf("%s is not found", id)
		}
	}
	weight := func(name string) float64 {
		return must(ix.Search(map[string]string{"name": name}, bloomlink.SearchOptions{}))[0].Weight
	}
	if weight("Kamla W/O Ramesh") <= weight("Kamla") {
		t.Error("the husband counts for nothing")
	}
}

func ExampleIndex_Search() {
	dir, err := os.MkdirTemp("", "patients")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if _, err := bloomlink.BuildIndex(context.Background(), "examples/patients.csv", dir,
		bloomlink.Options{}); err != nil {
		log.Fatal(err)
	}
	index, err := bloomlink.OpenIndex(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer index.Close()
	matches, err := index.Search(map[string]string{"name": "Elena Tavares", "birth_date": "1984-03-07"},
		bloomlink.SearchOptions{Limit: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matches[0].ID, matches[0].Cells[1])
	// Output: P01 Helena Marques Tavares
}

func TestSearchLeavesOutWhatItsModelDid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	withEvents := func(register invent.Register) string {
		text := strings.TrimSpace(invent.Header) + ",ward,unit,shift,payer,team,desk\n"
		for line := range strings.Lines(string(register.AppendCSV(nil))) {
			text += strings.TrimSpace(line)
			for range 6 {
				text += fmt.Sprint(",", 1+random.IntN(9))
			}
			text += "\n"
		}
		return save(t, []byte(text))
	}
	x, y := invent.Pair(1, 600, 0.5)
	a, b, dir := withEvents(x), withEvents(y), filepath.Join(t.TempDir(), "index")
	must(bloomlink.BuildIndex(t.Context(), a, dir, bloomlink.Options{}))
	ix, options := openIndex(t, dir), bloomlink.SearchOptions{Limit: 1, Model: train(t, a, b, bloomlink.Options{})}
	query := queryOf(x, 0)
	want := must(ix.Search(query, options))
	query["ward"], query["shift"] = "1", "2"
	if got := must(ix.Search(query, options)); len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
