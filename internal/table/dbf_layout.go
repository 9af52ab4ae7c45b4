package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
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
	dbfEntryBytes     = 32
	maxDBFHeaderBytes = 1<<16 - 1

	dbfVersions      = "\x02\x03\x04\x05\x43\x63\x7b\x83\x8b\x8e\xb3\xcb\xe5\xf5\xfb" + visualFoxPro + dbfLevel7
	visualFoxPro     = "\x30\x31\x32"
	dbfLevel7        = "\x04\x8c"
	dbfTypes         = "BCDFGILMNOPQTVWY0@+"
	dbfLevel7TypeAt  = 68 + 32
	dbfFirstTypeAt   = dbfEntryBytes + 11
	dbfNullableField = 0x02
)

type dbfLayout struct {
	records, headerBytes, recordBytes int
	driver                            byte
	fields                            []dbfField
}

type dbfField struct {
	name       []byte
	kind       dbfKind
	start, end int
	// null marks a record in which the field has no value, and short one in which its last byte is its length.
	null, short dbfBit
}

// dbfBit is one bit of a record. The zero value is never set.
type dbfBit struct {
	at   int
	mask byte
}

func (b dbfBit) isSet(record []byte) bool { return record[b.at]&b.mask != 0 }

func (l *dbfLayout) offsetOf(record int) int64 {
	return int64(l.headerBytes) + int64(record)*int64(l.recordBytes)
}

func isAmong(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// isDBF needs more than the version, which may be a letter or a digit. No text has three zeros in a row, even in UTF-16.
func isDBF(mark []byte) bool {
	return len(mark) > dbfFirstTypeAt && isAmong(mark[0], dbfVersions) && bytes.Contains(mark[:dbfEntryBytes], []byte{0, 0, 0}) &&
		(isAmong(mark[dbfFirstTypeAt], dbfTypes) || isLevel7(mark))
}

// isLevel7 goes by the place of the first type too, since version 4 is also that of some older tables.
func isLevel7(head []byte) bool {
	return len(head) > dbfLevel7TypeAt && isAmong(head[0], dbfLevel7) && !isAmong(head[dbfFirstTypeAt], dbfTypes) && isAmong(head[dbfLevel7TypeAt], dbfTypes)
}

var errDBFHeader = errors.New("the header of this DBF file is cut short or damaged; get the file again")

// readDBFLayout takes the start of a file that isDBF has accepted.
func readDBFLayout(head []byte) (dbfLayout, error) {
	l := dbfLayout{
		records:     int(binary.LittleEndian.Uint32(head[4:])),
		headerBytes: int(binary.LittleEndian.Uint16(head[8:])),
		recordBytes: int(binary.LittleEndian.Uint16(head[10:])),
		driver:      head[29],
	}
	switch {
	case isLevel7(head):
		return l, errors.New("this is a table of dBase level 7, which cannot be read; save it as dBase III or IV, or as CSV")
	case head[15] == 1:
		return l, errors.New("this DBF file is encrypted; export it without a password")
	case l.headerBytes > len(head):
		return l, errDBFHeader
	}
	var entries [][]byte
	for at := dbfEntryBytes; at+dbfEntryBytes <= l.headerBytes && head[at] != '\r' && head[at+11] != 0; at += dbfEntryBytes {
		entries = append(entries, head[at:at+dbfEntryBytes])
	}
	// Some writers leave decimals in a field of text, so only the size of a record tells what that byte means.
	for _, wide := range []bool{true, false} {
		if fields, size := placeDBFFields(entries, wide); size == l.recordBytes {
			err := l.addFields(fields, entries, isAmong(head[0], visualFoxPro))
			return l, err
		}
	}
	return l, errDBFHeader
}

func placeDBFFields(entries [][]byte, wide bool) (fields []dbfField, recordBytes int) {
	recordBytes = 1
	for _, entry := range entries {
		width := int(entry[16])
		if wide && entry[11] == 'C' {
			width += int(entry[17]) << 8
		}
		name, _, _ := bytes.Cut(entry[:11], []byte{0})
		fields = append(fields, dbfField{name: bytes.Clone(name), start: recordBytes, end: recordBytes + width})
		recordBytes += width
	}
	return fields, recordBytes
}

// addFields leaves out Visual FoxPro's hidden field _NullFlags, and hands out its bits in the order of the others.
func (l *dbfLayout) addFields(fields []dbfField, entries [][]byte, visual bool) error {
	var flags dbfField
	for i, entry := range entries {
		if entry[11] == '0' {
			flags = fields[i]
		}
	}
	used := 0
	nextBit := func() (bit dbfBit) {
		if at := flags.start + used/8; at < flags.end {
			bit = dbfBit{at, 1 << (used % 8)}
		}
		used++
		return bit
	}
	for i, f := range fields {
		letter := entries[i][11]
		if letter == '0' {
			continue
		}
		if f.kind = dbfKindOf(letter, f.end-f.start, visual); f.kind == dbfUnknown {
			return fmt.Errorf("the field %q has the type %q and the width %d, which cannot be read; save the table as dBase III or as CSV", f.name, letter, f.end-f.start)
		}
		if letter == 'V' || letter == 'Q' {
			f.short = nextBit()
		}
		if visual && entries[i][18]&dbfNullableField != 0 {
			f.null = nextBit()
		}
		l.fields = append(l.fields, f)
	}
	if len(l.fields) == 0 {
		return errDBFHeader
	}
	return nil
}

func (d *dbf) names() ([]string, error) {
	names := make([]string, len(d.fields))
	for i, f := range d.fields {
		name, fits := d.charset.appendText(nil, f.name, len(f.name) >= 10)
		if !fits {
			return nil, d.fault(0, "in the name of field %d, %s", i+1, d.charset.misfit())
		}
		names[i] = string(bytes.TrimSpace(name))
	}
	return names, nil
}
