// Package delimited reads CSV, TSV and other text with a separator between its cells.
package delimited

import (
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// Table is the format of CSV and its kin.
type Table struct {
	*format.Text
	separator  separator
	columns    int
	headerLine int
}

// anyColumns lets rows of every width through while the header is sought.
const anyColumns = 0

// Open finds the separator and the header.
func Open(t *format.Text) (format.Format, format.Header, error) {
	d := &Table{Text: t}
	h, err := d.readHeader()
	return d, h, err
}

// Plain is the format of comma-separated rows in UTF-8 whose header is kept elsewhere.
func Plain(in *input.Input, columns int) *Table {
	return &Table{Text: format.PlainText(in, 2), separator: ',', columns: columns, headerLine: 1}
}

func (d *Table) Cut(from format.Place) (format.Cutter, error) {
	return d.CutAt(from, d.separator.lastRowEnd)
}

// Skim finds the rows that are not empty. It parses only those that might be empty or faulty.
func (d *Table) Skim(b *format.Block) (int, func(int) ([]string, error), error) {
	scratch := format.Block{KeepsBlank: b.KeepsBlank}
	text, spans := b.Text, b.Starts[:0]
	quote := format.IndexFrom(text, 0, '"')
	for start, end := 0, 0; start < len(text); start = end {
		if end = format.IndexFrom(text, start, '\n') + 1; end > quote {
			end = start + d.separator.rowEnd(text[start:])
			if end == start {
				return 0, nil, d.ParseCopy(&scratch, text[start:])
			}
			quote = format.IndexFrom(text, end, '"')
		}
		if row := text[start:end]; !d.separator.hasContent(row) || len(row) > format.MaxCellBytes {
			if err := d.ParseCopy(&scratch, row); err != nil {
				return 0, nil, err
			}
			if scratch.Len() == 0 {
				continue
			}
		}
		spans = append(spans, uint32(start), uint32(end))
	}
	b.Starts = spans
	return len(spans) / 2, func(i int) ([]string, error) {
		if err := d.ParseCopy(&scratch, text[spans[2*i]:spans[2*i+1]]); err != nil {
			return nil, err
		}
		return scratch.Strings(0, d.columns), nil
	}, nil
}

func (s separator) hasContent(row []byte) bool {
	for _, c := range row {
		if s.isContent(c) {
			return true
		}
	}
	return false
}

// ParseCopy parses some whole lines into b, and leaves them as they are.
func (d *Table) ParseCopy(b *format.Block, text []byte) error {
	b.Text = append(b.Text[:0], text...)
	return d.Parse(b)
}
