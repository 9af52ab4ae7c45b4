package bloomlink

import (
	"context"
	"errors"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/private/audit"
	"github.com/bloomlink/bloomlink/internal/private/dice"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
)

// AuditReport has the Findings and the Conclusion of an audit. Its String method lays
// them out, and Failed reports whether a sealed file failed a check and must not be sent.
type AuditReport = audit.Report

// AuditFinding has a Topic, a Text in plain words, and Failed. It holds no name or id.
type AuditFinding = audit.Finding

// Audit tells an owner what a sealed file or a CLK file gives away. It needs no
// key, but the source and the [Options.Config] that the file was encoded from.
// A file that is cut short or damaged is an error.
func Audit(ctx context.Context, encoded, source string, options Options) (_ *AuditReport, err error) {
	var clks *dice.File
	if !sealed.Is(encoded) {
		if clks, err = dice.Read(encoded); errors.Is(err, dice.ErrOtherFormat) {
			return nil, fmt.Errorf("%s: is neither a sealed file nor a CLK file; name the file that encode wrote, and the table after --source", encoded)
		} else if err != nil {
			return nil, err
		}
	}
	j, err := open(ctx, []string{source}, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	defer j.budget()(&err)
	if clks != nil {
		return j.auditCLKs(clks)
	}
	o, err := j.own()
	if err != nil {
		return nil, err
	}
	return audit.Sealed(j.pool, encoded, o.layout, o.people, j.step)
}

func (j *job) auditCLKs(clks *dice.File) (*AuditReport, error) {
	if clks.Rows != j.held.Rows {
		return nil, fmt.Errorf("%s has %d CLKs, but %s has %d rows; give the table that it was encoded from", clks.Path, clks.Rows, j.held.File.Path, j.held.Rows)
	}
	collector, advance := rows.NewCollector(j.pool.Space), j.step("reading", "rows", j.held.Rows)
	err := j.held.Scan(j.pool, nil, func(_ int, b *rows.Batch) error {
		collector.Add(b, nil)
		advance(b.Len())
		return nil
	})
	if err != nil {
		return nil, err
	}
	set, err := collector.Set(j.pool, len(j.schema.Fields), rows.ByRow)
	if err != nil {
		return nil, err
	}
	return audit.CLKs(j.pool, clks, audit.Source{Fields: j.schema.Fields, Record: func(row int) clean.Record { return set.Record(set.RecordOf(uint32(row))) }})
}
