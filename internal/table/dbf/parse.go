package dbf

import (
	"bytes"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

func (d *file) Parse(b *format.Block) error {
	records := b.Begin(len(d.fields))
	if !d.charset.settled && d.charset.Page != nil {
		if err := d.checkNotUTF8(d.textOf(records), b.FirstLine); err != nil {
			return err
		}
	}
	return d.eachRow(b, records, func(record []byte, line int) error {
		first := len(b.Starts) - 1
		if err := d.addCells(b, record, line); err != nil {
			return err
		}
		// Unlike endRow, this keeps a row whose only values are unwanted. No record can pass a limit on size.
		b.AddRow(first, line)
		return nil
	})
}

// Skim numbers the records that are rows.
func (d *file) Skim(b *format.Block) (int, func(int) ([]string, error), error) {
	b.Starts = b.Starts[:0]
	err := d.eachRow(b, b.Text, func(_ []byte, line int) error {
		b.Starts = append(b.Starts, uint32(line-b.FirstLine))
		return nil
	})
	var one format.Block
	return len(b.Starts), func(i int) ([]string, error) {
		number := int(b.Starts[i])
		one.Begin(len(d.fields))
		if err := d.addCells(&one, b.Text[number*d.recordBytes:], b.FirstLine+number); err != nil {
			return nil, err
		}
		return one.Strings(0, len(d.fields)), nil
	}, err
}

// eachRow passes over the records of a block that are deleted or empty.
func (d *file) eachRow(b *format.Block, records []byte, each func(record []byte, line int) error) error {
	var room []byte
	for line := b.FirstLine; len(records) > 0; line, records = line+1, records[d.recordBytes:] {
		switch record := records[:d.recordBytes]; {
		case record[0] == endMark:
			return d.cutShort(line)
		case !isFlag(record[0]):
			return d.Fault(line, "the row does not start where the header says, so the file is damaged; get it again")
		case record[0] != deletedFlag && (b.KeepsBlank || d.hasValue(record, &room)):
			if err := each(record, line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *file) hasValue(record []byte, room *[]byte) bool {
	for i := range d.fields {
		f := &d.fields[i]
		if value := f.in(record); f.kind == textKind && len(value) > 0 && format.IsVisible(value[0]) {
			return true
		}
		cell, fits := d.appendCell((*room)[:0], f, record)
		if *room = cell; !fits || len(bytes.TrimSpace(cell)) > 0 {
			return true
		}
	}
	return false
}

func (d *file) addCells(b *format.Block, record []byte, line int) error {
	for i := range d.fields {
		if b.Wanted == nil || b.Wanted[i] {
			var fits bool
			if b.Text, fits = d.appendCell(b.Text, &d.fields[i], record); !fits {
				return d.Fault(line, "%s", d.charset.misfit())
			}
		}
		b.EndCell()
	}
	return nil
}
