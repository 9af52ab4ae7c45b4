package table

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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
		if got := show(save(t, content), Options{}); got != want {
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
		if got := show(save(t, c.content), Options{}); got != c.want {
			t.Errorf("%q gives %q, want %q", c.content, got, c.want)
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct{ content, encoding, want string }{
		{"a\nJos\xe9\n", "windows-1252", "a/José"},
		{"a\nJos\xe9\n", "Latin1", "a/José"},
		{"a\nJos\x82\n", "cp850", "a/José"},
		{"a\nJosé\n", "utf8", "a/José"},
		{"\ufeffa\nJosé\ufffd\n", "latin1", "a/José\ufffd"},
		{"\xff\xfea\x00\n\x00\xe9\x00", "", "a/é"},
		{"\xfe\xff\x00a\x00\n\x00\xe9", "", "a/é"},
		{"a\x00\n\x00\xe9\x00", "utf-16le", "a/é"},
		{"a\x00\n\x00\xe9\x00", "", "pass --encoding utf-16le"},
		{"\xff\xfea\x00\n\x00\x00\xd8x\x00", "", "line 2: some bytes do not fit"},
		{"a\nb\n\x81\n", "windows-1252", "line 3: some bytes do not fit"},
		{"a\nb\nJos\xe9\n", "", "line 3: the text is not UTF-8; name its encoding, for example --encoding"},
		{"a\n\"b\nJos\xe9\"\n", "utf-8", "line 3: the text is not UTF-8"},
		{"\nm\xe3e\nb\n", "", "line 2: the text is not UTF-8"},
		{"a\nb\n", "klingon", `unknown encoding "klingon"`},
	} {
		if got := show(save(t, c.content), Options{Encoding: c.encoding}); !strings.Contains(got, c.want) {
			t.Errorf("%q as %q gives %q, want %q", c.content, c.encoding, got, c.want)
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
		{sasMark + "\xbd\x92\x08\x00", "this is a SAS data set"},
		{"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!000", "this is a SAS transport file"},
		{"HEADER RECORD*******LIBV8   HEADER RECORD!!!!!!!000", "this is a SAS transport file"},
		{"<stata_dta><header><release>118", "this is a Stata file"},
		{"\x72\x02\x01\x00\x03\x00", "this is a Stata file"},
		{"$FL2@(#) IBM SPSS STATISTICS", "this is an SPSS file"},
		{gzipContent("$FL3@(#) SPSS DATA FILE"), "this is an SPSS file"},
		{big("\xc1", 39) + "ASCII SPSS PORT FILE\n1\n", "this is an SPSS portable file"},
		{"\ufeff\r\n<HTML xmlns:o=\"urn\">\n<td>Ana</td>", "this is a web page"},
		{"<table>\n<tr><td>Ana</td></tr>", "this is a web page"},
		{"<?xml version=\"1.0\"?>\n<Workbook>", "this is XML"},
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
		{"a,b\n1,2\n3,4\n" + `5,"Ana \"Nina\" Souza, Jr"`, `line 4: the row has 3 cells but the header on line 1 has 2; write a quote inside a cell as ""`},
		{"a,b\n1,2\n" + `3,"5'10\""`, `line 3: a quote opens a cell and is never closed; write a quote inside a cell as ""`},
		{"a,b\n1,\"x\n" + big("2,é\n", 2*MaxRowBytes), "line 2: a quote opens"},
		{"a,b\n1,2\n3," + big("x", MaxCellBytes), "line 3: the cell in column 2 is longer than the limit"},
		{"a,b\n1," + big("é", 3*MaxRowBytes), "line 2: the row is longer than the limit"},
		{big("x", MaxHeaderBytes), "no header ends within the limit"},
		{big("x,", 2*MaxColumns) + "\n1\n", "more than the limit of 16384"},
		{"\x89PNG\r\n\x1a\n\x00", "this is not a table"},
	} {
		if got := show(save(t, c.content), Options{}); !strings.Contains(got, c.want) {
			t.Errorf("%.40q gives %.200q, want %q", c.content, got, c.want)
		}
	}
}

func TestBadPaths(t *testing.T) {
	folder := t.TempDir()
	if _, err := Open(filepath.Join(folder, "b.csv"), Options{}); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "b.csv") {
		t.Errorf("a missing file gives %v", err)
	}
	if got := show(folder, Options{}); !strings.Contains(got, "this folder holds no table") {
		t.Errorf("a folder gives %q", got)
	}
}

func TestCellAtTheLimit(t *testing.T) {
	cell := strings.Repeat("x", MaxCellBytes)
	if got := show(save(t, "a,b\n\""+cell+"\","+cell+"\n1,2"), Options{}); got != "a~b/"+cell+"~"+cell+"/1~2" {
		t.Errorf("got %.100q", got)
	}
}

func TestLines(t *testing.T) {
	all, err := scanAll(open(t, "sep=,\nTitle\r\n\na,b\n1,2\r\r\"x\r\ny\",3\n,\n4,5"), 1)
	if want := []int{5, 7, 10}; err != nil || !slices.Equal(all.lines, want) {
		t.Errorf("got %v, %v, want %v", all.lines, err, want)
	}
}

func TestStandardInput(t *testing.T) {
	content, temporary := people(30_000), t.TempDir()
	want := show(save(t, content), Options{})
	t.Setenv("TMPDIR", temporary)
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func(stdin *os.File) { os.Stdin = stdin; r.Close() }(os.Stdin)
	os.Stdin = r
	go func() { w.WriteString(content); w.Close() }()
	if got := show("-", Options{}); got != want {
		t.Errorf("got %.100q", got)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestEarliestErrorWins(t *testing.T) {
	f := open(t, people(5000)+"ragged\n"+people(5000)+"\xff\n")
	for _, c := range []struct {
		failFrom int
		want     string
	}{
		{3000, "refused 3000"},
		{5001, "refused 5001"},
		{5002, "line 5002: the row has 1 cell"},
	} {
		err := f.Scan(t.Context(), 8, func(_ int, b *Block) error {
			for i := range b.Len() {
				if b.Line(i).Number >= c.failFrom {
					return fmt.Errorf("refused %d", b.Line(i).Number)
				}
			}
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, _, err := f.Survey(t.Context(), 8, 20_000); err == nil || !strings.Contains(err.Error(), "line 5002") {
		t.Errorf("Survey gives %v", err)
	}
}

func TestCancel(t *testing.T) {
	f := open(t, people(5000))
	ctx, cancel := context.WithCancel(t.Context())
	if err := f.Scan(ctx, 2, func(int, *Block) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("Scan gives %v", err)
	}
	if _, _, err := f.Survey(ctx, 2, 10); !errors.Is(err, context.Canceled) {
		t.Errorf("Survey gives %v", err)
	}
}

func TestChangedFile(t *testing.T) {
	f := open(t, people(10))
	if err := os.WriteFile(f.Path, []byte(people(20)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := scanAll(f, 1); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("got %v", err)
	}
}

func TestNoAllocationForEachRow(t *testing.T) {
	f, cells := open(t, people(20_000)), make([][]byte, 6)
	allocations := testing.AllocsPerRun(1, func() {
		f.Scan(t.Context(), 1, func(_ int, b *Block) error {
			for i := range b.Len() {
				cells = b.Row(i, cells)
			}
			return nil
		})
	})
	if allocations > 200 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkRead(b *testing.B) {
	plain := people(300_000)
	quoted := `"` + strings.TrimSuffix(strings.NewReplacer(",", `","`, "\n", "\"\r\n\"").Replace(plain), `"`)
	for _, c := range []struct{ name, content string }{{"plain", plain}, {"quoted", quoted}} {
		f := open(b, c.content)
		b.Run("scan/"+c.name, func(b *testing.B) {
			b.SetBytes(f.Size)
			var cells [][]byte
			for b.Loop() {
				f.Scan(b.Context(), 1, func(_ int, block *Block) error {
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

func TestVersionedFoldersAreRefused(t *testing.T) {
	for marks, want := range map[string]string{
		"_delta_log":                       "a Delta table",
		".hoodie":                          "a Hudi table",
		"uf=BA/.hoodie_partition_metadata": "a Hudi table",
		"data metadata":                    "an Iceberg table",
	} {
		folder := filepath.Dir(save(t, "id\n1\n"))
		for mark := range strings.FieldsSeq(marks) {
			if err := os.MkdirAll(filepath.Join(folder, mark), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		if got := show(folder, Options{}); !strings.Contains(got, "this is "+want) {
			t.Errorf("%s gives %q", marks, got)
		}
	}
}

func TestOpenReader(t *testing.T) {
	f, err := OpenReader("upload", strings.NewReader(gzipContent(people(3000))), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	want, _ := scanAll(open(t, people(3000)), 1)
	for range 2 {
		if got, err := scanAll(f, 2); err != nil || f.Path != "upload" || !sameRows(got.rows, want.rows) {
			t.Errorf("%s has %d rows, or other cells: %v", f.Path, len(got.rows), err)
		}
	}
}

func TestFromRows(t *testing.T) {
	f, err := FromRows("rows", []string{"a", " a", ""}, [][]string{{" 1", `"x", y`, "p\nq"}, {"", "", ""}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := scanAll(f, 2)
	if err != nil || !sameRows(append(got.rows, f.Header), [][]string{{"1", `"x", y`, "p\nq"}, {"a", "a_2", "column 3"}}) {
		t.Errorf("got %q under %q: %v", got.rows, f.Header, err)
	}
	for want, rows := range map[string][][]string{
		"rows: row 2 has 1 cell but the header has 2": {{"1", "2"}, {"3"}},
		"rows: the header has no rows":                nil,
	} {
		if _, err := FromRows("rows", []string{"a", "b"}, rows, Options{}); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
