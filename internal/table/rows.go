package table

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

// AppendRow appends cells as a line of CSV, which [OpenRows] and [RowParser] read back as they were.
func AppendRow(dst []byte, cells [][]byte) []byte {
	for _, cell := range cells {
		dst = append(AppendCell(dst, cell), ',')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

func plainRows(in *input, columns int) *delimited {
	return &delimited{text: &text{stream: &stream{input: in}, first: place{line: 2}}, separator: ',', columns: columns, headerLine: 1}
}

// OpenRows opens lines that AppendRow made as a table. Close calls release.
func OpenRows(name string, header []string, text *io.SectionReader, release func()) *File {
	in := newInput(name, text, text.Size())
	in.onClose(release)
	d := plainRows(in, len(header))
	d.blockBytes, _ = d.stream.blockBytes() // the size is known
	return &File{Path: name, Header: header, Size: text.Size(), parts: []*part{{input: in, format: d}}}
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
				name, i+1, plural(len(row), "cell"), len(names))
		}
		for k, cell := range row {
			cells[k] = append(cells[k][:0], cell...)
		}
		text = AppendRow(text, cells)
	}
	f := OpenRows(name, nil, io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))), func() {})
	f.first, f.options = f.parts[0], o
	f.first.format.(*delimited).columns = len(names)
	h := header{line: 1}
	for _, name := range names {
		h.names = append(h.names, strings.TrimSpace(name))
	}
	var err error
	if f.Header, err = h.distinct(f.first.input); err != nil {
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
	format *delimited
	block  Block
}

// NewRowParser returns a RowParser for rows of so many columns.
func NewRowParser(name string, columns int) *RowParser {
	return &RowParser{format: plainRows(newInput(name, nil, 0), columns)}
}

// Parse returns the rows of some whole lines. They hold until the next call.
func (p *RowParser) Parse(lines []byte) (*Block, error) {
	return &p.block, p.format.parseCopy(&p.block, lines)
}
