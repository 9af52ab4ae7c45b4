package table

import (
	"io"
	"slices"
	"unicode/utf8"
)

// cutter cuts the text below the header into blocks of whole rows.
type cutter struct {
	*delimited
	raw      *io.SectionReader
	text     io.Reader
	rest     []byte // the start of a row that the last block had no room for
	consumed int64
	index    int
	line     int
	ended    bool
}

func (d *delimited) newCutter() (*cutter, error) {
	c := &cutter{delimited: d, raw: d.input.reread(), line: d.dataLine}
	c.text = decode(c.raw, d.encoding)
	if _, err := io.CopyN(io.Discard, c.text, int64(d.dataStart)); err != nil && err != io.EOF {
		return nil, readError(d.input.name, err)
	}
	return c, nil
}

// next reads a block into b. Its text ends with a line end.
func (c *cutter) next(b *Block) error {
	text := append(b.text[:0], c.rest...)
	end := 0
	for end == 0 {
		// Doubling keeps the work on a long row linear.
		size := len(text) + max(c.blockBytes-len(text), len(text), 1)
		text = slices.Grow(text, size+1-len(text))
		n, ended, err := fill(c.text, text[len(text):size])
		if err != nil {
			return readError(c.input.name, err)
		}
		text = text[:len(text)+n]
		mendLineEnds(text)
		end = c.separator.lastRowEnd(text)
		if !ended && end == 0 && len(text) > MaxRowBytes+utf8.UTFMax {
			// The parser will refuse this row, so the rest need not be read.
			text, ended = dropLastRune(text), true
		}
		if ended {
			text = append(text, '\n')
			end, c.ended = len(text), true
		}
	}
	c.rest = append(c.rest[:0], text[end:]...)
	consumed, _ := c.raw.Seek(0, io.SeekCurrent) // asking for the position cannot fail

	b.text, b.Index, b.Bytes, b.firstLine = text[:end], c.index, int(consumed-c.consumed), c.line
	c.index++
	c.consumed = consumed
	c.line += countLines(b.text)
	return nil
}

// dropLastRune keeps a character cut in two from being blamed on the encoding.
func dropLastRune(text []byte) []byte {
	end := len(text) - 1
	for len(text)-end < utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
