package table_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/format"
)

// scannedLines returns the lines of a text, each followed by "|".
func scannedLines(ctx context.Context, t *testing.T, text, encoding string) (string, error) {
	path := filepath.Join(t.TempDir(), "keys.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var got []byte
	err := table.ScanLines(ctx, path, table.Options{Encoding: encoding}, func(lines [][]byte) error {
		for _, line := range lines {
			got = append(append(got, line...), '|')
		}
		return nil
	})
	return string(got), err
}

func TestScanLines(t *testing.T) {
	longest := strings.Repeat("x", format.MaxCellBytes)
	for _, c := range []struct{ text, encoding, want string }{
		{"", "", ""},
		{"a", "", "a|"},
		{"a\nb\r\nc\rd", "", "a|b|c|d|"},
		{"\n \n\t a b \n\n", "", "a b|"},
		{"\"a\",b\n", "", "\"a\",b|"},
		{"\ufeffa\n", "", "a|"},
		{"\xff\xfea\x00\n\x00\xe9\x00", "", "a|é|"},
		{"Jos\xe9\n", "windows-1252", "José|"},
		{"a\n" + longest + "\nb", "", "a|" + longest + "|b|"},
		{strings.Repeat("ação\r\n", 30_000) + "é", "", strings.Repeat("ação|", 30_000) + "é|"},
	} {
		if got, err := scannedLines(t.Context(), t, c.text, c.encoding); err != nil || got != c.want {
			t.Errorf("%.30q: got %.30q, %v", c.text, got, err)
		}
	}
}

func TestScanLinesRefuses(t *testing.T) {
	for _, c := range []struct{ text, encoding, want string }{
		{"a\nJos\xe9\n", "", "keys.txt: line 2: the text is not UTF-8"},
		{strings.Repeat("a\r\n", 50_000) + "\xe9", "", "line 50001: the text is not UTF-8"},
		{"a\n\x81\n", "shift_jis", "line 2: some bytes do not fit the encoding"},
		{"a\n" + strings.Repeat("x", format.MaxCellBytes+1), "", "line 2: longer than the limit"},
		{"a", "morse", "unknown encoding"},
	} {
		_, err := scannedLines(t.Context(), t, c.text, c.encoding)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestScanLinesStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := scannedLines(ctx, t, "a\n", ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
