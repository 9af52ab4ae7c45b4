package table_test

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/table/tabletest"
)

func TestSampleIsSpread(t *testing.T) {
	const rows, n = 20_000, 1000
	count, sample, err := tabletest.Open(t, tabletest.People(rows)).Survey(t.Context(), 2, n)
	if err != nil || count != rows || len(sample) != n {
		t.Fatalf("got %d rows, a sample of %d, %v", count, len(sample), err)
	}
	var byTenth, byLastDigit [10]int
	for _, row := range sample {
		id, _ := strconv.Atoi(row[0])
		byTenth[id*10/rows]++
		byLastDigit[id%10]++
	}
	for i := range 10 {
		if min(byTenth[i], byLastDigit[i]) < n/15 {
			t.Fatalf("by tenth of the file %v, by last digit %v", byTenth, byLastDigit)
		}
	}
}

func TestSampleDependsOnRowNumbersAlone(t *testing.T) {
	content := tabletest.People(5000)
	_, want, _ := tabletest.Open(t, content).Survey(t.Context(), 1, 100)
	respelt := "Title\n" + strings.NewReplacer(",F,", `; "F" ;`, ",", ";", "\n", "\r\n;;\r\n").Replace(content)
	count, got, err := tabletest.Open(t, respelt).Survey(t.Context(), 5, 100)
	if err != nil || count != 5000 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d rows, %v, and a sample that starts %v", count, err, got[:min(len(got), 1)])
	}
}

func TestCountWithoutSample(t *testing.T) {
	count, sample, err := tabletest.Open(t, tabletest.People(7)).Survey(t.Context(), 1, 0)
	if count != 7 || len(sample) != 0 || err != nil {
		t.Errorf("got %d, %v, %v", count, sample, err)
	}
}
