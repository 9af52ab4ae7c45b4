package sealed

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"os"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/framing"
)

// Version is that of the files that Write makes.
const Version = 2

var (
	format     = framing.Format{Name: "sealed", Version: Version, Noun: "sealed file"}
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// ErrChecksum says that a file's records do not have their checksum.
var ErrChecksum = fault.Damaged("its records are damaged")

// Header is all that one sealed file discloses. Only Records depends on the people.
type Header struct {
	Terms
	// Sealing is a random id, which ties the file to its lookup file.
	Sealing string `json:"Sealing"`
	Records int    `json:"Records"`
}

// Slots returns the number of slots in the file.
func (h *Header) Slots() int { return h.Records * SlotsPerRecord(h.Records) }

// Piles returns the number of piles. A pile is the slots whose tags start with its number, and has its own checksum.
func (h *Header) Piles() int { return 1 << h.pileBits() }

func (h *Header) pileBits() int {
	const pileSlots = 1 << 14
	return bits.Len(uint(h.Slots() / pileSlots))
}

// leastForStatistics is the fewest records for probes and rarities. Among fewer, they would describe individuals.
const leastForStatistics = 1000

func (h *Header) probes() int {
	const mostProbes = 1 << 15
	if h.Records < leastForStatistics {
		return 0
	}
	return min(h.Records, mostProbes)
}

// File is an open sealed file. It is safe for concurrent use.
type File struct {
	Path string
	Header
	Layout *Layout
	file   *os.File
	// The sections are the piles and then the probes. Section i lies between offsets i and i+1.
	offsets   []int64
	checksums []uint32
}

// Is reports whether a path names a sealed file of any version.
func Is(path string) bool { return format.Begins(path) }

// VersionOf returns the version that a sealed file claims, or zero.
func VersionOf(path string) (version int) {
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		const longestLine = 32
		_, _ = fmt.Fscanf(io.LimitReader(file, longestLine), format.Magic()+"%d\n", &version) // opening reports faults
	}
	return version
}

// Open reads a sealed file's header and index. Each pile is checked as it is read.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, file: file}
	if err := f.readHeader(); err != nil {
		file.Close()
		return nil, Fault(path, err)
	}
	return f, nil
}

// Fault gives an error about a sealed file its path and its remedy.
func Fault(path string, err error) error {
	return fmt.Errorf("%s: %w; get it again from its owner", path, err)
}

// CheckSize refuses a file that is not as long as its header says.
func CheckSize(size, want int64) error {
	if size < want {
		return fault.Damaged("it is cut short, at %d bytes of %d", size, want)
	} else if size > want {
		return fault.Damaged("%d bytes follow its end", size-want)
	}
	return nil
}

func (f *File) readHeader() error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	start, err := format.ReadHeader(f.file, &f.Header)
	if err != nil {
		return err
	}
	if f.Layout, err = NewLayout(f.Fields); err != nil {
		return err
	}
	byKind := func(x, y Field) int { return int(x.Kind) - int(y.Kind) }
	if f.Records < 1 || f.Records > MaxRecords || !slices.IsSortedFunc(f.Fields, byKind) {
		return errors.New("its header contradicts itself")
	}
	end := start + int64(f.Slots())*int64(f.Layout.SlotBytes) + int64(f.probes()*len(f.Layout.pieces))
	index := make([]byte, 8*(f.Piles()+1))
	if err := CheckSize(info.Size(), end+int64(len(index))); err != nil {
		return err
	}
	if _, err := f.file.ReadAt(index, end); err != nil {
		return err
	}
	f.offsets = []int64{start}
	for section := range f.Piles() + 1 {
		count, size := int64(le.Uint32(index[8*section:])), f.Layout.SlotBytes
		if section == f.Piles() {
			size = len(f.Layout.pieces)
		}
		const mostSlots = 1 << 15 // twice what a pile holds on average
		if count > mostSlots {
			return ErrChecksum
		}
		f.offsets = append(f.offsets, f.offsets[section]+count*int64(size))
		f.checksums = append(f.checksums, le.Uint32(index[8*section+4:]))
	}
	if f.offsets[f.Piles()+1] != end {
		return ErrChecksum
	}
	return nil
}

// Close releases the file.
func (f *File) Close() error { return f.file.Close() }

func (f *File) readSection(buffer []byte, section int) ([]byte, error) {
	size := int(f.offsets[section+1] - f.offsets[section])
	buffer = slices.Grow(buffer[:0], size)[:size]
	if _, err := f.file.ReadAt(buffer, f.offsets[section]); err != nil {
		return nil, Fault(f.Path, err)
	}
	if crc32.Checksum(buffer, castagnoli) != f.checksums[section] {
		return nil, Fault(f.Path, ErrChecksum)
	}
	return buffer, nil
}

// ReadPile returns the slots of a pile, in the buffer if they fit.
func (f *File) ReadPile(buffer []byte, pile int) ([]byte, error) { return f.readSection(buffer, pile) }

// ReadProbes returns the payloads of the probes.
func (f *File) ReadProbes() ([]byte, error) { return f.readSection(nil, f.Piles()) }
