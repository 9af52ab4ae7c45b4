// Package jsonl reads JSON Lines, whose columns are the keys of its objects.
package jsonl

import (
	"bytes"
	"cmp"
	"regexp"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/zeebo/xxh3"
)

// Table is the format that has one JSON object on each line.
type Table struct {
	*format.Text
	keys *Keys
	// patients is true of a FHIR export.
	patients bool
}

const (
	jsonString = `"(\\.|[^"\\\n])*"`
	// A brace alone may also start the header of a CSV file.
	objectStart = `\{\s*` + jsonString + `\s*:`
	rowStart    = `(\[\s*)?` + jsonString + `\s*,\s*"`
)

var (
	startsAsObject = regexp.MustCompile(`^\s*(` + objectStart + `|\{\s*\}[ \t\r]*\n)`)
	startsAsArray  = regexp.MustCompile(`^\s*\[\s*(` + objectStart + `|\]\s*$|` + rowStart + `)`)
)

// Detect reports whether a text starts as a JSON object or array does.
func Detect(head []byte) bool { return startsAsObject.Match(head) || startsAsArray.Match(head) }

// Open gives an empty header, which all the parts of a folder then share. The keys are the columns.
func Open(t *format.Text, keys *Keys) (format.Format, format.Header, error) {
	if startsAsArray.Match(t.Head) {
		return nil, format.Header{}, t.Fault(0,
			"this is a JSON array, not JSON Lines; write one object on each line, for example with jq -c '.[]'")
	}
	return &Table{t, keys, holdsPatients(t.Head)}, format.Header{}, t.Begin(0)
}

func lastLineEnd(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }

// maxBlockCells bounds a block's memory, since a short line has a cell for every key in the table.
const maxBlockCells = 1 << 20

// cutter divides the blocks of text that would have too many cells.
type cutter struct {
	format.Cutter
	mostLines int
	// rest is what is left of a divided block, and starts on the line.
	rest, buffer []byte
	line         int
	last         bool
}

func (j *Table) Cut(from format.Place) (format.Cutter, error) {
	c, err := j.CutAt(from, lastLineEnd)
	return &cutter{Cutter: c, mostLines: max(maxBlockCells/max(len(j.keys.Names), 1), 1)}, err
}

func (c *cutter) Next(b *format.Block) (last bool, err error) {
	if len(c.rest) > 0 {
		b.Place = format.Place{FirstLine: c.line}
	} else {
		if c.last, err = c.Cutter.Next(b); err != nil || format.CountLines(b.Text) <= c.mostLines {
			return c.last, err
		}
		c.buffer = append(c.buffer[:0], b.Text...)
		c.rest = c.buffer
	}
	end := 0
	for c.line = b.FirstLine; c.line-b.FirstLine < c.mostLines && end < len(c.rest); c.line++ {
		end = format.IndexFrom(c.rest, end, '\n') + 1
	}
	b.Text, c.rest = append(b.Text[:0], c.rest[:end]...), c.rest[end:]
	b.Sum = xxh3.Hash(b.Text)
	return c.last && len(c.rest) == 0, nil
}

func (j *Table) Parse(b *format.Block) error {
	misfit := j.Decode(b, lastLineEnd)
	r := j.reader(b)
	return cmp.Or(eachLine(b.Begin(len(j.keys.Names)), b.FirstLine, func(text []byte, line int) error {
		return j.addRow(b, r, text, line)
	}), misfit)
}

// Skim reads a line whole only if its first value is empty.
func (j *Table) Skim(b *format.Block) (int, func(int) ([]string, error), error) {
	type jsonLine struct {
		text   []byte
		number int
	}
	var (
		misfit = j.Decode(b, lastLineEnd)
		r      = j.reader(b)
		one    = format.Block{Exact: b.Exact, KeepsBlank: b.KeepsBlank}
		rows   = make([]jsonLine, 0, format.CountLines(b.Text))
	)
	read := func(l jsonLine) error {
		one.Begin(len(j.keys.Names))
		return j.addRow(&one, r, l.text, l.number)
	}
	err := eachLine(b.Text, b.FirstLine, func(text []byte, line int) error {
		if !r.startsWithValue(text) {
			if err := read(jsonLine{text, line}); err != nil || one.Len() == 0 {
				return err
			}
		}
		rows = append(rows, jsonLine{text, line})
		return nil
	})
	return len(rows), func(i int) ([]string, error) {
		if err := read(rows[i]); err != nil {
			return nil, err
		}
		return one.Strings(0, one.Columns), nil
	}, cmp.Or(err, misfit)
}

// reader returns the one that the block's goroutine keeps.
func (j *Table) reader(b *format.Block) *objectReader {
	r, kept := b.Scratch.(*objectReader)
	if !kept {
		r = newObjectReader(j.keys.columnOf)
		r.cells = make([]span, len(j.keys.Names))
		b.Scratch = r
	}
	r.patients = j.patients
	return r
}

func (j *Table) addRow(b *format.Block, r *objectReader, text []byte, line int) error {
	if err := r.read(text); err != nil {
		return j.Fault(line, "%v", err)
	}
	for _, cell := range r.cells {
		b.Text = append(b.Text, r.values[cell.start:cell.end]...)
		b.EndCell()
	}
	return b.EndRow(j.Input, line)
}

// eachLine passes over blank lines.
func eachLine(text []byte, line int, each func(text []byte, line int) error) error {
	for text := range bytes.Lines(text) {
		if len(text) > format.MaxRowBytes || len(bytes.TrimSpace(text)) > 0 {
			if err := each(text, line); err != nil {
				return err
			}
		}
		line++
	}
	return nil
}
