package table

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

// format reads the rows of one kind of file, in two steps. Cutting a block out of the
// file is done by one goroutine at a time, so as much as possible is left to parsing.
type format interface {
	// cut starts at the first row, or at the offset and the line of an earlier block.
	// From there it must give the same blocks every time.
	cut(from place) (cutter, error)
	// parse finds a block's rows. After a fault, the block holds those that come before it.
	parse(b *Block) error
}

type cutter interface {
	// next sets the block's place and sum, and whatever parse needs.
	next(b *Block) (last bool, err error)
	close()
}

// place is where a block starts in its file. The zero value is the first row.
type place struct {
	// offset means what the format likes. It is zero if reading cannot start there.
	offset int64
	line   int
}

// skimmer is a format that can count a block's rows for less than it takes to parse them.
type skimmer interface {
	// skim returns the number of rows, and a function that gives the cells of one.
	skim(b *Block) (rows int, row func(i int) ([]string, error), err error)
}

// header is the names of a file's columns, as the file has them, and where they stand.
type header struct {
	names []string
	line  int
}

// markBytes is enough of a file to tell its format by.
const markBytes = 512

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
	{matches(`^bloomlink key \d`), "this is a key, not a table; give it only to encode, as --key"},
	{matches(`^bloomlink sealed \d`), "this is a sealed file, not a table; give its path to link, with another sealed file, or to audit"},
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
func openFormat(in *input, o Options, keys *keys) (format, header, error) {
	s, mark, err := openStream(in)
	if err != nil {
		return nil, header{}, err
	}
	for _, r := range refusals {
		if r.fits(mark) {
			return nil, header{}, fmt.Errorf("%s: %s", in.name, r.cause)
		}
	}
	parquet, workbook := isParquet(mark), bytes.HasPrefix(mark, []byte("PK\x03\x04")) || bytes.HasPrefix(mark, []byte("\xd0\xcf\x11\xe0"))
	switch {
	case (parquet || workbook) && !s.seeks():
		return nil, header{}, fmt.Errorf("%s: Parquet files and workbooks cannot be read while compressed again; unpack it first", in.name)
	case parquet:
		return openParquet(in)
	case workbook:
		return openWorkbook(in, o)
	case isDBF(mark):
		return openDBF(s, o)
	}
	t, err := openText(s, mark, o.Encoding)
	if err != nil {
		return nil, header{}, err
	}
	if isJSON(t.head) {
		return openJSONLines(t, keys)
	}
	return openDelimited(t)
}

// distinct returns the names of the columns. It makes one up for each that has none, and numbers those that repeat.
func (h header) distinct(in *input) ([]string, error) {
	if len(h.names) > MaxColumns {
		return nil, in.fault(h.line, "the header has %d columns, more than the limit of %d; keep only those that describe the person", len(h.names), MaxColumns)
	}
	names, taken := slices.Clone(h.names), make(map[string]bool, len(h.names))
	for i, name := range names {
		if name == "" {
			names[i] = fmt.Sprintf("column %d", i+1)
		}
		taken[names[i]] = true
	}
	numbers := make(map[string]int, len(names))
	for i, name := range names {
		if numbers[name]++; numbers[name] == 1 {
			continue
		}
		for taken[fmt.Sprintf("%s_%d", name, numbers[name])] {
			numbers[name]++
		}
		names[i] = fmt.Sprintf("%s_%d", name, numbers[name])
	}
	return names, nil
}
