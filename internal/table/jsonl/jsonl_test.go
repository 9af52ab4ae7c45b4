package jsonl_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/jsonl"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
	"pgregory.net/rapid"
)

func TestJSONLinesHoweverSaved(t *testing.T) {
	const plain = `{"id":1,"name":"Ana"}` + "\n" + `{"id":2,"name":"José"}`
	for _, c := range []struct{ content, encoding string }{
		{plain, ""},
		{tabletest.Gzip(plain), ""},
		{"\ufeff\r\n" + strings.ReplaceAll(plain, "\n", "\r\n \r\n{}\r\n") + "\r\n", ""},
		{strings.ReplaceAll(plain, "é", "\xe9"), "windows-1252"},
		{"{}\n" + ` { "id" : "1" , " name " : " Ana " } ` + "\n" + `{"n\u0061me":"Jos\u00e9","id":2}` + "\n" +
			`{"id":null}`, ""},
	} {
		got := tabletest.ShowContent(t, c.content, table.Options{Encoding: c.encoding})
		if got != "id~name/1~Ana/2~José" {
			t.Errorf("%q gives %q", c.content, got)
		}
	}
}

func TestJSONLinesCells(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{`{"a":12345678901234567891,"b":-1.50,"c":true,"d":null,"e":NaN}`,
			"a~b~c~d~e/12345678901234567891~-1.5~true~~"},
		{`{"a":7.0,"b":1.0E7,"c":1.2e19,"d":2.5e-7,"e":-100,"f":"7.0","g":100.0}`,
			"a~b~c~d~e~f~g/7~10000000~1.2e19~2.5e-7~-100~7.0~100"},
		{`{"a":"x\"\\\/,\ny\ud83d\ude00"}`, "a/x\"\\/,\ny😀"},
		{"{\"b\":1}\n{\"c\":2,\"a\":3}\n{\"a\":4,\"b\":5}", "b~c~a/1~~/~2~3/5~~4"},
		{`{"id":1,"mother":{"name":"Eva","born":{"year":1950}},"no":{}}`, "id~mother.name~mother.born.year/1~Eva~1950"},
		{"{\"a\":{\"b\":1}}\n{\"a\":2,\"a.b\":3}", "a.b~a/1~/3~2"},
		{`{"a":["Ana", null, "Maria", 2],"b":[],"c":[{"d": 1}, []]}`, `a~b~c.d~c/Ana; Maria; 2~~1~`},
		{`{"n":[{"g":["A","B"],"f":"C"},{"f":"D"},{"g":["E"],"f":"F"}]}`, `n.g~n.f/A B; ; E~C; D; F`},
		{`{"":1}`, "column 1/1"},

		{"{id},{name}\n1,Ana", "{id}~{name}/1~Ana"},
		{"{\"id\"},name\n1,Ana", "{\"id\"}~name/1~Ana"},
		{"{},name\n1,Ana", "{}~name/1~Ana"},
		{"[id],[name]\n1,Ana", "[id]~[name]/1~Ana"},
		{"[],name\n1,Ana", "[]~name/1~Ana"},
	} {
		if got := tabletest.ShowContent(t, c.content, table.Options{}); got != c.want {
			t.Errorf("%q gives %q", c.content, got)
		}
	}
}

// linesOfKeys gives each line a key of its own.
func linesOfKeys(n int, prefix string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "{\"%s%d\":1}\n", prefix, i)
	}
	return text.String()
}

func TestJSONLinesFaults(t *testing.T) {
	const first, array = "{\"a\":1}\n\n",
		"this is a JSON array, not JSON Lines; write one object on each line, for example with jq -c '.[]'"
	on3 := func(err error) string { return "line 3: " + err.Error() }
	for _, c := range []struct{ content, want string }{
		{`[{"a":1},{"a":2}]`, array},
		{"[\n  {\n    \"a\": 1\n  }\n]", array},
		{`["id","name"]`, array},
		{"[]", array},
		{"{\n  \"a\": 1\n}", "line 1: " + jsonl.ErrOpenObject.Error()},
		{"{}", "no object has a key with a value; check"},
		{first + `{"a":[1,`, on3(jsonl.ErrOpenObject)},
		{first + `[1]`, on3(jsonl.ErrNoObject)},
		{first + `a,b`, on3(jsonl.ErrNoObject)},
		{first + `{"a":1},`, on3(jsonl.ErrTrailing)},
		{first + `{"a":1}{"a":2}`, on3(jsonl.ErrTrailing)},
		{first + `{"a":1,}`, on3(jsonl.ErrInvalid)},
		{first + `{"a" 1}`, on3(jsonl.ErrInvalid)},
		{first + `{a:1}`, on3(jsonl.ErrInvalid)},
		{first + `{"a":007}`, on3(jsonl.ErrInvalid)},
		{first + `{"a":"\x"}`, on3(jsonl.ErrInvalid)},
		{first + `{"a":"\ud83d"}`, on3(jsonl.ErrInvalid)},
		{first + `{"a":"Ana`, on3(jsonl.ErrInvalid)},
		{first + `{"a":[1 2]}`, on3(jsonl.ErrInvalid)},
		{first + `{"a":[1}}`, on3(jsonl.ErrInvalid)},
		{first + `{"a":1,"a":1}`, `line 3: the key "a" is there twice; remove or rename one`},
		{first + `{"a":{"b":1},"a":{"c":1}}`, `line 3: the key "a" is there twice`},
		{first + `{"a":{"b":1},"a.b":1}`, `line 3: the key "a.b" is there twice`},
		{first + "{\"a\":\"Jos\xe9\"}", "line 3: the text is not UTF-8"},
		{first + strings.Repeat(`{"a":`, 100), on3(jsonl.ErrTooDeep)},
		{first + `{"a":` + strings.Repeat("[", 100), on3(jsonl.ErrTooDeep)},
		{first + `{"a":"` + strings.Repeat("x", format.MaxCellBytes+1) + `"}`,
			"line 3: the cell in column 1 is longer than the limit"},
		{first + `{"a":"` + strings.Repeat("x", 3*format.MaxRowBytes), on3(jsonl.ErrTooLong)},
		{linesOfKeys(3*format.MaxColumns, "k"),
			"line 16385: the objects have more different keys than the limit of 16384 columns"},
		{linesOfKeys(20, strings.Repeat("k", 100_000)),
			"line 11: the different keys together are longer than the limit of 1 MiB"},
	} {
		if got := tabletest.ShowContent(t, c.content, table.Options{}); !strings.HasPrefix(got, c.want) {
			t.Errorf("%.60q gives %.200q", c.content, got)
		}
	}
}

func TestJSONLinesInAFolder(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"uf=BA/part-0.json": "",
		"uf=BA/part-1.json": `{"id":1}`,
		"uf=RJ/part-0.json": tabletest.Gzip(`{"name":"Ana","uf":"RJ","id":2}`),
	} {
		path := filepath.Join(folder, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		os.WriteFile(path, []byte(content), 0o600)
	}
	if got := tabletest.Show(folder, table.Options{}); got != "id~name~uf/1~~BA/2~Ana~RJ" {
		t.Errorf("got %q", got)
	}
}

func TestSparseJSONLinesMakeSmallBlocks(t *testing.T) {
	const keys = 2000
	f, err := tabletest.OpenContent(t, linesOfKeys(keys, ""), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	err = f.Scan(context.Background(), 1, func(_ int, b *table.Block) error {
		if rows += b.Len(); len(b.Starts) > jsonl.MaxBlockCells+1 {
			t.Errorf("a block has %d cells", len(b.Starts))
		}
		return nil
	})
	if err != nil || rows != keys {
		t.Errorf("got %d rows, %v", rows, err)
	}
}

func TestJSONLinesSharesGiveAllRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines, width := rapid.IntRange(1, 300).Draw(t, "lines"), rapid.IntRange(0, 600).Draw(t, "width")
		late := rapid.IntRange(0, lines-1).Draw(t, "line of the late key")
		var text strings.Builder
		var want [][]string
		for i := range lines {
			row := []string{fmt.Sprint(i), strings.Repeat("é", int(format.Mix(uint64(i))%uint64(width+1))), ""}
			if fmt.Fprintf(&text, `{"id":%s,"name":"%s"`, row[0], row[1]); i == late {
				row[2] = "x"
				text.WriteString(`,"late":"x"`)
			}
			text.WriteString([]string{"}\n", "}\r\n\n", "}\n{}\n"}[i%3])
			want = append(want, row)
		}
		content := text.String()
		if rapid.Bool().Draw(t, "packed") {
			content = tabletest.Gzip(content)
		}
		tabletest.CheckShares(t, content, rapid.IntRange(1, 7).Draw(t, "shares"), want)
	})
}

func TestSharesOfDividedJSONBlocks(t *testing.T) {
	const keys = 1500
	want := make([][]string, keys)
	for i := range want {
		want[i] = make([]string, keys)
		want[i][i] = "1"
	}
	tabletest.CheckShares(t, linesOfKeys(keys, "key"), 3, want)
}

func FuzzJSONLines(f *testing.F) {
	f.Add("{\"id\":1,\"name\":\"Jos\\u00e9\"}\r\n\n{\"name\":null,\"x\":-1.5e3}")
	f.Add(`{"a":{"b":[1,"c",null],"d":[{"e":true}]}," f":""}` + "\n{}")
	f.Add("{\"\r\":\"")
	f.Fuzz(func(t *testing.T, content string) {
		head := []byte(content + "\n")
		if format.MendLineEnds(head); !jsonl.Detect(head) {
			return
		}
		tabletest.CheckAnyContent(t, content, 4)
		// Whatever is accepted must be JSON to the standard library too.
		_, err := tabletest.OpenContent(t, content, table.Options{})
		if err == nil && !strings.Contains(content, "NaN") {
			for line := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '\n' || r == '\r' }) {
				if strings.TrimSpace(line) != "" && !(json.Valid([]byte(line)) && utf8.ValidString(line)) {
					t.Fatalf("%q is accepted", line)
				}
			}
		}
	})
}

func BenchmarkJSONLines(b *testing.B) {
	var text strings.Builder
	for _, p := range tabletest.PeopleCells(100_000) {
		fmt.Fprintf(&text, `{"id":%s,"name":%q,"mother":%q,"born":%q,"sex":%q,"town":%s}`+"\n",
			p[0], p[1], p[2], p[3], p[4], p[5])
	}
	tabletest.BenchmarkScan(b, text.String())
}
