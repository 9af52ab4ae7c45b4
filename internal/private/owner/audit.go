package owner

import (
	"errors"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/private/audit"
	"github.com/bloomlink/bloomlink/internal/private/dice"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/private/sealedv1"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
)

// ReadCLKs returns the CLKs of an encoded file, or nil if it is a sealed one.
func ReadCLKs(encoded string) (*dice.File, error) {
	if sealed.Is(encoded) {
		return nil, nil
	}
	clks, err := dice.Read(encoded)
	if errors.Is(err, dice.ErrOtherFormat) {
		return nil, fmt.Errorf("%s: is neither a sealed file nor a CLK file; "+
			"name the file that encode wrote, and the table as `source`", encoded)
	}
	return clks, err
}

// AuditSealed audits a sealed file against the table that it was made from.
func AuditSealed(supplier pairing.Supplier, path string) (found *audit.Report, err error) {
	j := supplier.Tables.Job
	if sealedv1.Is(path) {
		return audit.Version1(j.Pool, path)
	}
	err = withPeople(supplier, func(p *people) (err error) {
		found, err = audit.Sealed(j.Pool, path, p.Plan, j.Step)
		return err
	})
	return found, err
}

// AuditCLKs audits CLKs against the table that they were made from.
func AuditCLKs(supplier pairing.Supplier, clks *dice.File) (found *audit.Report, err error) {
	t := supplier.Tables
	if clks.Rows != t.Held.Rows {
		return nil, fmt.Errorf("%s has %d CLKs, but %s has %d rows; give the table that it was encoded from",
			clks.Path, clks.Rows, t.Held.File.Path, t.Held.Rows)
	}
	err = t.Job.WithinBudget(supplier.Need(), func() error {
		set, err := t.Collect(t.Held, nil, rows.ByRow, "reading")
		if err != nil {
			return err
		}
		record := func(row int) clean.Record { return set.Record(set.RecordOf(uint32(row))) }
		found, err = audit.CLKs(t.Job.Pool, clks, audit.Source{Fields: t.Schema.Fields, Record: record})
		return err
	})
	return found, err
}
