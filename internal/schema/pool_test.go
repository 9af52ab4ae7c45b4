package schema_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// pooledSamples returns three sources. The last names its badge in a way that only seed pairs explain.
func pooledSamples() (samples []schema.Sample) {
	a, b := invent.Plan{Seed: 1, People: 600, Overlap: 0.8}.Tables()
	badge := func(row invent.Row) string {
		who, _ := strconv.Atoi(invent.PersonOf(row("id")))
		return strconv.Itoa(who % 7)
	}
	for i, table := range []invent.Table{
		a.Numbers("cpf", 0).Set("badge", badge),
		b.Drop("city").Set("badge", badge),
		b.Drop("mother_name").Numbers("NU_CPF", 0).Set("q7", badge).SurnameFirst("name").Rename("city", "town"),
	} {
		draw := func() ([][]string, error) { return table.Rows, nil }
		samples = append(samples, schema.Sample{
			Path: fmt.Sprint(i), Header: table.Header, Rows: table.Rows, Draw: draw,
		})
	}
	return samples
}

func describeFields(layout schema.Layout) (fields []string) {
	for _, c := range layout.Columns {
		if c.SurnameFirst {
			c.Field += " turned"
		}
		fields = append(fields, c.Field)
	}
	return fields
}

var lastFields = []string{"", "name turned", "birth_date", "sex", "city", "cpf", "badge"}

func TestPooledFilesShareAFieldWhereverTwoHaveIt(t *testing.T) {
	s, err := schema.Infer(pooledSamples(), &schema.Config{Pooled: true})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range [][]string{
		{"", "name", "birth_date", "sex", "mother", "city", "cpf", "badge"},
		{"", "name", "birth_date", "sex", "mother", "badge"},
		lastFields,
	} {
		if got := describeFields(s.Files[i]); !slices.Equal(got, want) {
			t.Errorf("file %d feeds %q, want %q", i, got, want)
		}
	}
}
