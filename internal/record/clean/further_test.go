package clean_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

func namesIn(name, aliases string) (names []string) {
	s := &schema.Schema{
		Fields: []schema.Field{{Name: "name", Kind: kind.Name}},
		Files: []schema.Layout{{Columns: []schema.Column{
			{Role: schema.RoleFullName, Field: "name"},
			{Role: schema.RoleFullName, Field: "name", Further: 1, List: true},
		}}},
	}
	record := clean.Record(clean.NewCleaner(s, 0).Append(nil, [][]byte{[]byte(name), []byte(aliases)}))
	for _, value := range record.Trim(1).AppendValues(nil, 0, 1) {
		names = append(names, clean.Name(value).String())
	}
	return names
}

func TestOtherNames(t *testing.T) {
	for _, c := range [][3]string{
		{"Ann Lee", "", "ANN LEE"},
		{"Ann Lee", "Ann Lee; unknown", "ANN LEE"},
		{"", "Ann Lee", "ANN LEE"},
		{"Ann Lee", "Nan Wu|Bea Cox", "ANN LEE/NAN WU/BEA COX"},
		{"Tom Lee Jr", "Skip", "TOM LEE JR/SKIP LEE JR/TOM SKIP JR"},
		{"Ann Lee (née Wu)", "", "ANN LEE/ANN WU"},
		{"Tom “Skip” Lee", "", "TOM SKIP LEE/SKIP LEE"},
		{"Ann Lee (deceased) (2)", "", "ANN LEE"},
		{`"Ann Lee"`, "", "ANN LEE"},
	} {
		if got := strings.Join(namesIn(c[0], c[1]), "/"); got != c[2] {
			t.Errorf("%q and %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAFieldKeepsABoundedNumberOfValues(t *testing.T) {
	var aliases []string
	for i := range 100 {
		aliases = append(aliases, fmt.Sprintf("Ann Le%c%c", 'a'+i/10, 'a'+i%10))
	}
	if got := namesIn("Bea Cox", strings.Join(aliases, ";")); len(got) != clean.MaxValues {
		t.Errorf("got %d names", len(got))
	}
}

func TestRecordWithoutItsFurtherValuesIsPlain(t *testing.T) {
	var builder clean.Builder
	for f, value := range []uint64{7, 8, 9} {
		builder.Add(min(f, 1), []uint64{value})
	}
	got := clean.Record(builder.Append(nil, 2)).Filter(2, func(_ int, value []uint64) bool { return value[0] != 8 })
	want := clean.Assemble(new([]uint64), 2, func(f int) []uint64 { return []uint64{7 + 2*uint64(f)} })
	if !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
