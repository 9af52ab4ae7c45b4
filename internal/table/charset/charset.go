// Package charset turns text into UTF-8, and finds the bytes that do not fit its encoding.
package charset

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Find takes the names used on the web (cp1252, utf8) and those of IANA
// (cp850). UTF-8 gives encoding.Nop, since it is checked later and in parallel.
func Find(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(name)
	if err != nil {
		found, _ = ianaindex.IANA.Encoding(name)
	}
	switch {
	case name == "" || found == unicode.UTF8:
		return encoding.Nop, nil
	case found == nil || found == encoding.Replacement:
		return nil, fmt.Errorf("unknown encoding %q; "+
			"pass Options.Encoding a name such as utf-8, windows-1252, cp850 or utf-16le", name)
	}
	return found, nil
}

// Decode reads r as UTF-8. A byte-order mark overrides e.
func Decode(r io.Reader, e encoding.Encoding) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(e.NewDecoder()))
}

// ByteOrderMark is that of UTF-8.
const ByteOrderMark = "\ufeff"

// Charset is what is known of a file's encoding.
type Charset struct {
	// Converted is false for UTF-8.
	Converted bool
	// Page is set for a code page that is ASCII below 128.
	Page *charmap.Charmap
}

// New lets a byte-order mark override e. Only the marks of UTF-16 start with 0xfe or 0xff.
func New(e encoding.Encoding, mark []byte) Charset {
	switch page, _ := e.(*charmap.Charmap); {
	case len(mark) >= 2 && mark[0] >= 0xfe && mark[1] >= 0xfe:
		return Charset{Converted: true}
	case e == encoding.Nop || bytes.HasPrefix(mark, []byte(ByteOrderMark)):
		return Charset{}
	case page != nil && page.DecodeByte('A') == 'A':
		return Charset{true, page}
	}
	return Charset{Converted: true}
}

// AppendDecoded appends text that is in the code page, as UTF-8.
func (c Charset) AppendDecoded(dst, text []byte) []byte {
	for {
		n := ASCIILength(text)
		if dst = append(dst, text[:n]...); n == len(text) {
			return dst
		}
		dst, text = utf8.AppendRune(dst, c.Page.DecodeByte(text[n])), text[n+1:]
	}
}

// Ones spreads a byte over a word when multiplied by it.
const Ones = 0x0101010101010101

// ASCIILength returns the length of the ASCII that text starts with.
func ASCIILength(text []byte) (n int) {
	for len(text)-n >= 8 && binary.LittleEndian.Uint64(text[n:])&(0x80*Ones) == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// FirstMisfit returns the index in decoded text of the first character that did
// not fit the encoding, or -1. A decoder leaves U+FFFD there. In a file that is
// UTF-8 already, U+FFFD is a character like any other.
func (c Charset) FirstMisfit(text []byte) int {
	if c.Converted {
		return bytes.IndexRune(text, utf8.RuneError)
	}
	if utf8.Valid(text) {
		return -1
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}

// Misfit gives the cause and the remedy of a character that firstMisfit found.
func (c Charset) Misfit() string {
	if c.Converted {
		return "some bytes do not fit the encoding; pass the right one with Options.Encoding, or save the file as UTF-8"
	}
	return "the text is not UTF-8; name its encoding, for example Options.Encoding windows-1252"
}

// FirstOfUTF8 returns the index of the first accented letter in text that is said to be in a code
// page but is UTF-8 throughout, or -1. Any bytes fit a code page, so names would be garbled in silence.
func (c Charset) FirstOfUTF8(text []byte) int {
	if c.Page == nil || len(text) == 0 {
		return -1
	}
	if text = DropLastRune(text); ASCIILength(text) == len(text) || !utf8.Valid(text) {
		return -1
	}
	return ASCIILength(text)
}

// IsUTF8 gives the cause and the remedy of a letter that firstOfUTF8 found.
const IsUTF8 = "the text is UTF-8, which Options.Encoding would garble; " +
	"leave it out, or name one for each file, as in Options.Encoding windows-1252 and Options.EncodingB utf-8"

// DropLastRune keeps a character cut in two from being blamed on the encoding.
func DropLastRune(text []byte) []byte {
	end := len(text) - 1
	for end > 0 && len(text)-end < utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
