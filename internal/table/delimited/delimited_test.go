package delimited_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
)

func TestSameTableHoweverSaved(t *testing.T) {
	const want = "id~name~town/1~Ana~Rio/2~José~"
	for _, content := range []string{
		"id,name,town\n1,Ana,Rio\n2,José,\n",
		"id,name,town\n1,Ana,Rio\n2,José,",
		"id;name;town\r\n1;Ana;Rio\r\n2;José;\r\n",
		"id\tname\ttown\r1\tAna\tRio\r2\tJosé\t\r",
		"id|name|town\r\r\n1|Ana|Rio\r2|José|\n",
		"\ufeffid,name,town\n1,Ana,Rio\n2,José,\n",
		"sep=;\r\nid;name;town\r\n1;Ana;Rio\r\n2;José;\r\n",
		"\ufeff\"SEP=^\"\nid^name^town\n1^Ana^Rio\n2^José^\n",
		"\n \n,,\nid,name,town\n\n1,Ana,Rio\n,,\n,\n \"\" ,\u00a0,,,\n2,José,\n\n\n",
		"id,name,town,,\n1,Ana,Rio,,\n2,José,,,\n",
		"id,name,town,\n1,Ana,Rio\n2,José,,,,\n",
		"id,name,town\n1,Ana,Rio,\n2,José,,\n",
		" id , name\t,town\n 1 , \"Ana\" ,\" Rio \"\n2,\u00a0José\u00a0, \n",
		"\"id\"\t\"name\"\t\"town\"\n\"1\"\t\"Ana\"\t\"Rio\"\n\"2\"\t\"José\"\t\"\"",
		"Patients\n\nid,name,town\n1,Ana,Rio\n2,José,\n",
		"Patients\nof the clinic\nin 2020\nby name\nid,name,town\n1,Ana,Rio\n2,José,\n",
		"Patients,,\n,,\nid,name,town\n1,Ana,Rio\n2,José,\n",
		";Patients;\nid;name;town\n1;Ana;Rio\n2;José;\n",
		"Patients, 2020\nid,name,town\n1,Ana,Rio\n2,José,\n",
		"Patients, Rio, 2020, final\nid;name;town\n1;Ana;Rio\n2;José;\n",
		"Patients,,\nExported:,2020-01-01,\nid,name,town\n1,Ana,Rio\n2,José,\n",
		"\"Patients,\nall of them\",,\nid,name,town\n1,Ana,Rio\n2,José,\n",
		"Patients, Rio, 2020, final\nid,name,town\n1,Ana,Rio\n2,José,\n",
		"Patients, Rio, 2020\nid,name,town,,\n1,Ana,Rio,,\n2,José,,,\n",
	} {
		if got := tabletest.Show(tabletest.Save(t, content), table.Options{}); got != want {
			t.Errorf("%q gives %q", content, got)
		}
	}
}

func TestCells(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"id\n007\n\n8\n", "id/007/8"},
		{"name\n\"Silva, Ana\"\n", "name/Silva, Ana"},
		{",name\n0,Ana\n1,Bia\n", "column 1~name/0~Ana/1~Bia"},
		{"a,,c\n1,2,3\n", "a~column 2~c/1~2~3"},
		{"a,b,a,a_2,a\n1,2,3,4,5\n", "a~b~a_3~a_2~a_4/1~2~3~4~5"},
		{"column 2,,c\n1,2,3\n", "column 2~column 2_2~c/1~2~3"},
		{"name\nAna  Lima\nRui  Sá\n", "name/Ana  Lima/Rui  Sá"},
		{"<id>,<tables>\n1,2\n", "<id>~<tables>/1~2"},
		{"0,1,2\nx,y,z\n", "0~1~2/x~y~z"},
		{"a,b\n\"x,y\",\"say \"\"hi\"\"\"\n", `a~b/x,y~say "hi"`},
		{"a,b\r\n\"x\r\ny\",\"z\rw\"\r\n", "a~b/x\ny~z\nw"},
		{"\"a\nb\",c\n1,2\n", "a\nb~c/1~2"},
		{"a,b\n5'10\",Ana \"Nina\" Silva\n2,O\"Neil\n", `a~b/5'10"~Ana "Nina" Silva/2~O"Neil`},
		{"a,b\n\"Bob\" Smith,x\n", `a~b/"Bob" Smith~x`},
		{"a;b\n1;x, y, z\n2;x, y, z\n", "a~b/1~x, y, z/2~x, y, z"},
		{"A, B\nC, D\na;b\n1;x, y\n2;x, y\n", "a~b/1~x, y/2~x, y"},
		{"id;surname, given;born\n1;Silva, Ana;1984\n", "id~surname, given~born/1~Silva, Ana~1984"},
		{"a,b\n1,x|y|z\n2,x;y;z\n", "a~b/1~x|y|z/2~x;y;z"},
		{"a,b,c,d\n1,,,\n2,,,\n", "a~b~c~d/1~~~/2~~~"},
		{"a,b\n1,\ufffd\n", "a~b/1~\ufffd"},
	} {
		if got := tabletest.Show(tabletest.Save(t, c.content), table.Options{}); got != c.want {
			t.Errorf("%q gives %q, want %q", c.content, got, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	big := func(s string, size int) string { return strings.Repeat(s, size/len(s)+1) }
	for _, c := range []struct{ content, want string }{
		{"", "a.csv: the file is empty"},
		{"\ufeff\n \r\n", "a.csv: the file is empty"},
		{",,\n,,\n", "a.csv: the file is empty"},
		{";;\n;;\n", "a.csv: the file is empty"},
		{"a,b", "a.csv: line 1: the header has no rows"},
		{"Title\na;b\n;\n\n", "line 2: the header has no rows"},
		{"a1  ANA LIMA  1980 F\na2  RUI SA    1975 M\n", "a.csv: this is fixed-width text"},
		{"Patients\n 9  ANA LIMA   1980\n10  RUI SÁ     1975\n11  EVA        1990\n", "this is fixed-width text"},
		{"a,b\n1,2\n3\n4,5\n", "line 3: the row has 1 cell but the header on line 1 has 2"},
		{"a,b\n1\n2\n3\n", "line 2: the row has 1 cell"},
		{"a,b\n1,2,3\n", "line 2: the row has 3 cells"},
		{"a,b\nx,y,z\nu,v,w\n", "line 2: the row has 3 cells"},
		{"a,b\na1,y,z,w\na2,v,w,x\n", "line 2: the row has 4 cells"},
		{"a,b,c\n1,2\n3,4\n", "line 2: the row has 2 cells"},
		{"a,b,\n1,2,\n3,4,note\n", "line 3: the row has 3 cells"},
		{"a;b\n1,x\n2,y\n", "line 2: the row has 1 cell"},
		{"a,b\n\"1\n\",2\n3\n", "line 4: the row has 1 cell"},
		{"a,b\n1\n\xff,2\n", "line 2: the row has 1 cell"},
		{"a,\"b\n1,2\n", "line 1: a quote opens a cell and is never closed"},
		{"Title\na;b\n1;\"x\n2;y\n", "line 3: a quote opens"},
		{"a,b\n1,\"x\n2,y\n3,\"z\"\n", "line 2: a quote opens"},
		{"a,b\n1,2\n3,4\n" + `5,"Ana \"Nina\" Souza, Jr"`,
			`line 4: the row has 3 cells but the header on line 1 has 2; write a quote inside a cell as ""`},
		{"a,b\n1,2\n" + `3,"5'10\""`,
			`line 3: a quote opens a cell and is never closed; write a quote inside a cell as ""`},
		{"a,b\n1,\"x\n" + big("2,é\n", 2*format.MaxRowBytes), "line 2: a quote opens"},
		{"a,b\n1,2\n3," + big("x", format.MaxCellBytes), "line 3: the cell in column 2 is longer than the limit"},
		{"a,b\n1," + big("é", 3*format.MaxRowBytes), "line 2: the row is longer than the limit"},
		{big("x", format.MaxHeaderBytes), "no header ends within the limit"},
		{big("x,", 2*format.MaxColumns) + "\n1\n", "more than the limit of 16384"},
		{"\x89PNG\r\n\x1a\n\x00", "this is not a table"},
		{"a,b\n1,x\x00y\n", "line 2 has a zero byte"},
	} {
		if got := tabletest.Show(tabletest.Save(t, c.content), table.Options{}); !strings.Contains(got, c.want) {
			t.Errorf("%.40q gives %.200q, want %q", c.content, got, c.want)
		}
	}
}

func TestCellAtTheLimit(t *testing.T) {
	cell := strings.Repeat("x", format.MaxCellBytes)
	got := tabletest.Show(tabletest.Save(t, "a,b\n\""+cell+"\","+cell+"\n1,2"), table.Options{})
	if got != "a~b/"+cell+"~"+cell+"/1~2" {
		t.Errorf("got %.100q", got)
	}
}

func TestLines(t *testing.T) {
	all, err := tabletest.ScanAll(tabletest.Open(t, "sep=,\nTitle\r\n\na,b\n1,2\r\r\"x\r\ny\",3\n,\n4,5"), 1)
	if want := []int{5, 7, 10}; err != nil || !slices.Equal(all.Lines, want) {
		t.Errorf("got %v, %v, want %v", all.Lines, err, want)
	}
}

func BenchmarkRead(b *testing.B) {
	plain := tabletest.People(300_000)
	quoted := `"` + strings.TrimSuffix(strings.NewReplacer(",", `","`, "\n", "\"\r\n\"").Replace(plain), `"`)
	for _, c := range []struct{ name, content string }{{"plain", plain}, {"quoted", quoted}} {
		f := tabletest.Open(b, c.content)
		b.Run("scan/"+c.name, func(b *testing.B) {
			b.SetBytes(f.Size)
			var cells [][]byte
			for b.Loop() {
				f.Scan(b.Context(), 1, func(_ int, block *table.Block) error {
					for i := range block.Len() {
						cells = block.Row(i, cells)
					}
					return nil
				})
			}
		})
		b.Run("survey/"+c.name, func(b *testing.B) {
			b.SetBytes(f.Size)
			for b.Loop() {
				f.Survey(b.Context(), 1, 2000)
			}
		})
	}
}
