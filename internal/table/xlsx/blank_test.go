package xlsx_test

import (
	"fmt"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table/tabletest"
)

func TestRowsThatASheetSkipsAreKeptAsBlank(t *testing.T) {
	var sheet string
	for _, number := range []int{1, 3, 6} {
		const cells = `<c t="str"><v>a%[1]d</v></c><c t="str"><v>b%[1]d</v></c>`
		sheet += fmt.Sprintf(`<row r="%[1]d">`+cells+`</row>`, number)
	}
	f := tabletest.Open(t, newBook("People", sheet).zipped())
	f.KeepBlankRows()
	count, rows, err := f.Survey(t.Context(), 1, 10)
	want := [][]string{{"", ""}, {"a3", "b3"}, {"", ""}, {"", ""}, {"a6", "b6"}}
	if err != nil || count != len(want) || !tabletest.SameRows(rows, want) {
		t.Errorf("got %d rows, %q and %v", count, rows, err)
	}
}
