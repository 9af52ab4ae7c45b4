package clk

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/blake2b"
	"pgregory.net/rapid"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encodeFile(t *testing.T, path string, s *Schema, secret []byte, workers int) ([]byte, error) {
	file := must(table.Open(path, table.Options{Exact: true}))
	defer file.Close()
	var out bytes.Buffer
	pool := parallel.Pool{Context: t.Context(), Workers: workers}
	_, err := Write(pool, &out, Source{file, s, secret, func(_ int, row [][]byte) (cells [][]byte) {
		for _, f := range s.Features {
			cells = append(cells, row[f.place])
		}
		return cells
	}}, func(int) {})
	return out.Bytes(), err
}

func TestVectors(t *testing.T) {
	paths := must(filepath.Glob("testdata/*/schema.json"))
	if len(paths) != 11 {
		t.Fatalf("found %d vectors", len(paths))
	}
	for _, path := range paths {
		folder := filepath.Dir(path)
		s := must(LoadSchema(path))
		got, err := encodeFile(t, folder+"/people.csv", s, must(os.ReadFile(folder+"/secret.txt")), 2)
		if !bytes.Equal(got, must(os.ReadFile(folder+"/clks.json"))) {
			t.Errorf("%s: the CLKs differ (error: %v)", folder, err)
		}
		if warned := len(s.Warnings) > 0; warned != strings.Contains(folder, "xorFolds") {
			t.Errorf("%s: warnings are %q", folder, s.Warnings)
		}
	}
}

func TestBlakeMatchesLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.SliceOfN(rapid.Byte(), 1, 64).Draw(t, "key")
		length := rapid.SampledFrom([]int{1, 2, 127, 128, 129, 256, 300}).Draw(t, "length")
		message := rapid.SliceOfN(rapid.Byte(), length, length).Draw(t, "message")
		library := must(blake2b.New512(key))
		library.Write(message)
		got := must(binary.Append(nil, binary.LittleEndian, newBlake(key, [16]byte{}).sum(message)))
		if !bytes.Equal(got, library.Sum(nil)) {
			t.Fatalf("got %x", got)
		}
	})
}

const plainSchema = `{"version":3,"clkConfig":{"l":1024,"kdf":{"type":"HKDF"}},"features":[{"identifier":"a",` +
	`"format":{"type":"string"},"hashing":{"comparison":{"type":"ngram","n":2},"strategy":{"bitsPerToken":5}}}]}`

func edited(changes ...string) (*Schema, error) {
	return ParseSchema([]byte(strings.NewReplacer(changes...).Replace(plainSchema)))
}

func TestSchemaRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{`]}`, "\n]", "line 2: the JSON is malformed or cut short"},
		{`"version":3`, `"version":4`, "version is 4; give a whole number from 1 to 3"},
		{`"version":3`, `"version":2`, `features[0].hashing."comparison" is not allowed`},
		{`"l":1024`, `"L":1024`, "clkConfig.l is missing"},
		{`1024`, `"1024"`, "clkConfig.l has the wrong type"},
		{`1024`, `1e999`, "clkConfig.l is +Inf"},
		{`1024`, `1000`, "needs l to be a power of two"},
		{`1024`, `1024,"xor_folds":7`, "limit of 65536 bits"},
		{`"HKDF"`, `"HKDF","keySize":65`, "keySize of at most 64"},
		{`"HKDF"`, `"HKDF","salt":"a"`, "kdf.salt is not base64"},
		{
			`"features":[`, `"features":[` + strings.Repeat(`{"identifier":"","ignored":true},`, 63),
			"keys for 63 features, and there are 64",
		},
		{`"a",`, `"a","ignored":true,`, "none that sets bits"},
		{`"n":2`, `"n":65`, "comparison.n is 65"},
		{`:5}`, `:8193}`, "bitsPerToken is 8193"},
		{`:5}`, `:5,"bitsPerFeature":5}`, "strategy must have one key"},
		{`:5}`, `:5},"hash":{"type":"blakeHash","prevent_singularity":false}`, "does not go with blakeHash"},
		{`"ngram"`, `"numeric","thresholdDistance":0.4,"resolution":1`, "thresholdDistance rounds to 0"},
		{`"ngram"`, `"numeric","thresholdDistance":1,"resolution":5000`, "resolution is 5000"},
		{`"string"`, `"string","pattern":"(?!a)b"`, "pattern cannot be compiled"},
		{`"string"`, `"string","pattern":"a)(b"`, "pattern cannot be compiled"},
		{`"string"`, `"date","format":"%Y%j"`, `has "%j"`},
	} {
		if _, err := edited(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.50s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestText(t *testing.T) {
	for _, c := range [][3]string{
		{`"integer"`, " -0_12 ", "-12"},
		{`"integer"`, "४२", "42"},
		{`"integer"`, "1__2", "is not a whole number"},
		{`"integer"`, "+-1", "is not a whole number"},
		{`"integer"`, "1.0", "is not a whole number"},
		{`"integer","minimum":-20`, "-21", "is below the minimum of -20"},
		{`"integer","maximum":99`, "100", "is above the maximum of 99"},
		{`"date","format":"%Y%m%d"`, "1987131", "19870131"},
		{`"date","format":"%d%m%Y"`, "121987", "19870201"},
		{`"date","format":"%d %B %Y %I:%M%p"`, " 3   MAY 0987 1:05pm", "9870503"},
		{`"date","format":"%d/%m"`, "29/2", `is not a date in the format "%d/%m"`},
		{`"date","format":"%Y"`, "1987 ", `is not a date in the format "%Y"`},
		{`"enum","values":["F"]`, "f", "is not one of the schema's values"},
		{`"string","case":"upper"`, "STRAßE", "is not in upper case"},
		{`"string","case":"lower"`, "Zé", "is not in lower case"},
		{`"string","maxLength":2`, "Zé", "Zé"},
		{`"string","minLength":3`, "Zé", "is shorter than the minLength of 3"},
		{`"string","encoding":"ascii"`, "Zé", "is not ASCII"},
		{`"string","pattern":"\\w+[\\s\\d]{,2}\\u00e9\\Z"`, "José ४é", "José ४é"},
		{`"string","pattern":"a|b"`, "ab", "does not match the schema's pattern"},
	} {
		s := must(edited(`"string"`, c[0]))
		got, err := must(s.NewEncoder([]byte("secret"))).text(&s.Features[0].format, []byte(c[1]))
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c[2] {
			t.Errorf("%s, %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestCacheChangesNoBits(t *testing.T) {
	for _, comparison := range []string{`"exact"`, `"ngram","positional":true`} {
		s := must(edited(`"ngram"`, comparison, `"bitsPerToken":5`, `"bitsPerFeature":200`))
		used := must(s.NewEncoder([]byte("secret")))
		for i := range 3 * maxCachedTokens {
			cells := [][]byte{fmt.Appendf(nil, "%0*d", 12-i%12, i)}
			got := must(used.Append(nil, cells))
			if i%499 == 0 && !bytes.Equal(got, must(must(s.NewEncoder([]byte("secret"))).Append(nil, cells))) {
				t.Fatalf("%s: %s differs from a fresh encoder's", comparison, cells[0])
			}
		}
	}
}

func TestWriteKeepsOrder(t *testing.T) {
	// Long CLKs make workers write in the middle of their blocks.
	s, text, path := must(edited("1024", "16384")), []byte("a\n"), filepath.Join(t.TempDir(), "a.csv")
	for i := range 12_000 {
		text = fmt.Appendf(text, "%d\n", i)
	}
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(must(encodeFile(t, path, s, []byte("secret"), 1)),
		must(encodeFile(t, path, s, []byte("secret"), 4))) {
		t.Error("the number of workers changed the file")
	}
	_, err := encodeFile(t, path, must(edited(`"string"`, `"integer","maximum":5000`)), []byte("secret"), 4)
	if err == nil || !strings.Contains(err.Error(), `line 5003: column "a"`) {
		t.Errorf("got %v, want the first bad cell", err)
	}
}

func TestAppendDoesNotAllocate(t *testing.T) {
	for _, c := range [][2]string{
		{`"string"`, "José"}, {`"integer"`, "+12"}, {`"date","format":"%d %b %Y"`, "3 May 1987"},
	} {
		e := must(must(edited(`"string"`, c[0])).NewEncoder([]byte("secret")))
		cells := [][]byte{[]byte(c[1])}
		dst := make([]byte, 128)
		if n := testing.AllocsPerRun(10, func() { must(e.Append(dst[:0], cells)) }); n > 0 {
			t.Errorf("%s: %v allocations", c[0], n)
		}
	}
}

func FuzzSchema(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*/schema.json")) {
		f.Add(bytes.Join(bytes.Fields(must(os.ReadFile(path))), nil), "12")
	}
	f.Fuzz(func(t *testing.T, data []byte, cell string) {
		s, err := ParseSchema(data)
		if err != nil {
			return
		}
		e := must(s.NewEncoder([]byte("secret")))
		// Each feature alone, so that one refusal does not hide the others.
		for i := range s.Features {
			_ = e.addCell(&s.Features[i], []byte(strings.ToValidUTF8(cell, "?")))
		}
		if got := len(e.appendFolded(nil)); got != (s.Bits+7)/8 {
			t.Errorf("%d bits took %d bytes", s.Bits, got)
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	e := must(must(edited(`"bitsPerToken":5`, `"bitsPerFeature":710`)).NewEncoder([]byte("secret")))
	cells := [][]byte{[]byte("HELENA MARQUES TAVARES ODETE MARQUES TAVARES 1984-03-07 F 2611606")}
	var clk []byte
	for b.Loop() {
		clk = must(e.Append(clk[:0], cells))
	}
}
