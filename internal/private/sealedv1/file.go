package sealedv1

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/sys/framing"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

var format = framing.Format{Name: "sealed", Version: 1, Noun: "sealed file"}

// stint is how many records a worker takes at a time.
const stint = 1024

// Header is all that one sealed file discloses.
type Header struct {
	sealed.Terms
	Anchors []string `json:"Anchors"`
	Records int      `json:"Records"`
	// Distances counts, for each part, the random pairs in each band of distance. Counts under ten are zero.
	Distances [][bands]int `json:"Distances"`
}

// File is an open sealed file. It is safe for concurrent use.
type File struct {
	Path string
	Header
	Layout *Layout
	// First is where a stretch starts in its file, and Scanned is the checksum that its Scan found.
	First   int
	Scanned Checksum
	stretch bool
	file    io.ReaderAt
	close   func() error
	// start is where the records begin.
	start int64
}

// Is reports whether a path names a sealed file of version 1.
func Is(path string) bool {
	return sealed.Is(path) && sealed.VersionOf(path) == format.Version
}

// Open reads a sealed file's header. Scan checks the rest.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil {
		var f *File
		if f, err = read(path, file, info.Size()); err == nil {
			f.close = file.Close
			return f, nil
		}
	}
	file.Close()
	return nil, err
}

func read(path string, file io.ReaderAt, size int64) (*File, error) {
	f := &File{Path: path, file: file}
	start, err := format.ReadHeader(io.NewSectionReader(file, 0, size), &f.Header)
	if err == nil {
		f.Layout, err = newLayout(f.Fields, len(f.Anchors))
	}
	if err != nil {
		return nil, f.fault(err)
	}
	if !f.consistent() {
		return nil, f.fault(errors.New("its header contradicts itself"))
	}
	f.start = start
	if err := sealed.CheckSize(size, start+int64(f.Records)*int64(f.Layout.RecordBytes)+4); err != nil {
		return nil, f.fault(err)
	}
	return f, nil
}

// consistent reports whether the header is one that an encoder could have made.
func (f *File) consistent() bool {
	negative := func(counts [bands]int) bool { return slices.Min(counts[:]) < 0 }
	byKind := func(x, y sealed.Field) int { return int(x.Kind) - int(y.Kind) }
	return f.Records >= 1 && f.Records <= sealed.MaxRecords &&
		len(f.Distances) == len(f.Layout.Parts) && !slices.ContainsFunc(f.Distances, negative) &&
		len(f.Anchors) >= 1 && len(f.Anchors) <= maxAnchors && slices.IsSortedFunc(f.Fields, byKind)
}

func (f *File) fault(err error) error { return sealed.Fault(f.Path, err) }

// Close releases the file.
func (f *File) Close() error { return f.close() }

// Stretch returns records lo to hi as a file of their own. Closing either closes both.
func (f *File) Stretch(lo, hi int) *File {
	s := *f
	s.First, s.Records, s.stretch, s.start = lo, hi-lo, true, f.start+int64(lo)*int64(f.Layout.RecordBytes)
	return &s
}

// Seal tells a sealed file from any other.
type Seal struct {
	Header
	Checksum uint32 `json:"Checksum"`
}

// Seal returns the file's header, and the checksum that it claims.
func (f *File) Seal() (Seal, error) {
	var trailer [4]byte
	err := f.ReadRecords(trailer[:], f.Records)
	return Seal{f.Header, le.Uint32(trailer[:])}, err
}

// ReadRecords fills a buffer with whole records, from one on.
func (f *File) ReadRecords(buffer []byte, first int) error {
	if _, err := f.file.ReadAt(buffer, f.start+int64(first)*int64(f.Layout.RecordBytes)); err != nil {
		return f.fault(err)
	}
	return nil
}

// Scan calls each for every record, concurrently, and then checks the checksum of a whole file.
func (f *File) Scan(pool parallel.Pool, each func(worker, number int, record []byte)) error {
	var checksum Checksum
	size, faults := f.Layout.RecordBytes, make([]error, pool.Workers)
	err := pool.InOrder(f.Records, stint, func(worker int, records []byte, lo, hi int) []byte {
		records = slices.Grow(records, (hi-lo)*size)[:(hi-lo)*size]
		if err := f.ReadRecords(records, lo); err != nil {
			faults[worker] = err
		}
		for number := lo; number < hi; number++ {
			each(worker, number, records[(number-lo)*size:][:size])
		}
		return records
	}, func(records []byte) error {
		checksum.add(records)
		return errors.Join(faults...)
	})
	if f.stretch {
		f.Scanned = checksum
	}
	if err != nil || f.stretch {
		return err
	}
	seal, err := f.Seal()
	if err == nil && seal.Checksum != checksum.Sum {
		return f.fault(sealed.ErrChecksum)
	}
	return err
}
