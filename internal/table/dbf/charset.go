package dbf

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/bloomlink/bloomlink/internal/table/charset"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/transform"
)

// languageDrivers gives the language drivers that name each code page.
var languageDrivers = []struct {
	encoding encoding.Encoding
	drivers  string
}{
	{charmap.CodePage437, "\x01\x09\x0b\x0d\x0f\x11\x15\x18\x19\x1b"},
	{charmap.CodePage850, "\x02\x0a\x0e\x10\x12\x14\x16\x1a\x1d\x25\x37"},
	{charmap.CodePage852, "\x1f\x22\x23\x40\x64"},
	{charmap.CodePage860, "\x24"},
	{charmap.CodePage863, "\x1c"},
	{charmap.CodePage865, "\x08\x17\x66"},
	{charmap.CodePage866, "\x26\x65"},
	{charmap.Windows874, "\x50\x7c"},
	{charmap.Windows1250, "\xc8"},
	{charmap.Windows1251, "\xc9"},
	{charmap.Windows1252, "\x03\x57\x58\x59"},
	{charmap.Windows1253, "\xcb"},
	{charmap.Windows1254, "\xca"},
	{charmap.Windows1255, "\x7d"},
	{charmap.Windows1256, "\x7e"},
	{charmap.Windows1257, "\xcc"},
	{charmap.Macintosh, "\x04"},
	{charmap.MacintoshCyrillic, "\x96"},
	{japanese.ShiftJIS, "\x13\x7b"},
	{simplifiedchinese.GBK, "\x4d\x7a"},
	{korean.EUCKR, "\x4e\x79"},
	{traditionalchinese.Big5, "\x4f\x78"},
}

// cellCharset decodes one cell at a time, since widths are counted in the file's own bytes.
type cellCharset struct {
	charset.Charset
	encoding encoding.Encoding
	// named is true if the header chose the encoding.
	named bool
	// settled is true once the user or the first records have borne the encoding out.
	settled bool
}

// chooseCharset checks its choice against the first records.
func (d *file) chooseCharset(encodingName string, insist bool, records []byte) error {
	e, err := charset.Find(encodingName)
	if err != nil {
		return err
	}
	c, insists := &d.charset, insist && encodingName != ""
	if ascii, _ := e.NewDecoder().String("Az"); ascii != "Az" {
		if insists {
			return d.Fault(0,
				"a DBF file cannot be in %s; leave out Options.Encoding, or name a code page such as cp850",
				encodingName)
		}
		e = encoding.Nop // it was meant for the other file
	}
	for _, page := range languageDrivers {
		if !insists && format.IsAmong(d.driver, page.drivers) {
			e, c.named = page.encoding, true
		}
	}
	text := d.textOf(records)
	c.Charset, c.encoding = charset.New(e, nil), e
	c.settled = insists || charset.ASCIILength(text) < len(text)
	return d.checkNotUTF8(text, 1)
}

// textOf joins the text fields of each record as a line, without letters that would be cut in two if they were UTF-8.
func (d *file) textOf(records []byte) (text []byte) {
	if charset.ASCIILength(records) == len(records) {
		return nil
	}
	for record := range slices.Chunk(records, d.recordBytes) {
		start := len(text)
		for i := range d.fields {
			if f := &d.fields[i]; f.kind == textKind && record[0] != deletedFlag {
				value, full := trimText(f.in(record))
				if full {
					value = value[:wholeRunes(value)]
				}
				text = append(append(text, value...), ',')
			}
		}
		for at := format.IndexFrom(text, start, '\n'); at < len(text); at = format.IndexFrom(text, at, '\n') {
			text[at] = ' '
		}
		text = append(text, '\n')
	}
	return text
}

// checkNotUTF8 takes the textOf some records, and the number of the first.
func (d *file) checkNotUTF8(text []byte, row int) error {
	at := d.charset.FirstOfUTF8(text)
	if at < 0 {
		return nil
	}
	if row += format.CountLines(text[:at]); d.charset.named {
		return d.Fault(row, "the text is UTF-8, though the header names %v; "+
			"pass Options.Encoding utf-8, and with two files give B its own with Options.EncodingB", d.charset.Page)
	}
	return d.Fault(row, charset.IsUTF8)
}

// appendText appends value as UTF-8. If it is full, the field's width may have cut its last letter in two.
func (c *cellCharset) appendText(dst, value []byte, full bool) (_ []byte, fits bool) {
	if charset.ASCIILength(value) == len(value) {
		return append(dst, value...), true
	}
	start := len(dst)
	switch {
	case c.Page != nil:
		dst = c.AppendDecoded(dst, value)
	case c.Converted:
		room := utf8.UTFMax * len(value)
		dst = slices.Grow(dst, room)
		n, _, err := c.encoding.NewDecoder().Transform(dst[start:start+room], value, !full)
		if dst = dst[:start+n]; err != nil && err != transform.ErrShortSrc {
			return dst, false
		}
	default:
		// The É that ends a JOSÉ in a code page looks like half a letter too. Most accented ones start with 0xc3.
		if whole := wholeRunes(value); full && (c.settled || bytes.HasPrefix(value[whole:], []byte{0xc3})) {
			value = value[:whole]
		}
		dst = append(dst, value...)
	}
	return dst, c.FirstMisfit(dst[start:]) < 0
}

// wholeRunes returns the length of text without an unfinished character of UTF-8 at its end.
func wholeRunes(text []byte) int {
	if len(text) > 0 {
		if n := len(charset.DropLastRune(text)); !utf8.FullRune(text[n:]) {
			return n
		}
	}
	return len(text)
}

func (c *cellCharset) misfit() string {
	if c.named {
		return "some bytes do not fit the code page that the header names; " +
			"pass the right one with Options.Encoding, and with two files give B its own with Options.EncodingB"
	}
	return c.Charset.Misfit()
}
