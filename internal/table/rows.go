package table

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/bloomlink/bloomlink/internal/table/delimited"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// AppendRow appends cells as a line of CSV, which [OpenRows] and [RowParser] read back as they were.
func AppendRow(dst []byte, cells [][]byte) []byte {
	for _, cell := range cells {
		dst = append(AppendCell(dst, cell), ',')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

// New returns the table of an input whose format and header are known.
func New(in *input.Input, header []string, rows format.Format) *File {
	size, _ := in.Size() // a failed read shows again in the first scan
	p := &part{Input: in, format: rows}
	return &File{Path: in.Name, Header: header, Size: size, parts: []*part{p}, first: p}
}

// OpenRows opens lines that AppendRow made as a table. Close calls release.
func OpenRows(name string, header []string, text *io.SectionReader, release func()) *File {
	in := input.New(name, text, text.Size())
	in.OnClose(release)
	return New(in, header, delimited.Plain(in, len(header)))
}

// FromRows makes a table of a copy of some rows. It reads as the CSV file that holds them would, so
// messages put the first row on line 2. Of the options, Encoding, Insist and Sheet do not apply.
func FromRows(name string, names []string, rows [][]string, o Options) (*File, error) {
	if len(names) == 0 {
		return nil, fmt.Errorf("%s: the header is empty; name each column", name)
	}
	var text []byte
	cells := make([][]byte, len(names))
	for i, row := range rows {
		if len(row) != len(names) {
			return nil, fmt.Errorf("%s: row %d has %s but the header has %d; give each row a cell for each column",
				name, i+1, format.Plural(len(row), "cell"), len(names))
		}
		for k, cell := range row {
			cells[k] = append(cells[k][:0], cell...)
		}
		text = AppendRow(text, cells)
	}
	f := OpenRows(name, names, io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))), func() {})
	f.options = o
	h := format.Header{Line: 1}
	for _, name := range names {
		h.Names = append(h.Names, strings.TrimSpace(name))
	}
	var err error
	if f.Header, err = distinct(h, f.first.Input); err != nil {
		return nil, err
	}
	f.UseChart(o.Chart)
	if err := f.checkHasRows(); err != nil {
		return nil, err
	}
	return f, nil
}

// RowParser parses lines that AppendRow made. It serves one goroutine.
type RowParser struct {
	format *delimited.Table
	block  Block
}

// NewRowParser returns a RowParser for rows of so many columns.
func NewRowParser(name string, columns int) *RowParser {
	return &RowParser{format: delimited.Plain(input.New(name, nil, 0), columns)}
}

// Parse returns the rows of some whole lines. They hold until the next call.
func (p *RowParser) Parse(lines []byte) (*Block, error) {
	return &p.block, p.format.ParseCopy(&p.block, lines)
}
