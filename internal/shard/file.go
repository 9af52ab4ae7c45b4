// Package shard writes and reads the parts of a linkage that was split by its larger file.
//
// A part holds the candidates of one stretch of the probing file, and all that
// resolving them needs, so that merging reads no input again:
//
//	bloomlink shard 2        the [Header], framed by package framing
//	{...}
//	crc32c 1a2b3c4d
//	rows                     a share of the held file's rows, each of which is in one part
//	rows                     the probing rows that have a candidate
//	edges                    16 bytes each, as a model.Edge lies in memory; Y counts this part's probing rows
//	checksum                 the CRC-32C of the rows and edges, in 4 bytes
//
// A row is three varints (how many rows were passed over, the words of its record and
// the bytes of its label), then the record and the label. Numbers are little-endian.
package shard

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/framing"
)

var (
	format     = framing.Format{Name: "shard", Version: 2}
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// Header describes a part. Sides come held first, then probing.
type Header struct {
	// Job stands for the model, the inputs and the options. It is the same in all the parts of a linkage.
	Job string `json:"Job"`
	// Index counts from 1 to Of.
	Index int `json:"Index"`
	Of    int `json:"Of"`
	// Fields is the number of fields in a record, and Kept of cells after the id in a label.
	Fields int    `json:"Fields"`
	Kept   [2]int `json:"Kept"`
	// Spans counts the rows of each file that the part answers for, and Rows those of them that it holds.
	Spans [2]int `json:"Spans"`
	Rows  [2]int `json:"Rows"`
	Edges int    `json:"Edges"`
	// Notes is whatever else the job wants to find again.
	Notes json.RawMessage `json:"Notes"`
}

// File is a part whose header has been read.
type File struct {
	Path string
	Size int64
	Header
	// The rows and edges lie between start and end.
	start, end int64
}

// open reads the header of a part.
func open(path string) (*File, error) {
	f := &File{Path: path}
	// Opening a named pipe would wait for a writer.
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; check the path", path, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: this is not a file; name the files that bloomlink.LinkShard wrote", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if f.start, err = format.ReadHeader(file, &f.Header); err != nil {
		return nil, f.withRemedy(err)
	}
	const mostRows = 1 << 31
	f.Size, f.end = info.Size(), info.Size()-crc32.Size
	counts := []int{f.Index - 1, f.Of - f.Index, f.Fields, f.Edges}
	for end := range f.Rows {
		counts = append(counts, f.Kept[end], f.Rows[end], f.Spans[end]-f.Rows[end])
	}
	leastBytes := 8 * int64(f.Rows[0]+f.Rows[1]+f.Edges)
	if slices.Min(counts) < 0 || slices.Max(counts) >= mostRows || leastBytes > f.end-f.start {
		return nil, f.damaged()
	}
	return f, nil
}

var errDamaged = fault.Damaged("this shard is cut short or damaged")

// damaged returns the error for a part whose contents cannot be those that a shard wrote.
func (f *File) damaged() error { return f.withRemedy(errDamaged) }

func (f *File) withRemedy(err error) error {
	return fmt.Errorf("%s: %w; make it with bloomlink.LinkShard", f.Path, err)
}

// verify reports whether the part is whole.
func (f *File) verify() error {
	return f.read(func(r *bufio.Reader) error {
		_, err := r.WriteTo(io.Discard)
		return err
	})
}

// read hands the rows and edges to parse, and then checks that they were all read and are sound.
func (f *File) read(parse func(*bufio.Reader) error) error {
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := crc32.New(castagnoli)
	r := bufio.NewReaderSize(io.TeeReader(io.NewSectionReader(file, f.start, f.end-f.start), sum), 1<<18)
	var want [crc32.Size]byte
	if err = parse(r); err == nil {
		_, err = file.ReadAt(want[:], f.end)
	}
	if errors.As(err, new(*os.PathError)) {
		return err
	}
	if _, more := r.Peek(1); err != nil || more != io.EOF || binary.LittleEndian.Uint32(want[:]) != sum.Sum32() {
		return f.damaged()
	}
	return nil
}
