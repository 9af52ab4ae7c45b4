package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

type unpacker func(io.Reader) (io.ReadCloser, error)

// maxWindowBytes is what zstd itself allows unless it is told otherwise.
const maxWindowBytes = 128 << 20

// UnpackerFor returns nil unless a file starts as gzip or zstd does.
func UnpackerFor(mark []byte) unpacker {
	// pzstd starts with a frame that is to be skipped.
	skippable := len(mark) >= 4 && mark[0]&0xf0 == 0x50 && string(mark[1:4]) == "\x2a\x4d\x18"
	switch {
	case bytes.HasPrefix(mark, []byte("\x1f\x8b")):
		return func(r io.Reader) (io.ReadCloser, error) {
			unpacked, err := gzip.NewReader(r)
			return packed{unpacked}, damage(err)
		}
	case bytes.HasPrefix(mark, []byte("\x28\xb5\x2f\xfd")), skippable:
		return func(r io.Reader) (io.ReadCloser, error) {
			unpacked, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxWindowBytes), zstd.WithDecoderLowmem(false))
			if err != nil {
				return nil, err
			}
			return packed{unpacked.IOReadCloser()}, nil
		}
	}
	return nil
}

// packed keeps a compressed file that was cut short from passing for one that has ended.
type packed struct{ io.ReadCloser }

func (p packed) Read(buffer []byte) (int, error) {
	n, err := p.ReadCloser.Read(buffer)
	return n, damage(err)
}

func damage(err error) error {
	switch {
	case err == nil || err == io.EOF || errors.As(err, new(*fs.PathError)):
		return err
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("it was compressed with a window past the limit of %d MiB; "+
			"unpack it, or compress it without --long", maxWindowBytes>>20)
	}
	return fmt.Errorf("the compressed data is cut short or damaged (%v); get the file again", err)
}
