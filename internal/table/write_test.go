package table_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
	"pgregory.net/rapid"
)

func TestAppend(t *testing.T) {
	for _, c := range []struct{ in, cell, text string }{
		{"", "", ""},
		{"Ana", "Ana", "Ana"},
		{"a,b", `"a,b"`, `"a,b"`},
		{"a;=b", `"a;=b"`, `"a;=b"`},
		{`5'10"`, `"5'10"""`, `"5'10"""`},
		{"=1+1", "=1+1", "'=1+1"},
		{"=SUM(1,2)", `"=SUM(1,2)"`, `"'=SUM(1,2)"`},
		{"\t=A1", "\"\t=A1\"", "\"'\t=A1\""},
		{"\r=A1", "\"\r=A1\"", "\"'\r=A1\""},
		{"\x00=A1", "\x00=A1", "'\x00=A1"},
		{"\ufeff=A1", "\ufeff=A1", "'\ufeff=A1"},
		{"@ana", "@ana", "'@ana"},
		{"+55 11", "+55 11", "'+55 11"},
		{"-5-3", "-5-3", "'-5-3"},
		{"-Inf", "-Inf", "'-Inf"},
		{"-5", "-5", "-5"},
		{"-1.5e-3", "-1.5e-3", "-1.5e-3"},
		{"-0,5", `"-0,5"`, `"-0,5"`},
		{"-", "-", "-"},
	} {
		if got := string(table.AppendCell(nil, []byte(c.in))); got != c.cell {
			t.Errorf("AppendCell(%q) = %q, want %q", c.in, got, c.cell)
		}
		if got := string(table.AppendText(nil, []byte(c.in))); got != c.text {
			t.Errorf("AppendText(%q) = %q, want %q", c.in, got, c.text)
		}
	}
}

func TestAppendCellReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := tabletest.AnyText.Draw(t, "cell")
		row, err := csv.NewReader(strings.NewReader(string(table.AppendCell([]byte("x,"), []byte(cell))))).Read()
		if err != nil || len(row) != 2 || row[1] != strings.ReplaceAll(cell, "\r\n", "\n") {
			t.Fatalf("got %q, %v", row, err)
		}
	})
}

func TestPlainCellsNeedNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[a0=@+ ,"\t-]{0,3}`).Draw(t, "cell")
		if got := string(table.AppendText(nil, []byte(cell))); table.IsPlain([]byte(cell)) && got != cell {
			t.Fatalf("it is written as %q", got)
		}
	})
}

func TestUnsafeID(t *testing.T) {
	for id, want := range map[string]bool{
		"":                        false,
		"007":                     false,
		"-5":                      false,
		"-(5)":                    false,
		"+aGk/bG8=":               false,
		"=aGk+bG8":                false,
		"-12|ab":                  false,
		"SUM(A1)":                 false,
		"=SUM(A1)":                true,
		"@sum (A1)":               true,
		" +LOG10(5)":              true,
		"-(1)+HYPERLINK(A1)":      true,
		"=program|'arguments'!A1": true,
	} {
		if got := table.UnsafeID([]byte(id)); got != want {
			t.Errorf("UnsafeID(%q) = %v", id, got)
		}
	}
}
