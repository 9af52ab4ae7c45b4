package output

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// irreplaceable lists the files that are random, and so cannot be made again, by how they begin.
// The patterns allow for the byte-order mark, quotes and delimiter of a program that saved one again.
var irreplaceable = []struct {
	noun  string
	start *regexp.Regexp
}{
	{"a key", regexp.MustCompile(`^\W*bloomlink key \d+\s`)},
	// The second form is JSON Lines.
	{"a lookup file", regexp.MustCompile(`^\W*token\W+(id\W+)?bloomlink lookup \d`)},
	// Version 1 starts with a token.
	{"a lookup file", regexp.MustCompile(`^\W*token\W+(id\W+[a-z2-7]{16}|[a-z2-7]{16}\W+id)\W`)},
}

// checkReplaceable refuses a target that holds a key or a lookup file, whatever its name.
func (t target) checkReplaceable() error {
	if info, err := os.Stat(t.path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	file, err := os.Open(t.path)
	if errors.Is(err, fs.ErrPermission) {
		return errors.New("it exists and you may not read it, so it could be a key or a lookup file; " +
			"choose another name")
	} else if err != nil {
		return err
	}
	defer file.Close()
	start := startOfText(file)
	for _, kind := range irreplaceable {
		if kind.start.Match(start) {
			return fmt.Errorf("it is %s, which cannot be made again and is never overwritten; "+
				"move it away or choose another name", kind.noun)
		}
	}
	return nil
}

// startOfText returns the first bytes of a file, decompressed, and without the zero bytes of UTF-16.
// A file that cannot be decompressed gives none: a damaged result may be replaced.
func startOfText(file io.Reader) []byte {
	raw := bufio.NewReader(file)
	var text io.Reader = raw
	switch magic, _ := raw.Peek(4); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		unpacked, err := gzip.NewReader(raw)
		if err != nil {
			return nil
		}
		text = unpacked
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		unpacked, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil
		}
		defer unpacked.Close()
		text = unpacked
	}
	start, _ := io.ReadAll(io.LimitReader(text, 256))
	return bytes.ReplaceAll(start, []byte{0}, nil)
}
