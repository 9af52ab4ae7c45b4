package source

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Reading says how to read a job's tables. EncodingB and SheetB, if set, serve the second one.
type Reading struct {
	Encoding, EncodingB string
	Sheet, SheetB       string
}

// For returns how to read table i of so many.
func (r Reading) For(i, tables int) table.Options {
	if i == 1 {
		return table.Options{
			Encoding: cmp.Or(r.EncodingB, r.Encoding),
			Insist:   r.EncodingB != "",
			Sheet:    cmp.Or(r.SheetB, r.Sheet),
		}
	}
	return table.Options{Encoding: r.Encoding, Insist: tables == 1 || r.EncodingB != "", Sheet: r.Sheet}
}

// Check refuses what none of a job's tables can take.
func (r Reading) Check(files ...*table.File) error {
	if len(files) > 2 && r.EncodingB+r.SheetB != "" {
		return fault.Option("three files or more take one encoding and one sheet; give each once")
	}
	const noB = "%s is for file B, and there is no such table; leave it out"
	switch {
	case len(files) < 2 && r.EncodingB != "":
		return fault.Option(noB, "Options.EncodingB")
	case len(files) < 2 && r.SheetB != "":
		return fault.Option(noB, "Options.SheetB")
	case r.SheetB != "" && !files[1].IsWorkbook():
		return fault.Option("Options.SheetB is for %s, which is not a workbook; leave it out", files[1].Path)
	case r.Sheet != "" && !slices.ContainsFunc(files, (*table.File).IsWorkbook):
		return fault.Option("Options.Sheet names a sheet, but no table here is a workbook; leave it out")
	}
	return nil
}
