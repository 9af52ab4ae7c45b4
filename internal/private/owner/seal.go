package owner

import (
	"io"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/private/key"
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
		outcome, err := sealed.Write(j.Pool, sealedTo, p.layout, k, p.People, j.Step("sealing", "rows", p.Count))
		if err != nil {
			return err
		}
		*s = Sealing{Summary: p.from.Summary, Fields: p.layout.Fields, Records: p.Count}
		for _, anchors := range outcome.Anchors {
			if anchors == 0 {
				s.Unlinkable++
			}
		}
		columns := linkfile.Columns("token", "id")
		fill := func(out *result.Row, row int) {
			out.Text(outcome.Tokens[p.personOf[row]].AppendTo(out.Scratch()))
			out.Text(p.from.AppendID(out.Scratch(), uint32(row)))
		}
		return result.Write(lookupTo, result.Format{}, columns, j.Pool.Workers, len(p.personOf), fill)
	})
}
