package clk

import (
	"fmt"
	"math/bits"
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

func TestNamesAloneLink(t *testing.T) {
	people := &schema.Schema{
		Fields: []schema.Field{{Name: "name", Kind: kind.Name}},
		Files:  []schema.Layout{{Columns: []schema.Column{{Role: schema.RoleFullName, Field: "name"}}}},
	}
	s := must(ParseSchema(SchemaFor(people.Fields)))
	cleaner := clean.NewCleaner(people, 0)
	speller := Speller{Fields: people.Fields}
	for secret := range 100 {
		e := must(s.NewEncoder(fmt.Append(nil, secret)))
		encode := func(name string) []byte {
			return must(e.Append(nil, speller.Cells(cleaner.Append(nil, [][]byte{[]byte(name)}))))
		}
		for name, links := range map[string]bool{"John Roé": true, "John Rue": true, "Joan Smith": false, "": false} {
			a, b, shared, total := encode("John Roe"), encode(name), 0, 0
			for i := range a {
				shared, total = shared+bits.OnesCount8(a[i]&b[i]), total+bits.OnesCount8(a[i])+bits.OnesCount8(b[i])
			}
			if dice := 2 * float64(shared) / float64(total); dice >= 0.8 != links {
				t.Errorf("%q scores %.3f with secret %d", name, dice, secret)
			}
		}
	}
}

func TestUnknownPartsOfDateSetNoBits(t *testing.T) {
	for date, want := range map[clean.Date]string{
		clean.NewDate(1984, 3, 7):                 "19840307",
		clean.NewDate(1984, 3, 0):                 "198403",
		clean.NewDate(1984, 0, 7):                 "1984",
		clean.NewDate(1984, 0, 0) | clean.FromAge: "1984",
		clean.NewDate(0, 3, 7):                    "",
	} {
		if got := string(appendBirth(nil, date)); got != want {
			t.Errorf("%v: got %q, want %q", date, got, want)
		}
	}
}
