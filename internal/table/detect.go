package table

import (
	"bytes"
	"regexp"

	"github.com/bloomlink/bloomlink/internal/table/dbf"
	"github.com/bloomlink/bloomlink/internal/table/delimited"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
	"github.com/bloomlink/bloomlink/internal/table/jsonl"
	"github.com/bloomlink/bloomlink/internal/table/parquet"
	"github.com/bloomlink/bloomlink/internal/table/xlsx"
)

const sasMark = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xc2\xea\x81\x60\xb3\x14\x11\xcf"

func matches(pattern string) func([]byte) bool { return regexp.MustCompile(pattern).Match }

func hasMark(start string) func([]byte) bool {
	return func(mark []byte) bool { return bytes.HasPrefix(mark, []byte(start)) }
}

// refusals lists files that users may well bring, but that are no table or cannot be read as one.
var refusals = []struct {
	fits  func(mark []byte) bool
	cause string
}{
	// Read as a table, a key could end up in a result or a message.
	{matches(`^bloomlink key \d`), "this is a key, not a table; give it only to encode, as `keyPath`"},
	{
		matches(`^bloomlink sealed \d`),
		"this is a sealed file, not a table; give its path to link, with another sealed file, or to audit",
	},
	{matches(`^bloomlink pairs \d`), "this is a linker's file of pairs, not a table; give its path to lookup"},
	{matches(`^bloomlink shard \d`), "this is a shard, not a table; give it to merge"},
	{hasMark(sasMark), "this is a SAS data set; export it as CSV or Parquet"},
	{hasMark("HEADER RECORD*******LIB"), "this is a SAS transport file; export it as CSV or Parquet"},
	{matches(`^(<stata_dta>|[\x66-\x73][\x01\x02]\x01)`), "this is a Stata file; export it as CSV or Parquet"},
	{matches(`^\$FL[23]@\(#\)`), "this is an SPSS file; export it as CSV or Parquet"},
	{matches(`^.{0,40}ASCII SPSS PORT FILE`), "this is an SPSS portable file; export it as CSV or Parquet"},
	{
		matches(`(?i)^\x{feff}?\s*(<(!doctype html|!--|(html|head|body|meta|style|table|div)[\s>])|MIME-Version:)`),
		"this is a web page (HTML), even if it is named .xls; open it in a spreadsheet and save it as xlsx or CSV",
	},
	{
		matches(`^\x{feff}?\s*<\?xml\s`),
		"this is XML, even if it is named .xls; open it in a spreadsheet and save it as xlsx or CSV",
	},
}

// openFormat tells the format by the file's first bytes, since a pipe has no name to go by.
func openFormat(in *input.Input, o Options, keys *jsonl.Keys) (format.Format, format.Header, error) {
	s, mark, err := input.OpenStream(in)
	if err != nil {
		return nil, format.Header{}, err
	}
	for _, r := range refusals {
		if r.fits(mark) {
			return nil, format.Header{}, in.Fault(0, "%s", r.cause)
		}
	}
	columnar, workbook := parquet.Detect(mark), xlsx.Detect(mark)
	switch {
	case (columnar || workbook) && !s.Seeks():
		return nil, format.Header{}, in.Fault(0,
			"Parquet files and workbooks cannot be read while compressed again; unpack it first")
	case columnar:
		return parquet.Open(in)
	case workbook:
		return xlsx.Open(in, o.Sheet)
	case dbf.Detect(mark):
		return dbf.Open(s, o.Encoding, o.Insist)
	}
	t, err := format.OpenText(s, mark, o.Encoding)
	if err != nil {
		return nil, format.Header{}, err
	}
	if jsonl.Detect(t.Head) {
		return jsonl.Open(t, keys)
	}
	return delimited.Open(t)
}
