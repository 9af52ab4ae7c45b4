package owner

import (
	"fmt"
	"io"

	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/private/lookup"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/source"
)

// Sealing accounts for a table that was sealed.
type Sealing struct {
	Summary source.Summary
	Fields  []sealed.Field
	// Records counts the people, and Unlinkable those who have no anchor of their own.
	Records, Unlinkable int
}

// Seal writes the people of a table to sealedTo, and the token of each row to lookupTo.
func Seal(supplier pairing.Supplier, k key.Key, sealedTo, lookupTo io.Writer) (*Sealing, error) {
	j, s := supplier.Tables.Job, new(Sealing)
	return s, withPeople(supplier, func(p *people) error {
		unlinkable, lacking := p.Lacking()
		// One odd row does not stop a file of a few.
		if unlinkable > 1 && unlinkable*10 > p.People {
			return errUnlinkable(p, unlinkable, lacking)
		}
		outcome, err := sealed.Write(j.Pool, sealedTo, p.Plan, k, j.Step("sealing", "rows", 2*p.People))
		if err != nil {
			return err
		}
		*s = Sealing{Summary: p.from.Summary, Fields: p.Fields, Records: p.People, Unlinkable: unlinkable}
		fill := func(out *result.Row, row int) {
			out.Text(outcome.Tokens[p.personOf[row]].AppendTo(out.Scratch()))
			out.Text(p.from.AppendID(out.Scratch(), uint32(row)))
		}
		return lookup.Write(lookupTo, sealed.NewLookupKey(k), outcome.Sealing, j.Pool.Workers, len(p.personOf), fill)
	})
}

// errUnlinkable names the fields that most of the unlinkable records lack.
func errUnlinkable(p *people, unlinkable int, lacking []int) error {
	var lacked []sealed.Field
	for f, n := range lacking {
		if 2*n > unlinkable {
			lacked = append(lacked, p.Fields[f])
		}
	}
	cause := "their values of " + sealed.DescribeFields(p.Fields) + " are incomplete or shared with other people"
	remedy := "that tell people apart, such as a whole birth date, a parent's name, an address or a personal number"
	if lacked != nil {
		cause = "most of them lack " + sealed.DescribeFields(lacked)
		remedy = "that all of you have filled in, or leave those rows out"
	}
	return fmt.Errorf("%s: %d of its %d records could not link, which is over a tenth: %s; agree with the other "+
		"owners on fields %s, and list them as fields = [...] in Options.Config",
		p.from.Path, unlinkable, p.People, cause, remedy)
}
