package bloomlink_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

func rowsOf(content []byte) bloomlink.Source {
	rows := must(csv.NewReader(bytes.NewReader(content)).ReadAll())
	return bloomlink.FromRows(rows[0], rows[1:])
}

func TestSourcesLinkAsTheirFilesDo(t *testing.T) {
	first, second := invent.Pair(2, 3000, 0.5)
	a, b := first.AppendCSV([]byte(invent.Header)), second.AppendCSV([]byte(invent.Header))
	pathA, pathB := save(t, a), save(t, b)
	want := written(t, link(t, pathA, pathB, bloomlink.Options{}))
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	must(w.Write(b))
	w.Close()
	options := bloomlink.Options{Sources: map[string]bloomlink.Source{"a": rowsOf(a),
		"b": bloomlink.FromReader(&zipped)}}
	for _, other := range []string{"b", pathB} {
		if !bytes.Equal(written(t, link(t, "a", other, options)), want) {
			t.Errorf("rows in memory and %s give other links", other)
		}
	}
	if !bytes.Equal(written(t, dedupe(t, "a", options)), written(t, dedupe(t, pathA, bloomlink.Options{}))) {
		t.Error("rows in memory give other clusters")
	}
	if _, err := bloomlink.Link(t.Context(), "a", "b", options); !errors.Is(err, bloomlink.ErrOption) {
		t.Errorf("a reader that was used up gives %v", err)
	}

	dir := filepath.Join(t.TempDir(), "index")
	must(bloomlink.BuildIndex(t.Context(), "a", dir, options))
	if !bytes.Equal(written(t, link(t, dir, pathB, bloomlink.Options{})), want) {
		t.Error("an index of rows in memory gives other links")
	}
	part := filepath.Join(t.TempDir(), "part")
	options.Model = must(bloomlink.Train(t.Context(), []string{"a", pathB}, options))
	must(bloomlink.LinkShard(t.Context(), "a", pathB, bloomlink.Shard{Index: 1, Of: 1}, part, options))
	if !bytes.Equal(written(t, must(bloomlink.Merge(t.Context(), []string{part}, bloomlink.Options{}))), want) {
		t.Error("a shard of rows in memory gives other links")
	}
}

func TestRowsKeepCommasQuotesAndLineBreaks(t *testing.T) {
	const note = "one, \"two\"\nthree"
	people := bloomlink.FromRows([]string{"name", "note"}, [][]string{{"Ana Lima", note}, {"Rui Costa", ""}})
	options := bloomlink.Options{Sources: map[string]bloomlink.Source{"people": people}, Keep: []string{"note"}}
	members := slices.Collect(dedupe(t, "people", options).Members())
	if len(members) != 2 || members[0].Kept[0] != note || members[1].ID != "2" {
		t.Errorf("got %+v", members)
	}
}

func TestBadRowsAreErrors(t *testing.T) {
	header, ana := []string{"id", "name"}, []string{"1", "Ana Lima"}
	for want, people := range map[string]bloomlink.Source{
		"people: the header has 0 columns":    bloomlink.FromRows(nil, [][]string{ana}),
		"people: column 2 has no name":        bloomlink.FromRows([]string{"id", "id"}, [][]string{ana}),
		"people: the header has no rows":      bloomlink.FromRows(header, nil),
		"people: line 3: the row has 1 cells": bloomlink.FromRows(header, [][]string{ana, {"2"}}),
		"people: line 2: cell 2 is not UTF-8": bloomlink.FromRows(header, [][]string{{"1", "Jos\xe9 Lima"}}),
		"people: line 3":                      bloomlink.FromRows(header, [][]string{ana, {"1", "Rui Costa"}}),
		"limit": bloomlink.FromRows(header,
			[][]string{{"1", strings.Repeat("a", 2<<20)}}),
		"people: " + io.ErrClosedPipe.Error(): bloomlink.FromReader(iotest.ErrReader(io.ErrClosedPipe)),
	} {
		options := bloomlink.Options{Sources: map[string]bloomlink.Source{"people": people}}
		if _, err := bloomlink.Dedupe(t.Context(), "people", options); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestInlineConfigMeansWhatItsFileDoes(t *testing.T) {
	a := save(t, []byte("id,who,x,dob,sex\na1,LIMA Ana,Rita Lima,03/04/1984,1\na2,COSTA Rui,Eva Costa,05/06/1950,2\n"))
	b := save(t,
		[]byte("id,name,mother,dob,sex\nb1,Nita Lima,Rita Lima,1984-03-04,F\nb2,Rui Costa,nobody,1950-05-06,M\n"))
	file := bloomlink.Options{Config: save(t, []byte(`
fields = ["name", "mother", "birth_date", "sex"]
missing = ["nobody"]
nicknames = [["ANA", "NITA"]]
a.who = { role = "name", field = "name", surname_first = true }
a.x = "mother_name"
a.dob = { date_order = "mdy" }
a.sex = { female = 1 }
b."#1" = "ignore"
cidacs.name = 3
`))}
	inline := bloomlink.Options{InlineConfig: &bloomlink.Config{
		Fields:    []string{"name", "mother", "birth_date", "sex"},
		Missing:   []string{"nobody"},
		Nicknames: [][]string{{"ANA", "NITA"}},
		Columns: []map[string]bloomlink.ColumnConfig{{
			"who": {Role: "name", Field: "name", SurnameFirst: new(true)},
			"x":   {Role: "mother_name"},
			"dob": {DateOrder: "mdy"},
			"sex": {Female: "1"},
		}, {"#1": {Role: "ignore"}}},
		CIDACSWeights: map[string]float64{"name": 3},
	}}
	paths := []string{a, b}
	got, want := must(bloomlink.Inspect(t.Context(), paths, inline)), must(bloomlink.Inspect(t.Context(), paths, file))
	if !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	inline.Method = bloomlink.CIDACS
	if basis := link(t, a, b, inline).Summary.Model; !strings.Contains(basis, "name 3") {
		t.Errorf("the weights are %s", basis)
	}
	inline.InlineConfig.Columns[1]["sex"] = bloomlink.ColumnConfig{Role: "gender"}
	_, err := bloomlink.Inspect(t.Context(), paths, inline)
	if err == nil || !strings.Contains(err.Error(), `column "sex" in [b]: unknown role`) {
		t.Errorf("an unknown role gives %v", err)
	}
}
