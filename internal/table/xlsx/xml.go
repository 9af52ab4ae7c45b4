package xlsx

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// maxMarkupBytes holds a tag and the text before it: the longest cell with every character escaped.
const maxMarkupBytes = 8 * format.MaxCellBytes

var (
	errMalformed = errors.New("its XML is malformed")
	errLongText  = errors.New("its XML has too long a text")
)

// elements goes through the tags of an XML part. It stands in for encoding/xml, which
// allocates for every token and would take most of a job's time. It drops the prefixes
// of names, and leaves it to the archive's checksum to find most damage.
type elements struct {
	source       io.Reader // nil once it has ended
	buffer, rest []byte
	err          error
	// depth counts the open elements.
	depth int
	// row is for messages, and is set by the reader of a sheet.
	row int

	// The current tag holds until the next is read. The root has level 1, and an end tag or a comment 0.
	level      int
	name       []byte
	attributes []attribute
	// before is the text that leads up to the tag, and verbatim that of a CDATA section.
	before, verbatim []byte
}

type attribute struct{ name, value []byte }

func newElements(source io.Reader, size uint64) *elements {
	return &elements{source: source, buffer: make([]byte, min(size+1, 128<<10))}
}

// child moves to the next child of the element at a level, and reports whether there is one.
func (x *elements) child(level int) bool {
	for x.depth >= level && x.next() {
		if x.level == level+1 {
			return true
		}
	}
	return false
}

func (x *elements) is(name string) bool { return string(x.name) == name }

// raw returns an attribute as it is written, or nil.
func (x *elements) raw(name string) []byte {
	for _, a := range x.attributes {
		if string(a.name) == name {
			return a.value
		}
	}
	return nil
}

func (x *elements) value(name string) string { return string(x.appendPlain(nil, x.raw(name))) }

// appendText reads the current element to its end.
func (x *elements) appendText(text []byte) []byte {
	for level, start := x.level, len(text); x.depth >= level && x.next(); {
		text = append(x.appendPlain(text, x.before), x.verbatim...)
		x.checkLength(text[start:])
	}
	return text
}

func (x *elements) checkLength(text []byte) {
	if len(text) > maxMarkupBytes {
		x.fail(errLongText)
	}
}

func (x *elements) fail(err error) {
	if x.err == nil {
		x.err = err
	}
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// appendPlain replaces entities with their characters.
func (x *elements) appendPlain(text, raw []byte) []byte {
	for {
		at := bytes.IndexByte(raw, '&')
		if at < 0 {
			return append(text, raw...)
		}
		name, rest, ended := bytes.Cut(raw[at+1:], []byte(";"))
		r, known := entities[string(name)]
		if digits, numbered := bytes.CutPrefix(name, []byte("#")); numbered {
			base := 10
			if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
				digits, base = hex, 16
			}
			n, err := strconv.ParseUint(string(digits), base, 21)
			r, known = rune(n), err == nil
		}
		if !known || !ended {
			x.fail(errMalformed)
			return text
		}
		text, raw = utf8.AppendRune(append(text, raw[:at]...), r), rest
	}
}

// next moves to the next tag.
func (x *elements) next() bool {
	for x.err == nil {
		switch {
		case x.scan():
			return true
		case x.source != nil:
			x.refill()
		case x.depth == 0:
			return false
		default:
			x.fail(errMalformed)
		}
	}
	return false
}

func (x *elements) refill() {
	if x.checkLength(x.rest); len(x.rest) > len(x.buffer)/2 {
		x.buffer = make([]byte, 2*len(x.buffer))
	}
	n := copy(x.buffer, x.rest)
	for n < len(x.buffer) && x.source != nil {
		read, err := x.source.Read(x.buffer[n:])
		if n += read; err != nil {
			x.source = nil
		}
		if err != io.EOF {
			x.fail(err)
		}
	}
	x.rest = x.buffer[:n]
}

// scan takes a tag from the buffer, unless only part of it is there.
func (x *elements) scan() bool {
	s, at := x.rest, 0
	if len(s) > 0 && s[0] != '<' {
		at = format.IndexFrom(s, 0, '<')
	}
	if at+1 >= len(s) {
		return false
	}
	x.before, x.verbatim, x.level, x.attributes = s[:at], nil, 0, x.attributes[:0]
	switch at++; s[at] {
	case '/':
		for ; at < len(s); at++ {
			if s[at] == '>' {
				if x.rest, x.depth = s[at+1:], x.depth-1; x.depth < 0 {
					x.fail(errMalformed)
				}
				return true
			}
		}
		return false
	case '!', '?':
		return x.scanAside(s[at:])
	}
	var name []byte
	x.name, at = scanName(s, at)
	for at < len(s) {
		switch c := s[at]; {
		case c == '>':
			x.rest, x.level = s[at+1:], x.depth+1
			if s[at-1] != '/' {
				x.depth++
			}
			return true
		case c == '"' || c == '\'':
			start := at + 1
			for at = start; at < len(s) && s[at] != c; at++ {
			}
			if name != nil {
				x.attributes = append(x.attributes, attribute{name, s[start:at]})
			}
			name, at = nil, at+1
		case endsName[c]:
			at++
		default:
			name, at = scanName(s, at)
		}
	}
	return false
}

var endsName = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '=': true, '/': true, '>': true, ':': true,
	'"': true, '\'': true}

func scanName(s []byte, start int) (name []byte, end int) {
	for end = start; end < len(s); end++ {
		if c := s[end]; endsName[c] {
			if c != ':' {
				break
			}
			start = end + 1
		}
	}
	return s[start:end], end
}

// scanAside takes a CDATA section, a comment or an instruction. A workbook may not declare a DTD.
func (x *elements) scanAside(s []byte) (whole bool) {
	var rest []byte
	if inside, ok := bytes.CutPrefix(s, []byte("![CDATA[")); ok {
		x.verbatim, rest, whole = bytes.Cut(inside, []byte("]]>"))
	} else if inside, ok := bytes.CutPrefix(s, []byte("!--")); ok {
		_, rest, whole = bytes.Cut(inside, []byte("-->"))
	} else if s[0] == '?' {
		_, rest, whole = bytes.Cut(s, []byte("?>"))
	} else if len(s) >= len("![CDATA[") {
		x.fail(errMalformed)
	}
	if whole {
		x.rest = rest
	}
	return whole
}

// wholeNumber reads up to nine digits, and returns -1 for anything else.
func wholeNumber(digits []byte) (n int) {
	if len(digits) == 0 || len(digits) > 9 {
		return -1
	}
	for _, c := range digits {
		if c-'0' > 9 {
			return -1
		}
		n = 10*n + int(c-'0')
	}
	return n
}
