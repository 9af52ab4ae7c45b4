package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
)

// A segment file is the magic line, then its sections, each padded to a cache
// line, then a CRC-32C for every page of all that. The checksums start from
// the segment's number, so that one file cannot pass for another. The sizes of
// the sections are in the manifest.
const (
	segmentMagic = "bloomlink segment 1\n"
	alignment    = 64
	pageBytes    = 4096
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func aligned(size int) int { return (size + alignment - 1) / alignment * alignment }

func pages(size int) int { return (size + pageBytes - 1) / pageBytes }

// Segment is an immutable file. In a table it is a run of rows, and its first section is their text.
type Segment struct {
	Number int   `json:"Number"`
	Rows   int   `json:"Rows"`
	Sizes  []int `json:"Sizes"`
	// First is the serial of the first row.
	First uint32 `json:"First,omitzero"`
	// HasIDs is true if the last section finds rows by their ids. The first version had none.
	HasIDs bool `json:"HasIDs,omitzero"`
	// Ledger, if set, is a small file that says which rows are retired, and where the serials jump.
	Ledger *Segment `json:"Ledger,omitempty"`

	retired []Retired
	jumps   []jump

	noun noun
	file *os.File
	data mmap.MMap
	// starts has the offset of each section, then that of the checksums.
	starts   []int
	verified []atomic.Uint32
}

const segmentPrefix = "segment-"

func (s *Segment) name() string { return fmt.Sprintf("%s%06d", segmentPrefix, s.Number) }

// noun is what messages call a folder.
type noun string

func (n noun) damaged(path, how string) error {
	return fault.Damaged("%s: the %s is damaged: %s; restore it from a backup or build it again", path, n, how)
}

func (s *Segment) write(w io.Writer, sections [][]byte) error {
	var sums []byte
	sum, filled := uint32(s.Number), 0
	endPage := func() { sums, sum, filled = binary.LittleEndian.AppendUint32(sums, sum), uint32(s.Number), 0 }
	for _, section := range slices.Concat([][]byte{[]byte(segmentMagic)}, sections) {
		for _, part := range [][]byte{section, make([]byte, aligned(len(section))-len(section))} {
			if _, err := w.Write(part); err != nil {
				return err
			}
			for len(part) > 0 {
				n := min(len(part), pageBytes-filled)
				sum = crc32.Update(sum, castagnoli, part[:n])
				part, filled = part[n:], filled+n
				if filled == pageBytes {
					endPage()
				}
			}
		}
	}
	if filled > 0 {
		endPage()
	}
	_, err := w.Write(sums)
	return err
}

func (s *Segment) end() int { return s.starts[len(s.Sizes)] }

// attach maps the segment's file, and takes it over.
func (s *Segment) attach(file *os.File) error {
	s.file, s.starts = file, []int{aligned(len(segmentMagic))}
	for i, size := range s.Sizes {
		s.starts = append(s.starts, s.starts[i]+aligned(size))
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if want := s.end() + 4*pages(s.end()); info.Size() != int64(want) {
		return s.noun.damaged(file.Name(), fmt.Sprintf("this file has %d bytes, not %d", info.Size(), want))
	}
	s.verified = make([]atomic.Uint32, pages(s.end())/32+1)
	if s.data, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return fmt.Errorf("cannot map %s: %w", file.Name(), err)
	}
	return nil
}

func (s *Segment) close() {
	if s.data != nil {
		_ = s.data.Unmap() // only read from
	}
	if s.file != nil {
		s.file.Close()
	}
	s.data, s.file = nil, nil
}

func (s *Segment) checkPage(page int, content, sum []byte) error {
	if crc32.Update(uint32(s.Number), castagnoli, content) != binary.LittleEndian.Uint32(sum) {
		how := fmt.Sprintf("the checksum of the page at byte %d is wrong", page*pageBytes)
		return s.noun.damaged(s.file.Name(), how)
	}
	return nil
}

// Section returns a section in place. A part of it must pass [Segment.Verified] before it is read.
func (s *Segment) Section(i int) []byte { return s.data[s.starts[i]:][:s.Sizes[i]] }

// Verified checks the pages under a part of a section, the first time that each
// is asked for, and returns the part. It may be called only within [Index.Guard].
func (s *Segment) Verified(part []byte) []byte {
	if len(part) == 0 {
		return part
	}
	at := int(uintptr(unsafe.Pointer(&part[0])) - uintptr(unsafe.Pointer(&s.data[0])))
	for page := at / pageBytes; page < pages(at+len(part)); page++ {
		if word, bit := &s.verified[page/32], uint32(1)<<(page%32); word.Load()&bit == 0 {
			content := s.data[page*pageBytes : min((page+1)*pageBytes, s.end())]
			if err := s.checkPage(page, content, s.data[s.end()+4*page:]); err != nil {
				panic(damage{err})
			}
			word.Or(bit)
		}
	}
	return part
}

type damage struct{ error }

// Guard runs code that reads mapped segments. Any such read may fault, if a file
// is cut or the disk fails, so a wrong checksum ends the code in the same way,
// and both come back as errors.
func (ix *Index) Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case damage:
			err = cause.error
		case interface{ Addr() uintptr }:
			err = ix.noun().damaged(ix.Dir, "a file was cut short while in use, or cannot be read")
		default:
			panic(cause)
		}
	}()
	return read()
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Read returns a verified copy of a section.
func (s *Segment) Read(section int) ([]byte, error) {
	content := make([]byte, s.Sizes[section])
	return content, s.ReadAt(content, section, 0)
}

// ReadAt fills p from a place in a section, and verifies it. It goes round the mapping, so that
// what it reads does not stay resident.
func (s *Segment) ReadAt(p []byte, section, at int) error {
	if len(p) == 0 {
		return nil
	}
	at += s.starts[section]
	first, last := at/pageBytes, pages(at+len(p))
	size := min(last*pageBytes, s.end()) - first*pageBytes
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], size+4*(last-first))
	content, sums := (*buffer)[:size], (*buffer)[size:size+4*(last-first)]
	_, err := s.file.ReadAt(content, int64(first*pageBytes))
	if err == nil {
		_, err = s.file.ReadAt(sums, int64(s.end()+4*first))
	}
	if err == io.EOF {
		return s.noun.damaged(s.file.Name(), "this file was cut short while in use")
	}
	for i := 0; i < last-first && err == nil; i++ {
		err = s.checkPage(first+i, content[i*pageBytes:min((i+1)*pageBytes, size)], sums[4*i:])
	}
	copy(p, content[at%pageBytes:])
	return err
}
