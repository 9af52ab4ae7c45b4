package schema

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func load(t *testing.T, content string) (*Config, error) {
	path := filepath.Join(t.TempDir(), "job.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadConfig(path)
}

// roundTrip checks that a schema, printed and used as the config, gives itself.
func roundTrip(t *testing.T, samples []Sample, want *Schema) {
	t.Helper()
	printed := want.TOML()
	config, err := load(t, string(printed))
	if err != nil {
		t.Fatalf("%v in\n%s", err, printed)
	}
	got, err := Infer(samples, config)
	if err != nil {
		t.Fatalf("%v with\n%s", err, printed)
	}
	for i, layout := range got.Files {
		for j := range layout.Columns {
			layout.Columns[j].Reason = want.Files[i].Columns[j].Reason
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("printed\n%s\nbut read back\n%s", printed, got.TOML())
	}
}

func configured(t *testing.T, content string, samples ...Sample) (*Schema, error) {
	config, err := load(t, content)
	if err != nil {
		return nil, err
	}
	return Infer(samples, config)
}

func TestConfigOverridesWhatItNames(t *testing.T) {
	a := sample("ID,Nome,x,dob,town,sex", "1,Ana Lima,Rita Lima,03/04/1984,Recife,0")
	for _, test := range [][2]string{
		{``, "id name text:x birth_date/dmy text:city sex/0"},
		{`a.x = "mother_name"`, "id name name:mother birth_date/dmy text:city sex/0"},
		{`a.X = { role = "name", field = "father" }`, "id name name:father birth_date/dmy text:city sex/0"},
		{`a."#3" = "id"`, "- name id birth_date/dmy text:city sex/0"},
		{`a.dob = { date_order = "MDY" }`, "id name text:x birth_date/mdy text:city sex/0"},
		{`a.nome = { surname_first = true }`, "id name/turned text:x birth_date/dmy text:city sex/0"},
		{`a.town = { field = "home" }`, "id name text:x birth_date/dmy text:home sex/0"},
		{`a.sex = { female = 1 }`, "id name text:x birth_date/dmy text:city sex/1"},
		{"missing = ['rita lima']\nnicknames = [['ANA', 'NITA']]", "id name - birth_date/dmy text:city sex/0"},
		{"\uFEFF[a]\r\ntown = 'ignore'", "id name text:x birth_date/dmy - sex/0"},
	} {
		s, err := configured(t, test[0], a)
		if err != nil || describe(s) != test[1] {
			t.Fatalf("%s: got %s, %v; want %s", test[0], describe(s), err, test[1])
		}
		roundTrip(t, []Sample{a}, s)
	}
}

func TestConfigErrors(t *testing.T) {
	a := sample("id,name,dob,x,x", "1,Ana Lima,1984-03-04,p,q")
	for _, test := range [][2]string{
		{"\nmising = []", `job.toml:2: unknown key "mising"; use fields, missing, nicknames`},
		{"[a]\nname = ", `job.toml:2: `},
		{"[a]\n\nname = { rol = 'name' }", `job.toml:3: column "name" in [a]: unknown key "rol"; use role, field`},
		{"[a.name]\nrole = 'nome'",
			`job.toml:1: column "name" in [a]: unknown role "nome"; use ignore, id, person_id, name`},
		{"[a]\ndob = { date_order = 'dym' }", `unknown date_order "dym"; use dmy, mdy or ymd`},
		{"[a]\nnmae = 'name'", `job.toml:2: column "nmae" in [a]: people.csv has no such column; it has id, name`},
		{"[a]\nx = 'text'", `name one by its position, as in "#4"`},
		{"[a]\nid = 'id'\nname = 'id'", `"id" has the role id too`},
		{"[a]\nname = 'name'\nNAME = 'text'", `named twice`},
		{"[a]\nname = { field = 'aunt' }", `use name, mother or father`},
		{"[a]\ndob = { role = 'text', field = 'name' }", `field "name" cannot take both`},
	} {
		if _, err := configured(t, test[0], a); err == nil || !strings.Contains(err.Error(), test[1]) {
			t.Errorf("%q: got %v, want %s", test[0], err, test[1])
		}
	}
}

func TestAnySchemaSurvivesPrinting(t *testing.T) {
	headers := strings.Split("id,name,Name,name1,name2,first,last,mother,dob,by,bm,age,date,sex,"+
		"city,zip,street,unit,ssn,phone,V1,V2,,#1,a\"b,ç\td", ",")
	cells := strings.Split("|Ana|Silva|Ana Silva|Silva, Ana|1984-03-04|03/04/1984|25/04/1984|"+
		"1984|0|1|2|F|3550308|1 High St|a@b.c|123456789", "|")
	rapid.Check(t, func(r *rapid.T) {
		samples := make([]Sample, rapid.IntRange(1, 2).Draw(r, "files"))
		for i := range samples {
			header := rapid.SliceOfN(rapid.SampledFrom(headers), 0, 8).Draw(r, "header")
			row := rapid.SliceOfN(rapid.SampledFrom(cells), len(header), len(header))
			rows := rapid.SliceOfN(row, 0, 3).Draw(r, "rows")
			copies := rapid.SampledFrom([]int{1, 60}).Draw(r, "copies")
			samples[i] = Sample{Header: header, Rows: slices.Repeat(rows, copies)}
		}
		if s, err := Infer(samples, nil); err == nil {
			roundTrip(t, samples, s)
		}
	})
}
