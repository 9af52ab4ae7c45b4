package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	spec "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errPageSize = errors.New("a page does not unpack to its size")

// pageCodecs gives, for each codec, a ratio that it cannot exceed, and a function that fills a page exactly.
var pageCodecs = map[spec.CompressionCodec]struct {
	ratio  int
	unpack func(page, saved []byte) error
}{
	spec.Snappy: {32, unpackSnappyPage},
	spec.Gzip:   {1 << 11, unpackGzipPage},
	spec.Brotli: {1 << 22, unpackBrotliPage},
	spec.Zstd:   {1 << 16, unpackZstdPage},
	spec.Lz4Raw: {256, unpackLZ4Page},
	spec.Lz4:    {256, unpackHadoopLZ4Page},
}

// unpackPage returns size bytes, in the buffer if they were compressed.
func unpackPage(codec spec.CompressionCodec, saved []byte, size int, buffer *[]byte) ([]byte, error) {
	c, known := pageCodecs[codec]
	switch {
	case codec == spec.Uncompressed:
		return saved, nil
	case size == 0:
		return nil, nil
	case !known:
		return nil, refusal(fmt.Sprintf("the compression %v cannot be read; write the file with snappy or zstd", codec))
	case size < 0 || size/c.ratio > len(saved):
		return nil, errPageSize
	}
	*buffer = resized(*buffer, size)
	page := (*buffer)[:size:size]
	return page, c.unpack(page, saved)
}

func unpackSnappyPage(page, saved []byte) error {
	if n, err := s2.DecodedLen(saved); err != nil || n != len(page) {
		return errPageSize
	}
	_, err := s2.Decode(page, saved)
	return err
}

func unpackGzipPage(page, saved []byte) error {
	r, err := gzip.NewReader(bytes.NewReader(saved))
	if err != nil {
		return err
	}
	return readPage(page, r)
}

func unpackBrotliPage(page, saved []byte) error {
	return readPage(page, brotli.NewReader(bytes.NewReader(saved)))
}

func readPage(page []byte, r io.Reader) error {
	if _, err := io.ReadFull(r, page); err != nil {
		return err
	}
	// A checksum is tested only at the end.
	if _, err := io.ReadFull(r, make([]byte, 1)); err != io.EOF {
		return errPageSize
	}
	return nil
}

var zstdPageDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func unpackZstdPage(page, saved []byte) error {
	decoder, err := zstdPageDecoder()
	if err != nil {
		return err
	}
	unpacked, err := decoder.DecodeAll(saved, page[:0])
	if err == nil && len(unpacked) != len(page) {
		return errPageSize
	}
	// The decoder may have moved to a buffer of its own.
	copy(page, unpacked)
	return err
}

func unpackLZ4Page(page, saved []byte) error {
	if n, err := lz4.UncompressBlock(saved, page); err != nil || n != len(page) {
		return errPageSize
	}
	return nil
}

// unpackHadoopLZ4Page reads frames, each a size and then blocks with their lengths.
// Some writers put one bare block under the same name.
func unpackHadoopLZ4Page(page, saved []byte) error {
	filled, frameEnd, rest := 0, 0, saved
	for len(rest) > 4 {
		n := int(binary.BigEndian.Uint32(rest))
		if rest = rest[4:]; filled == frameEnd {
			frameEnd += n
			continue
		}
		if n > len(rest) || frameEnd > len(page) {
			break
		}
		added, err := lz4.UncompressBlock(rest[:n], page[filled:frameEnd])
		if err != nil {
			break
		}
		filled, rest = filled+added, rest[n:]
	}
	if filled == len(page) {
		return nil
	}
	return unpackLZ4Page(page, saved)
}
