package bloomlink

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/private/clk"
	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// CLKEncoding accounts for a file that was encoded as CLKs.
type CLKEncoding struct {
	// File counts as Unusable the rows whose CLKs have no bit set.
	File FileSummary
	// Bits is the length of a CLK.
	Bits int
	// Secret says which part of the key file served as the secret.
	Secret string
	// Warnings tell of likely mistakes that would leave the two owners without links.
	Warnings []string
	Elapsed  time.Duration
}

const keyDigits = "the 64 hexadecimal digits in the key file"

// EncodeCLKs cleans a file of people as [Link] does, and writes a classic CLK for
// each row to clksTo, as clkhash's JSON. It writes the clkhash schema that it
// used to schemaTo; both owners must get the same. The key is one from [GenerateKey].
//
// Published attacks reverse CLKs. Prefer [Encode].
func EncodeCLKs(ctx context.Context, path, keyPath string, clksTo, schemaTo io.Writer, options Options) (*CLKEncoding, error) {
	k, err := key.Load(keyPath)
	if err != nil {
		return nil, err
	}
	j, err := openApart(ctx, path, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	text := clk.SchemaFor(j.schema.Fields)
	s, err := clk.ParseSchema(text)
	if err != nil {
		return nil, err
	}
	if _, err := schemaTo.Write(text); err != nil {
		return nil, err
	}
	result := &CLKEncoding{File: FileSummary{Rows: j.held.Rows, Columns: j.columns(0)}, Secret: keyDigits}
	return j.writeCLKs(clksTo, clk.Source{File: j.held.File, Schema: s, Secret: k.Digits(), Cells: j.cleanCells()}, result)
}

func (j *job) cleanCells() func(worker int, row [][]byte) [][]byte {
	type scratch struct {
		cleaner *clean.Cleaner
		speller clk.Speller
		record  clean.Record
	}
	rules := compare.Rules{Fields: j.schema.Fields}
	own := parallel.PerWorker(j.pool, func() *scratch {
		return &scratch{cleaner: clean.NewCleaner(j.schema, 0), speller: clk.Speller{Fields: rules.Fields}}
	})
	return func(worker int, row [][]byte) [][]byte {
		s := own(worker)
		// Two rows with nothing but a sex would otherwise be a perfect match.
		if s.record = s.cleaner.Append(s.record[:0], row); !rules.Usable(s.record) {
			return nil
		}
		return s.speller.Cells(s.record)
	}
}

// EncodeClkhash writes to clksTo what clkhash would, bit for bit, for a file and a
// schema of version 1 to 3. Cells are neither cleaned nor trimmed. The secret is the
// exact bytes of the file at keyPath, or the hexadecimal digits of a key from
// [GenerateKey]. After an error, discard what was written.
//
// Published attacks reverse CLKs. Prefer [Encode].
func EncodeClkhash(ctx context.Context, path, keyPath, schemaPath string, clksTo io.Writer, options Options) (*CLKEncoding, error) {
	if options.Config != "" {
		return nil, fmt.Errorf("%w: a clkhash schema says what the columns hold, so give no config with it", ErrOption)
	}
	j, err := newJob(ctx, options)
	if err != nil {
		return nil, err
	}
	secret, isKey, err := key.LoadSecret(keyPath)
	if err != nil {
		return nil, err
	}
	s, err := clk.LoadSchema(schemaPath)
	if err != nil {
		return nil, err
	}
	result := &CLKEncoding{Secret: keyDigits, Warnings: s.Warnings}
	if !isKey {
		result.Secret, result.Warnings = "the exact bytes of the key file", append(result.Warnings, secretWarnings(keyPath, secret)...)
	}
	reading := j.reading(0, 1)
	reading.Exact = true
	file, err := table.Open(path, reading)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := j.checkReading(file); err != nil {
		return nil, err
	}
	var picked []int
	if picked, result.File.Columns, err = featureColumns(file, s); err != nil {
		return nil, err
	}
	if j.Progress != nil {
		if result.File.Rows, _, err = file.Survey(ctx, j.pool.Workers, 0); err != nil {
			return nil, err
		}
	}
	own := parallel.PerWorker(j.pool, func() *[][]byte { return new(make([][]byte, len(picked))) })
	return j.writeCLKs(clksTo, clk.Source{File: file, Schema: s, Secret: secret, Cells: func(worker int, row [][]byte) [][]byte {
		cells := *own(worker)
		for i, column := range picked {
			cells[i] = row[column]
		}
		return cells
	}}, result)
}

// secretWarnings tells of what an editor adds to a file unseen.
func secretWarnings(path string, secret []byte) (warnings []string) {
	const remedy = ", which counts as part of the secret; unless the other owner's secret has it too, save the file without it, as printf %s does"
	if bytes.HasPrefix(secret, []byte("\uFEFF")) {
		warnings = append(warnings, path+" starts with a byte-order mark"+remedy)
	}
	if bytes.HasSuffix(secret, []byte("\n")) {
		warnings = append(warnings, path+" ends with a line end"+remedy)
	}
	return warnings
}

// featureColumns finds the column of each feature, and describes all columns.
func featureColumns(file *table.File, s *clk.Schema) (picked []int, columns []Column, err error) {
	for _, header := range file.Header {
		columns = append(columns, Column{Header: header, Role: string(schema.RoleIgnore), Reason: "the schema does not use it"})
	}
	for _, feature := range s.Features {
		at := file.Column(feature.Identifier)
		if at < 0 {
			// The headers are not listed: in a file that has none, they are a person.
			return nil, nil, fmt.Errorf("%s: the header has no column %q; name the columns as the schema's identifiers do", file.Path, feature.Identifier)
		}
		if !columns[at].LeftOut() {
			return nil, nil, fmt.Errorf("%s: two features of the schema name the column %q; give each its own identifier, which changes no bits", file.Path, feature.Identifier)
		}
		picked, columns[at] = append(picked, at), Column{Header: file.Header[at], Role: string(schema.RoleText), Field: feature.Identifier}
	}
	return picked, columns, nil
}

// writeCLKs writes the file and completes the result, whose count of rows serves for progress.
func (j *job) writeCLKs(w io.Writer, source clk.Source, result *CLKEncoding) (*CLKEncoding, error) {
	counts, err := clk.Write(j.pool, w, source, j.step("encoding", "rows", result.File.Rows))
	if err != nil {
		return nil, err
	}
	file := &result.File
	file.Path, file.Rows, file.Unusable, file.Unlinked = source.File.Path, counts.Rows, counts.Empty, counts.Rows-counts.Empty
	result.Bits, result.Elapsed = source.Schema.Bits, time.Since(j.started)
	return result, nil
}
