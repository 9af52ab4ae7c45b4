package dbf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// The header of a DBF file, whose numbers are little-endian:
//
//	0      version              32 bytes for each field:
//	4-7    number of records      0-10  name, ended by a zero
//	8-9    bytes in the header    11    type
//	10-11  bytes in a record      16    width
//	15     1 if encrypted         17    decimals, or the high byte of a text's width
//	29     language driver        18    flags, in Visual FoxPro
//
// A CR follows the last field. What comes after it, such as Visual FoxPro's link to its database, is not needed.
const (
	entryBytes     = 32
	maxHeaderBytes = 1<<16 - 1

	versions      = "\x02\x03\x04\x05\x43\x63\x7b\x83\x8b\x8e\xb3\xcb\xe5\xf5\xfb" + visualFoxPro + level7
	visualFoxPro  = "\x30\x31\x32"
	level7        = "\x04\x8c"
	typeLetters   = "BCDFGILMNOPQTVWY0@+"
	level7TypeAt  = 68 + 32
	firstTypeAt   = entryBytes + 11
	nullableField = 0x02
)

type layout struct {
	records, headerBytes, recordBytes int
	driver                            byte
	fields                            []field
}

type field struct {
	name       []byte
	kind       fieldKind
	start, end int
	// null marks a record in which the field has no value, and short one in which its last byte is its length.
	null, short flagBit
}

// flagBit is one bit of a record. The zero value is never set.
type flagBit struct {
	at   int
	mask byte
}

func (b flagBit) isSet(record []byte) bool { return record[b.at]&b.mask != 0 }

func (l *layout) offsetOf(record int) int64 {
	return int64(l.headerBytes) + int64(record)*int64(l.recordBytes)
}

// Detect reports whether a file starts as DBF does. That takes more than the version, which may be
// a letter or a digit. No text has three zeros in a row, even in UTF-16.
func Detect(mark []byte) bool {
	return len(mark) > firstTypeAt && format.IsAmong(mark[0], versions) &&
		bytes.Contains(mark[:entryBytes], []byte{0, 0, 0}) &&
		(format.IsAmong(mark[firstTypeAt], typeLetters) || isLevel7(mark))
}

// isLevel7 goes by the place of the first type too, since version 4 is also that of some older tables.
func isLevel7(head []byte) bool {
	return len(head) > level7TypeAt && format.IsAmong(head[0], level7) &&
		!format.IsAmong(head[firstTypeAt], typeLetters) && format.IsAmong(head[level7TypeAt], typeLetters)
}

var errHeader = errors.New("the header of this DBF file is cut short or damaged; get the file again")

// readLayout takes the start of a file that Detect has accepted.
func readLayout(head []byte) (layout, error) {
	l := layout{
		records:     int(binary.LittleEndian.Uint32(head[4:])),
		headerBytes: int(binary.LittleEndian.Uint16(head[8:])),
		recordBytes: int(binary.LittleEndian.Uint16(head[10:])),
		driver:      head[29],
	}
	switch {
	case isLevel7(head):
		return l, errors.New("this is a table of dBase level 7, which cannot be read; " +
			"save it as dBase III or IV, or as CSV")
	case head[15] == 1:
		return l, errors.New("this DBF file is encrypted; export it without a password")
	case l.headerBytes > len(head):
		return l, errHeader
	}
	var entries [][]byte
	for at := entryBytes; at+entryBytes <= l.headerBytes && head[at] != '\r' && head[at+11] != 0; at += entryBytes {
		entries = append(entries, head[at:at+entryBytes])
	}
	// Some writers leave decimals in a field of text, so only the size of a record tells what that byte means.
	for _, wide := range []bool{true, false} {
		if fields, size := placeFields(entries, wide); size == l.recordBytes {
			err := l.addFields(fields, entries, format.IsAmong(head[0], visualFoxPro))
			return l, err
		}
	}
	return l, errHeader
}

func placeFields(entries [][]byte, wide bool) (fields []field, recordBytes int) {
	recordBytes = 1
	for _, entry := range entries {
		width := int(entry[16])
		if wide && entry[11] == 'C' {
			width += int(entry[17]) << 8
		}
		name, _, _ := bytes.Cut(entry[:11], []byte{0})
		fields = append(fields, field{name: bytes.Clone(name), start: recordBytes, end: recordBytes + width})
		recordBytes += width
	}
	return fields, recordBytes
}

// addFields leaves out Visual FoxPro's hidden field _NullFlags, and hands out its bits in the order of the others.
func (l *layout) addFields(fields []field, entries [][]byte, visual bool) error {
	var flags field
	for i, entry := range entries {
		if entry[11] == '0' {
			flags = fields[i]
		}
	}
	used := 0
	nextBit := func() (bit flagBit) {
		if at := flags.start + used/8; at < flags.end {
			bit = flagBit{at, 1 << (used % 8)}
		}
		used++
		return bit
	}
	for i, f := range fields {
		letter := entries[i][11]
		if letter == '0' {
			continue
		}
		if f.kind = kindOf(letter, f.end-f.start, visual); f.kind == unknownKind {
			return fmt.Errorf("the field %q has the type %q and the width %d, which cannot be read; "+
				"save the table as dBase III or as CSV", f.name, letter, f.end-f.start)
		}
		if letter == 'V' || letter == 'Q' {
			f.short = nextBit()
		}
		if visual && entries[i][18]&nullableField != 0 {
			f.null = nextBit()
		}
		l.fields = append(l.fields, f)
	}
	if len(l.fields) == 0 {
		return errHeader
	}
	return nil
}

func (d *file) names() ([]string, error) {
	names := make([]string, len(d.fields))
	for i, f := range d.fields {
		name, fits := d.charset.appendText(nil, f.name, len(f.name) >= 10)
		if !fits {
			return nil, d.Fault(0, "in the name of field %d, %s", i+1, d.charset.misfit())
		}
		names[i] = string(bytes.TrimSpace(name))
	}
	return names, nil
}
