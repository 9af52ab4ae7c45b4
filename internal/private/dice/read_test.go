package dice

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var readings = []struct{ text, fault string }{
	{`{"clks": ["gAE=", "AAI="]}`, ""},
	{"\ufeff{\r\n \"clks\" : [\r\n\"gAE=\",\"AA\\u0049=\"\r\n]}\r\n", ""},
	{`{"version": {"a": [1]}, "clks": ["gAE=", "AAI="], "count": 2}`, ""},
	{``, "not a CLK file"},
	{"id,name\n1,Ann\n", "not a CLK file"},
	{`{"clks": ["gAE=", "AA`, "cut short after 1 CLKs"},
	{`{"clks": ["gAE=", "AAI="]`, "cut short after 2 CLKs"},
	{`{"clks": ["gAE=" "AAI="]}`, "damaged after 1 CLKs"},
	{`{"clks": ["gAE=", "A*I="]}`, "row 1: is not a CLK in base64"},
	{`{"clks": ["gAE=", null]}`, "row 1: is not a CLK in base64"},
	{`{"clks": [""]}`, "row 0: is not a CLK in base64"},
	{`{"clks": ["gAE=", "AAAA"]}`, "row 1: has 24 bits, but the rows before it have 16"},
	{`{"clks": "gAE="}`, "not a list"},
	{`{"clks": []}`, "holds no CLKs"},
	{`{"clks": ["gAE="], "clks": ["gAE="]}`, "two lists"},
	{`{"clks": ["gAE="]}{"clks": ["gAE="]}`, "more text"},
	{`{"clknblocks": [["gAE=", "1"]]}`, "clknblocks"},
	{`{"clks": ["` + strings.Repeat("AAAA", MaxBits/24+1) + `"]}`, "65536 bits at most"},
	{`{"clks": ["` + strings.Repeat("AAAA", maxValue), "65536 bits at most"},
}

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	for _, r := range readings {
		if err := os.WriteFile(path, []byte(r.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, want := Is(path), r.fault != "not a CLK file"; got != want {
			t.Errorf("%.60q: Is = %v", r.text, got)
		}
		f, err := Read(path)
		if r.fault != "" {
			if err == nil || !strings.Contains(err.Error(), r.fault) {
				t.Errorf("%.60q: got %v, want %q", r.text, err, r.fault)
			}
		} else if err != nil || f.Bits != 16 || !slices.Equal(f.words, []uint64{0x8001 << 48, 2 << 48}) {
			t.Errorf("%q: got %v, %v", r.text, f, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, r := range readings {
		f.Add(r.text[:min(len(r.text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := decode("fuzz", strings.NewReader(text), int64(len(text)))
		if err == nil && (file.Rows == 0 || file.Bits > MaxBits || len(file.words) != file.Rows*file.width()) {
			t.Errorf("read %d rows of %d bits into %d words", file.Rows, file.Bits, len(file.words))
		}
	})
}
