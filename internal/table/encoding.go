package table

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// findEncoding takes the names used on the web (cp1252, utf8) and those of IANA
// (cp850). UTF-8 gives encoding.Nop, since it is checked later and in parallel.
func findEncoding(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(name)
	if err != nil {
		found, _ = ianaindex.IANA.Encoding(name)
	}
	switch {
	case name == "" || found == unicode.UTF8:
		return encoding.Nop, nil
	case found == nil || found == encoding.Replacement:
		return nil, fmt.Errorf("unknown encoding %q; pass --encoding a name such as utf-8, windows-1252, cp850 or utf-16le", name)
	}
	return found, nil
}

// decode reads r as UTF-8. A byte-order mark overrides e.
func decode(r io.Reader, e encoding.Encoding) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(e.NewDecoder()))
}

// firstMisfit returns the index in decoded text of the first character that did
// not fit the encoding, or -1. A decoder leaves U+FFFD there. In a file that is
// UTF-8 already, U+FFFD is a character like any other.
func firstMisfit(text []byte, converted bool) int {
	if converted {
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

const notUTF8 = "the text is not UTF-8; name its encoding, for example --encoding windows-1252"

func misfitCause(converted bool) string {
	if converted {
		return "some bytes do not fit the encoding; pass the right one with --encoding, or save the file as UTF-8"
	}
	return notUTF8
}

func (d *delimited) misfit(line int) error { return d.fault(line, "%s", misfitCause(d.converted)) }

// isConverted reports whether decode changes the bytes of a file that starts
// with mark. Only the marks of UTF-16 start with 0xfe or 0xff.
func isConverted(e encoding.Encoding, mark []byte) bool {
	if len(mark) >= 2 && mark[0] >= 0xfe && mark[1] >= 0xfe {
		return true
	}
	return e != encoding.Nop && string(mark) != "\ufeff"
}

// CheckEncoding reports a name that [Options] would not accept as an encoding.
func CheckEncoding(name string) error {
	_, err := findEncoding(name)
	return err
}
