package table_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/tabletest"
)

func TestPipeIsNotReadPastAFault(t *testing.T) {
	rest := strings.Repeat("3,Rui\n", 2*format.FullBlocksFrom/6)
	for want, start := range map[string]string{
		"line 2: a quote opens":      "a,b\n1,\"Ana\n",
		"line 500002: a quote opens": "a,b\n" + strings.Repeat("1,Ana\n", 500_000) + "2,\"Bia\n",
		"line 2: ":                   "{\"a\":1}\n",
	} {
		source := strings.NewReader(start + rest)
		_, err := table.OpenReader("pipe", source, table.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || source.Len() == 0 {
			t.Errorf("got %v with %d bytes unread, want %q", err, source.Len(), want)
		}
	}
}

func TestLongPipeIsCutAsItsFileIs(t *testing.T) {
	content := tabletest.People(format.FullBlocksFrom / 60)
	piped, err := tabletest.OpenContent(t, content, table.Options{})
	if err != nil || piped.Size != int64(len(content)) {
		t.Fatalf("got %d bytes of %d: %v", piped.Size, len(content), err)
	}
	pieces := func(f *table.File) []table.Piece {
		f.Survey(t.Context(), 2, 0)
		chart, _ := f.Chart(0)
		return chart.Pieces
	}
	if got, want := pieces(piped), pieces(tabletest.Open(t, content)); len(want) < 2 || !slices.Equal(got, want) {
		t.Errorf("got the blocks %v, want %v", got, want)
	}
}
