package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bloomlink/bloomlink"
)

func encodeCLKs(j *job) (report, error) {
	schemaPath := beside(j.output, ".schema.json")
	if err := j.checkOutputs(j.output, schemaPath); err != nil {
		return report{}, err
	}
	schema, err := j.create(schemaPath)
	if err != nil {
		return report{}, err
	}
	clks, err := j.results.Create(j.output, 0o600)
	if err != nil {
		return report{}, err
	}
	e, err := bloomlink.EncodeCLKs(j.ctx, j.paths[0], j.key, clks, schema, j.options)
	if err != nil {
		return report{}, err
	}
	return summarizeCLKs(e, schemaPath), nil
}

func encodeClkhash(j *job) (report, error) {
	clks, err := j.results.Create(j.output, 0o600)
	if err != nil {
		return report{}, err
	}
	e, err := bloomlink.EncodeClkhash(j.ctx, j.paths[0], j.key, j.clkhashSchema, clks, j.options)
	if err != nil {
		return report{}, err
	}
	return summarizeCLKs(e, j.clkhashSchema), nil
}

func summarizeCLKs(e *bloomlink.CLKEncoding, schemaPath string) report {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	// CLKs go by their row numbers, whatever ids the file has.
	e.File.Columns = slices.DeleteFunc(e.File.Columns, func(c bloomlink.Column) bool {
		return c.Field == "" && !c.LeftOut()
	})
	describeColumns(w, e.File)
	list(w, "rows", fmt.Sprintf("%s read: %s set no bits and cannot link", count(e.File.Rows), count(e.File.Unusable)))
	fmt.Fprintf(w, "\nCLKs\t%s bits each, in the order of the rows, which count from 0\n", count(e.Bits))
	fmt.Fprintf(w, "schema\t%s, which must be the same for both owners\nsecret\t%s\n", schemaPath, e.Secret)
	fmt.Fprintf(w, "caution\tpublished attacks reverse CLKs; sealed records are the default\ntime\t%s\n",
		duration(e.Elapsed))
	w.Flush()
	return report{summary: text.String(), warnings: e.Warnings, details: e}
}
