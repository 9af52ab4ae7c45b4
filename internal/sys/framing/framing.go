// Package framing frames the files that bloomlink keeps: a line that names the
// format and its version, the content, and a line with the CRC-32C of both.
//
//	bloomlink model 1
//	{...}
//	crc32c 1a2b3c4d
package framing

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
)

// Format is a kind of file and its newest version.
type Format struct {
	Name    string
	Version int
	// Noun is what messages call such a file, if not by its Name.
	Noun string
}

func trailer(framed []byte) []byte {
	return fmt.Appendf(nil, "\ncrc32c %08x\n", crc32.Checksum(framed, crc32.MakeTable(crc32.Castagnoli)))
}

// Magic returns how a file of this format begins.
func (f Format) Magic() string { return "bloomlink " + f.Name + " " }

// Wrap returns the file that holds the content.
func (f Format) Wrap(content []byte) []byte {
	framed := append(fmt.Appendf(nil, "%s%d\n", f.Magic(), f.Version), content...)
	return append(framed, trailer(framed)...)
}

// Unwrap returns the content of a file.
func (f Format) Unwrap(file []byte) ([]byte, error) {
	noun := cmp.Or(f.Noun, f.Name)
	if !f.fits(file) {
		return nil, fmt.Errorf("this is not a bloomlink %s", noun)
	}
	line, content, _ := bytes.Cut(bytes.TrimPrefix(file, []byte(f.Magic())), []byte("\n"))
	if version, err := strconv.Atoi(string(line)); err == nil && version > f.Version {
		return nil, fmt.Errorf("this %s has format version %d, which needs a newer bloomlink", noun, version)
	}
	size := len(trailer(nil))
	if len(content) < size || !bytes.Equal(file[len(file)-size:], trailer(file[:len(file)-size])) {
		return nil, fault.Damaged("this %s is cut short or damaged", noun)
	}
	return content[:len(content)-size], nil
}

// maxHeaderBytes is far above any header, and keeps a wrong file from filling the memory.
const maxHeaderBytes = 64 << 20

// ReadHeader reads the framed line of JSON that starts a longer file, and returns its length.
func (f Format) ReadHeader(r io.Reader, header any) (int64, error) {
	lines := bufio.NewReader(io.LimitReader(r, maxHeaderBytes))
	framed, _ := lines.Peek(len(f.Magic())) // Unwrap reports what is lacking
	if f.fits(framed) {
		framed = nil
		for range 3 {
			line, _ := lines.ReadBytes('\n')
			framed = append(framed, line...)
		}
	}
	content, err := f.Unwrap(framed)
	if err == nil {
		err = json.Unmarshal(content, header)
	}
	return int64(len(framed)), err
}

// Begins reports whether a path names an ordinary file that begins as this format does.
func (f Format) Begins(path string) bool {
	// Reading from a pipe would use it up.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(f.Magic()))
	n, err := io.ReadFull(file, start)
	return (err == nil || err == io.ErrUnexpectedEOF) && f.fits(start[:n])
}

// fits reports whether a file begins with the magic, or is cut off inside it.
func (f Format) fits(file []byte) bool {
	n := min(len(file), len(f.Magic()))
	return n > 0 && string(file[:n]) == f.Magic()[:n]
}
