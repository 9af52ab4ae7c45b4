// Package dice links CLKs, the Bloom filters that clkhash makes of people, by
// their Dice similarity: twice the bits that two share, over the bits that each has.
package dice

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// The limits of a file.
const (
	MaxBits = 1 << 16
	MaxRows = 1_000_000_000
)

// File holds the CLKs of a file in the form {"clks": ["base64", ...]}.
type File struct {
	Path string
	// Bits is the length of each CLK, a multiple of 8.
	Bits, Rows int
	words      []uint64
}

// CLK returns the words of a row. Bit 0 is the top bit of the first word, and zeros fill the last.
func (f *File) CLK(row int) []uint64 {
	width := f.width()
	return f.words[row*width : (row+1)*width]
}

func (f *File) width() int { return (f.Bits + 63) >> 6 }

// ErrOtherFormat marks a file that does not even begin as a CLK file.
var ErrOtherFormat = errors.New("not a CLK file")

var opening = regexp.MustCompile(`(?s)^\s*\{.*"(clks|clknblocks)"\s*:`)

// Is reports whether path is an ordinary file that begins as a CLK file. It leaves a pipe unread.
func Is(path string) bool {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(withoutMark(file), 4096))
	return opening.Match(head)
}

func withoutMark(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, 1<<16), unicode.BOMOverride(transform.Nop))
}

// Read reads a CLK file. The path "-" is standard input.
func Read(path string) (*File, error) {
	if path == "-" {
		return decode("standard input", os.Stdin, 0)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return decode(path, file, info.Size())
}

// maxValue bounds the text that is held for one JSON value.
const maxValue = 1 << 20

var errTooLong = fmt.Errorf("a CLK may have %d bits at most", MaxBits)

type decoder struct {
	*File
	json *json.Decoder
	text io.LimitedReader
	// size is that of the file, or 0 if it is unknown.
	size int64
	clk  []byte
}

func decode(path string, r io.Reader, size int64) (*File, error) {
	d := &decoder{File: &File{Path: path}, text: io.LimitedReader{R: withoutMark(r)}, size: size}
	d.json = json.NewDecoder(&d.text)
	err := d.object()
	switch {
	case err == nil:
		return d.File, nil
	case errors.Is(err, ErrOtherFormat):
	case d.text.N == 0:
		err = fmt.Errorf("row %d: a value is too long; %w", d.Rows, errTooLong)
	case err == io.EOF || err == io.ErrUnexpectedEOF:
		err = fmt.Errorf("is cut short after %d CLKs; copy it again", d.Rows)
	case errors.As(err, new(*json.SyntaxError)):
		err = fmt.Errorf("the JSON is damaged after %d CLKs (%v); copy it again", d.Rows, err)
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

func (d *decoder) token() (json.Token, error) {
	d.text.N = maxValue
	return d.json.Token()
}

func (d *decoder) object() error {
	if first, err := d.token(); errors.As(err, new(*os.PathError)) {
		return errors.Unwrap(err)
	} else if first != json.Delim('{') {
		return ErrOtherFormat
	}
	for {
		key, err := d.token()
		switch {
		case err != nil:
		case key == json.Delim('}'):
			return d.end()
		case key == "clknblocks":
			err = errors.New(`holds CLKs with blocks ("clknblocks"), which are not supported; ` +
				`encode it again without blocking`)
		case key != "clks":
			err = d.json.Decode(new(json.RawMessage))
		case d.Rows > 0:
			err = errors.New(`has two lists named "clks"; join them into one`)
		default:
			err = d.list()
		}
		if err != nil {
			return err
		}
	}
}

func (d *decoder) end() error {
	if _, err := d.token(); err != io.EOF {
		return errors.New("has more text after its closing brace; a file holds one list of CLKs")
	}
	if d.Rows == 0 {
		return errors.New(`holds no CLKs; the form is {"clks": ["base64", ...]}`)
	}
	return nil
}

func (d *decoder) list() error {
	if first, err := d.token(); err != nil {
		return err
	} else if first != json.Delim('[') {
		return errors.New(`"clks" is not a list; the form is {"clks": ["base64", ...]}`)
	}
	for {
		item, err := d.token()
		if err != nil || item == json.Delim(']') {
			return err
		}
		if err := d.add(item); err != nil {
			return fmt.Errorf("row %d: %w", d.Rows, err)
		}
	}
}

func (d *decoder) add(item json.Token) (err error) {
	text, _ := item.(string)
	d.clk, err = base64.StdEncoding.AppendDecode(d.clk[:0], []byte(text))
	switch bits := 8 * len(d.clk); {
	case err != nil || bits == 0:
		return errors.New("is not a CLK in base64; copy or encode the file again")
	case bits > MaxBits:
		return fmt.Errorf("has %d bits; %w", bits, errTooLong)
	case d.Rows == 0:
		d.Bits = bits
		// Allocating for all rows at once saves copying. The cap keeps a damaged file from claiming too much.
		d.words = memory.Make[uint64](nil, int(min(d.size/int64(len(text)+3)*int64(d.width()), 1<<26)))[:0]
	case bits != d.Bits:
		return fmt.Errorf("has %d bits, but the rows before it have %d; encode all rows with one schema", bits, d.Bits)
	case d.Rows == MaxRows:
		return fmt.Errorf("the limit is %d rows; split the file", MaxRows)
	}
	d.clk = append(d.clk, make([]byte, 8*d.width()-len(d.clk))...)
	for word := range slices.Chunk(d.clk, 8) {
		d.words = append(d.words, binary.BigEndian.Uint64(word))
	}
	d.Rows++
	return nil
}
