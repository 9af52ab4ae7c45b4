package xlsx

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// texts holds a workbook's shared strings, and after them the text of every other cell that was read.
type texts struct {
	bytes []byte
	ends  []uint32
}

func (t *texts) at(i int) []byte {
	if i == 0 {
		return t.bytes[:t.ends[0]]
	}
	return t.bytes[t.ends[i-1]:t.ends[i]]
}

// keepText returns the number that it gives to a text.
func (w *workbook) keepText(text []byte) (int, error) {
	t := &w.texts
	switch {
	case !utf8.Valid(text):
		return 0, errMalformed
	case len(text) > maxSheetBytes-len(t.bytes) || len(t.ends) == maxSheetCells:
		return 0, w.tooLarge()
	}
	t.bytes = appendDoubling(t.bytes, text...)
	t.ends = appendDoubling(t.ends, uint32(len(t.bytes)))
	return len(t.ends) - 1, nil
}

// appendDoubling copies less than append, which grows a long slice by a quarter at a time.
func appendDoubling[T any](items []T, more ...T) []T {
	const longest = 32 << 20
	if len(items)+len(more) > cap(items) {
		items = slices.Grow(items, min(len(items), longest))
	}
	return append(items, more...)
}

func (w *workbook) tooLarge() error {
	return w.Fault(0, "the sheet is past the limit of %d cells or %d GiB of text; "+
		"delete the columns that do not describe the person, or save it as CSV", maxSheetCells, (maxSheetBytes+1)>>30)
}

func (w *workbook) readSharedStrings(x *elements) (err error) {
	var text []byte
	for err == nil && x.child(1) {
		if x.is("si") {
			text = unescapeText(appendRuns(x, text[:0]))
			_, err = w.keepText(text)
		}
	}
	w.shared = len(w.texts.ends)
	return err
}

// appendRuns reads a string that may be in runs of several fonts. It leaves out the phonetic ones.
func appendRuns(x *elements, text []byte) []byte {
	for level := x.level; x.child(level); x.checkLength(text) {
		switch string(x.name) {
		case "t":
			text = x.appendText(text)
		case "r":
			for x.child(level + 1) {
				if x.is("t") {
					text = x.appendText(text)
					x.checkLength(text)
				}
			}
		}
	}
	return text
}

// unescapeText replaces escapes such as _x000D_, in place, and reads each line end as LF, as in CSV.
func unescapeText(text []byte) []byte {
	const width = len("_x000D_")
	if bytes.IndexByte(text, '_') >= 0 {
		plain := text[:0]
		for len(text) > 0 {
			r := escapedRune(text)
			if r < 0 {
				plain, text = append(plain, text[0]), text[1:]
				continue
			}
			text = text[width:]
			if pair := utf16.DecodeRune(r, escapedRune(text)); pair != utf8.RuneError {
				r, text = pair, text[width:]
			}
			plain = utf8.AppendRune(plain, r)
		}
		text = plain
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text
}

// escapedRune returns -1 unless text starts with an escape.
func escapedRune(text []byte) rune {
	if len(text) > 6 && string(text[:2]) == "_x" && text[6] == '_' {
		if n, err := strconv.ParseUint(string(text[2:6]), 16, 16); err == nil {
			return rune(n)
		}
	}
	return -1
}
