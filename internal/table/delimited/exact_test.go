package delimited_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
)

func TestExact(t *testing.T) {
	for _, c := range [][2]string{
		{" x ,y \r\n", `[" x " "y "]`},
		{"\" x\",\"y \"\"z\"\" \"\r\n", `[" x" "y \"z\" "]`},
		{"\"x\r\ny\",\"\"", `["x\ny" ""]`},
		{"\"x\" y, \"z\"\n", `["x y" " \"z\""]`},
		{"\n,\n\r\n \nx, \n", `["" ""]["x" " "]`},
	} {
		path := filepath.Join(t.TempDir(), "a.csv")
		if err := os.WriteFile(path, []byte("a,b\n"+c[0]), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := table.Open(path, table.Options{Exact: true})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		err = file.Scan(t.Context(), 1, func(_ int, b *table.Block) error {
			for i := range b.Len() {
				got += fmt.Sprintf("%q", b.Row(i, nil))
			}
			return nil
		})
		if file.Close(); err != nil || got != c[1] {
			t.Errorf("%q: got %s and %v, want %s", c[0], got, err, c[1])
		}
	}
}
