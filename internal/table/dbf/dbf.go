// Package dbf reads the tables of dBase and FoxPro.
package dbf

import (
	"bytes"
	"io"
	"slices"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
	"github.com/zeebo/xxh3"
)

// file is the format of dBase and FoxPro: a header that describes the fields, then
// records of one size, each a flag and the fields side by side, then perhaps an end mark.
type file struct {
	*input.Stream
	layout
	charset      cellCharset
	blockRecords int
}

const (
	deletedFlag = '*'
	endMark     = 0x1a
)

// Open reads the header. The encoding applies if the header names no code page, or if insist is set.
func Open(s *input.Stream, encodingName string, insist bool) (format.Format, format.Header, error) {
	s.Unit = "row"
	head, _, err := s.Start(maxHeaderBytes + format.MaxHeaderBytes)
	if err != nil {
		return nil, format.Header{}, err
	}
	d := &file{Stream: s}
	if d.layout, err = readLayout(head); err != nil {
		return nil, format.Header{}, s.Fault(0, "%v", err)
	}
	records := head[d.headerBytes:]
	if d.isImploded(records) {
		return nil, format.Header{}, s.Fault(0,
			"this is a compressed .dbc file of DATASUS; convert it to DBF first, with TabWin or dbc2dbf")
	}
	whole := min(len(records)/d.recordBytes, d.records) * d.recordBytes
	if err := d.chooseCharset(encodingName, insist, records[:whole]); err != nil {
		return nil, format.Header{}, err
	}
	blockBytes, err := format.StreamBlockBytes(s)
	if err != nil {
		return nil, format.Header{}, err
	}
	// A field of no width still takes a cell.
	d.blockRecords = max(blockBytes/max(d.recordBytes, len(d.fields)), 1)
	names, err := d.names()
	return d, format.Header{Names: names}, err
}

// isImploded looks past a checksum of four bytes for the two with which PKWare's
// "implode" starts. A whole table may have them too, in a binary field.
func (d *file) isImploded(records []byte) bool {
	if len(records) < 6 || records[4] > 1 || records[5] < 4 || records[5] > 6 {
		return false
	}
	size, _ := d.Size()
	return !isFlag(records[0]) || d.Seeks() && size < d.offsetOf(d.records)
}

// isFlag reports whether a record can start with c. Some writers leave a zero for the space.
func isFlag(c byte) bool { return c == ' ' || c == deletedFlag || c == 0 }

type cutter struct {
	*file
	reader io.ReadCloser
	// done counts the records above the next block.
	done int
}

func (d *file) Cut(from format.Place) (format.Cutter, error) {
	done := int(min(max(from.Offset-d.offsetOf(0), 0)/int64(d.recordBytes), int64(d.records)))
	reader, err := d.From(d.offsetOf(done))
	return &cutter{d, reader, done}, err
}

func (c *cutter) Next(b *format.Block) (last bool, err error) {
	count := min(c.blockRecords, c.records-c.done)
	b.Text = slices.Grow(b.Text[:0], count*c.recordBytes)[:count*c.recordBytes]
	n, _, err := input.Fill(c.reader, b.Text)
	if err != nil {
		return false, input.ReadError(c.Name, err)
	}
	if n < len(b.Text) {
		return false, c.cutShort(c.done + n/c.recordBytes + 1)
	}
	b.Place = format.Place{Offset: c.offsetOf(c.done), FirstLine: c.done + 1}
	b.Sum = xxh3.Hash(b.Text)
	if !c.Seeks() {
		b.Offset = 0
	}
	if c.done += count; c.done < c.records {
		return false, nil
	}
	return true, c.checkRest()
}

func (d *file) cutShort(row int) error {
	return d.Fault(row, "the file ends here, though its header gives the number of rows as %d; get the file again",
		d.records)
}

// checkRest refuses records that the header does not count. Padding may follow the last
// record, and anything may follow an end mark: packing a table leaves old records there.
func (c *cutter) checkRest() error {
	buffer := make([]byte, c.recordBytes*(1+4096/c.recordBytes))
	for first, marked := true, false; ; first = false {
		n, ended, err := input.Fill(c.reader, buffer)
		if err != nil {
			return input.ReadError(c.Name, err)
		}
		marked = marked || first && n > 0 && buffer[0] == endMark
		if !marked && len(bytes.Trim(buffer[:n-n%c.recordBytes], " \x00\x1a\r\n")) > 0 {
			return c.Fault(c.records+1, "the file goes on, though its header gives the number of rows as %d; "+
				"repair the table or export it again", c.records)
		}
		// A compressed file is checked only at its end.
		if ended || marked && c.Seeks() {
			return nil
		}
	}
}

func (c *cutter) Close() { c.reader.Close() }
