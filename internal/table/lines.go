package table

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/bloomlink/bloomlink/internal/table/charset"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// ScanLines calls each, in order, with runs of the lines of a text that has no
// header and no columns. Lines are trimmed as cells are, and empty ones are
// skipped. The path "-" means standard input, which is read as it arrives.
func ScanLines(ctx context.Context, path string, o Options, each func(lines [][]byte) error) error {
	e, err := charset.Find(o.Encoding)
	if err != nil {
		return err
	}
	file, name := os.Stdin, "standard input"
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return input.ReadError(path, err)
		}
		defer file.Close()
		name = path
	}
	raw := bufio.NewReader(file)
	mark, err := raw.Peek(4)
	if unpack := input.UnpackerFor(mark); unpack != nil {
		var unpacked io.ReadCloser
		if unpacked, err = unpack(raw); err == nil {
			defer unpacked.Close()
			raw = bufio.NewReader(unpacked)
			mark, err = raw.Peek(4)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return input.ReadError(name, err)
	}
	known := charset.New(e, mark)
	r, buffer := charset.Decode(raw, e), make([]byte, format.MaxCellBytes+1)
	var lines [][]byte
	for held, line, ended := 0, 1, false; !ended; {
		n, err := r.Read(buffer[held:min(held+64<<10, len(buffer))])
		if ended = errors.Is(err, io.EOF); err != nil && !ended {
			return input.ReadError(name, err)
		}
		whole := 0
		if last := bytes.LastIndexAny(buffer[held:held+n], "\r\n"); ended {
			whole = held + n
		} else if last >= 0 {
			whole = held + last + 1
		} else if held+n == len(buffer) {
			return fmt.Errorf("%s: line %d: longer than the limit of %d bytes; give one key a line",
				name, line, format.MaxCellBytes)
		}
		text := buffer[:whole]
		if at := known.FirstMisfit(text); at >= 0 {
			return fmt.Errorf("%s: line %d: %s", name, line+format.CountLines(text[:at]), known.Misfit())
		}
		lines, line = splitLines(lines[:0], text), line+format.CountLines(text)
		if err := errors.Join(ctx.Err(), each(lines)); err != nil {
			return err
		}
		held = copy(buffer, buffer[whole:held+n])
	}
	return nil
}

func splitLines(lines [][]byte, text []byte) [][]byte {
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	for len(text) > 0 {
		line := text
		if end := bytes.IndexByte(text, '\n'); end >= 0 {
			line, text = text[:end], text[end+1:]
		} else {
			text = nil
		}
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}
