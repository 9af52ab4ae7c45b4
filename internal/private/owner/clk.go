package owner

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/private/clk"
	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// CLKEncoding accounts for a table that was encoded as CLKs.
type CLKEncoding struct {
	Summary source.Summary
	Bits    int
	// Secret says which part of the key file served as the secret.
	Secret   string
	Warnings []string
}

const keyDigits = "the 64 hexadecimal digits in the key file"

// EncodeCLKs writes a CLK for each cleaned row to clksTo, and the clkhash schema that it used to schemaTo.
func EncodeCLKs(t *source.Tables, k key.Key, clksTo, schemaTo io.Writer) (*CLKEncoding, error) {
	content := clk.SchemaFor(t.Schema.Fields)
	s, err := clk.ParseSchema(content)
	if err != nil {
		return nil, err
	}
	if _, err := schemaTo.Write(content); err != nil {
		return nil, err
	}
	if t.Held.IDColumn() >= 0 { // CLKs go by their row numbers all the same
		if err := t.CountBlankRows(t.Held); err != nil {
			return nil, err
		}
	}
	e := &CLKEncoding{Summary: t.Summaries()[0], Secret: keyDigits}
	return e, e.write(t.Job, clksTo, clk.Source{File: t.Held.File, Schema: s, Secret: k.Digits(), Cells: cleanCells(t)})
}

func cleanCells(t *source.Tables) func(worker int, row [][]byte) [][]byte {
	type scratch struct {
		cleaner *clean.Cleaner
		speller clk.Speller
		record  clean.Record
	}
	rules := compare.Rules{Fields: t.Schema.Fields}
	scratchOf := parallel.PerWorker(t.Job.Pool, func() *scratch {
		return &scratch{cleaner: clean.NewCleaner(t.Schema, 0), speller: clk.Speller{Fields: rules.Fields}}
	})
	return func(worker int, row [][]byte) [][]byte {
		own := scratchOf(worker)
		own.record = own.cleaner.Append(own.record[:0], row)
		// Two rows with nothing but a sex would otherwise be a perfect match.
		if !rules.Usable(own.record) {
			return nil
		}
		return own.speller.Cells(own.record)
	}
}

// EncodeClkhash writes what clkhash would for the one table of a spec.
func EncodeClkhash(j *job.Job, spec source.Spec, keyPath, schemaPath string, clksTo io.Writer) (*CLKEncoding, error) {
	secret, isKey, err := key.LoadSecret(keyPath)
	if err != nil {
		return nil, err
	}
	s, err := clk.LoadSchema(schemaPath)
	if err != nil {
		return nil, err
	}
	e := &CLKEncoding{Secret: keyDigits, Warnings: s.Warnings}
	if !isKey {
		e.Secret = "the exact bytes of the key file"
		e.Warnings = append(e.Warnings, secretWarnings(keyPath, secret)...)
	}
	reading := spec.Reading.For(0, 1)
	reading.Exact = true
	file, err := spec.OpenTable(spec.Paths[0], reading)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := spec.Reading.Check(file); err != nil {
		return nil, err
	}
	var picked []int
	if picked, e.Summary.Columns, err = featureColumns(file, s); err != nil {
		return nil, err
	}
	if j.Progress != nil {
		if e.Summary.Rows, _, err = file.Survey(j.Pool.Context, j.Pool.Workers, 0); err != nil {
			return nil, err
		}
	}
	return e, e.write(j, clksTo, clk.Source{File: file, Schema: s, Secret: secret, Cells: pickCells(j.Pool, picked)})
}

func pickCells(pool parallel.Pool, columns []int) func(worker int, row [][]byte) [][]byte {
	cellsOf := parallel.PerWorker(pool, func() *[][]byte { return new(make([][]byte, len(columns))) })
	return func(worker int, row [][]byte) [][]byte {
		cells := *cellsOf(worker)
		for i, column := range columns {
			cells[i] = row[column]
		}
		return cells
	}
}

// secretWarnings tells of what an editor adds to a file unseen.
func secretWarnings(path string, secret []byte) (warnings []string) {
	const remedy = ", which counts as part of the secret; " +
		"unless the other owner's secret has it too, save the file without it, as printf %s does"
	if bytes.HasPrefix(secret, []byte("\uFEFF")) {
		warnings = append(warnings, path+" starts with a byte-order mark"+remedy)
	}
	if bytes.HasSuffix(secret, []byte("\n")) {
		warnings = append(warnings, path+" ends with a line end"+remedy)
	}
	return warnings
}

// featureColumns finds the column of each feature, and describes all columns.
func featureColumns(file *table.File, s *clk.Schema) (picked []int, columns []source.Column, err error) {
	for _, header := range file.Header {
		unused := source.Column{Header: header, Role: string(schema.RoleIgnore), Reason: "the schema does not use it"}
		columns = append(columns, unused)
	}
	for _, feature := range s.Features {
		at := file.Column(feature.Identifier)
		if at < 0 {
			// The headers are not listed: in a file that has none, they are a person.
			return nil, nil, fmt.Errorf("%s: the header has no column %q; "+
				"name the columns as the schema's identifiers do", file.Path, feature.Identifier)
		}
		if slices.Contains(picked, at) {
			return nil, nil, fmt.Errorf("%s: two features of the schema name the column %q; "+
				"give each its own identifier, which changes no bits", file.Path, feature.Identifier)
		}
		picked = append(picked, at)
		columns[at] = source.Column{Header: file.Header[at], Role: string(schema.RoleText), Field: feature.Identifier}
	}
	return picked, columns, nil
}

// write writes the CLKs and completes the account, whose count of rows serves for progress.
func (e *CLKEncoding) write(j *job.Job, w io.Writer, from clk.Source) error {
	counts, err := clk.Write(j.Pool, w, from, j.Step("encoding", "rows", e.Summary.Rows))
	if err != nil {
		return err
	}
	e.Summary.Path, e.Bits = from.File.Path, from.Schema.Bits
	e.Summary.Rows, e.Summary.Unusable, e.Summary.Unlinked = counts.Rows, counts.Empty, counts.Rows-counts.Empty
	return nil
}
