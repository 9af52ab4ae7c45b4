package format

import (
	"bytes"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/bloomlink/bloomlink/internal/table/charset"
	"github.com/bloomlink/bloomlink/internal/table/input"
	"github.com/zeebo/xxh3"
)

// Text is a stream of lines, under the formats that are text.
//
// UTF-8 and code pages are cut into blocks as they are, and checked or decoded on
// every core. Any other encoding is decoded first, as one more step of unpacking.
type Text struct {
	*input.Stream
	Charset charset.Charset
	// Head is the start, up to MaxHeaderBytes of the stream, in UTF-8 and without a
	// byte-order mark. It ends with a line end if it is the whole. It is dropped by begin.
	Head  []byte
	Whole bool
	// First is where the rows start.
	First      Place
	BlockBytes int
}

// OpenText reads the head of a stream that starts with the mark.
func OpenText(s *input.Stream, mark []byte, encodingName string) (*Text, error) {
	e, err := charset.Find(encodingName)
	if err != nil {
		return nil, err
	}
	t := &Text{Stream: s, Charset: charset.New(e, mark), First: Place{FirstLine: 1}}
	if t.Charset.Converted && t.Charset.Page == nil {
		s.Convert(func(r io.Reader) io.Reader { return charset.Decode(r, e) })
	}
	if t.Head, t.Whole, err = s.Start(MaxHeaderBytes); err != nil {
		return nil, err
	}
	if at := bytes.IndexByte(t.Head[:min(len(t.Head), input.MarkBytes)], 0); at >= 0 {
		return nil, s.Fault(0, "this is not a table that can be read, since line %d has a zero byte; "+
			"save it as CSV, Parquet, xlsx or DBF, or if it is UTF-16 pass Options.Encoding utf-16le",
			1+CountLines(t.Head[:at]))
	}
	if t.Whole {
		t.Head = append(t.Head, '\n')
	}
	MendLineEnds(t.Head)
	if at := t.Charset.FirstOfUTF8(t.Head); at >= 0 {
		return nil, s.Fault(1+CountLines(t.Head[:at]), charset.IsUTF8)
	}
	if t.Charset.Page != nil {
		t.Head = t.Charset.AppendDecoded(nil, t.Head)
	} else if after, marked := bytes.CutPrefix(t.Head, []byte(charset.ByteOrderMark)); marked {
		t.Head, t.First.Offset = after, int64(len(charset.ByteOrderMark))
	}
	return t, nil
}

// PlainText is all of an input that is in UTF-8 and not compressed, with the number of its first line.
func PlainText(in *input.Input, line int) *Text {
	t := &Text{Stream: &input.Stream{Input: in}, First: Place{FirstLine: line}}
	t.BlockBytes, _ = StreamBlockBytes(t.Stream) // a failed read shows again in the first scan
	return t
}

// Begin notes that the rows start after so many bytes of the head.
func (t *Text) Begin(at int) (err error) {
	above := t.Head[:at]
	if t.Head, t.First.FirstLine = nil, 1+CountLines(above); t.Charset.Page != nil {
		at = utf8.RuneCount(above)
	}
	t.First.Offset += int64(at)
	t.BlockBytes, err = StreamBlockBytes(t.Stream)
	return err
}

// Decode turns a block into UTF-8. If some bytes do not fit, it keeps the rows above them.
func (t *Text) Decode(b *Block, lastRowEnd func([]byte) int) error {
	if t.Charset.Page != nil {
		b.Text, b.Spare = t.Charset.AppendDecoded(b.Spare[:0], b.Text), b.Text
	}
	at := t.Charset.FirstMisfit(b.Text)
	if at < 0 {
		return nil
	}
	misfit := t.Fault(b.FirstLine+CountLines(b.Text[:at]), "%s", t.Charset.Misfit())
	b.Text = b.Text[:lastRowEnd(b.Text[:at])]
	return misfit
}

// textCutter cuts text into blocks of whole rows.
type textCutter struct {
	*Text
	// lastRowEnd returns the length of the complete rows in some text.
	lastRowEnd func([]byte) int
	reader     io.ReadCloser
	at         Place
	rest       []byte // the start of a row that the last block had no room for
	ended      bool
}

// CutAt is Format.Cut for a format whose complete rows end where lastRowEnd says.
func (t *Text) CutAt(from Place, lastRowEnd func([]byte) int) (Cutter, error) {
	if from.Offset == 0 {
		from = t.First
	}
	reader, err := t.From(from.Offset)
	return &textCutter{Text: t, lastRowEnd: lastRowEnd, reader: reader, at: from}, err
}

// Next gives text that ends with a line end.
func (c *textCutter) Next(b *Block) (last bool, err error) {
	text := append(b.Text[:0], c.rest...)
	end := 0
	// Doubling keeps the work on a long row linear. What was read ahead must not
	// move the end, since a cutter that starts at this block has read nothing.
	for size := c.BlockBytes; end == 0; size *= 2 {
		if have := len(text); have < size && !c.ended {
			text = slices.Grow(text, size+1-have)
			var n int
			if n, c.ended, err = input.Fill(c.reader, text[have:size]); err != nil {
				return false, input.ReadError(c.Name, err)
			}
			text = text[:have+n]
			MendLineEnds(text)
		}
		if last = len(text) < size; !last {
			end = c.lastRowEnd(text[:size-1]) // the last byte may be a CR that is not yet mended
		}
		if !last && end == 0 && size > MaxRowBytes+utf8.UTFMax {
			// The parser will refuse this row, so the rest need not be read.
			text, last = charset.DropLastRune(text), true
		}
		if last {
			text = append(text, '\n')
			end = len(text)
		}
	}
	c.rest = append(c.rest[:0], text[end:]...)
	if b.Text, b.Place, b.Sum = text[:end], c.at, xxh3.Hash(text[:end]); !c.Seeks() {
		b.Offset = 0
	}
	c.at = Place{c.at.Offset + int64(end), c.at.FirstLine + CountLines(b.Text)}
	return last, nil
}

func (c *textCutter) Close() { c.reader.Close() }
