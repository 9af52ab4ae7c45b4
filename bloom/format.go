package bloom

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"math/bits"
)

// A saved filter and a delta have one frame. Numbers are little-endian.
//
//	"BLMF"    magic
//	1 byte    version, 1
//	1 byte    kind: 0 dense filter, 1 sparse filter, 2 delta
//	1 byte    length of the fields
//	fields    varints: capacity, blocks, rounds, revision, filled, shrunk, spots, length of the bits;
//	          then 8 bytes each: error rate (IEEE 754), origin, digest
//	4 bytes   CRC-32C of all before
//	bits      dense: every word. sparse: for each set bit, as a varint, how many
//	          unset bits precede it since the last. delta: none
//	spots     those of the latest revisions, oldest first, each in 32 bits plus
//	          as many as the number of blocks needs, packed from the lowest bit
//	4 bytes   CRC-32C of all before
//
// The first checksum lets the lengths be trusted before the rest is read.
const (
	magic   = "BLMF"
	version = 1
)

type kind byte

const (
	dense kind = iota
	sparse
	delta
)

// ErrDamaged is returned for a saved filter or a delta that is cut short, changed, or something else altogether.
var ErrDamaged = errors.New("stored data is damaged")

// damaged is an [ErrDamaged] that says how.
type damaged string

func (d damaged) Error() string { return "not a whole Bloom filter: " + string(d) }
func (d damaged) Unwrap() error { return ErrDamaged }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// frame is the part of a file before the bits.
type frame struct {
	kind kind
	shape
	history
	spots, bitsLength uint64
}

func (f *frame) varints() []*uint64 {
	return []*uint64{&f.capacity, &f.blocks, &f.rounds, &f.revision, &f.filled, &f.shrunk, &f.spots, &f.bitsLength}
}

func (f *frame) encode() []byte {
	head := append([]byte(magic), version, byte(f.kind), 0)
	start := len(head)
	for _, field := range f.varints() {
		head = binary.AppendUvarint(head, *field)
	}
	for _, field := range [...]uint64{math.Float64bits(f.errorRate), f.origin, f.digest} {
		head = binary.LittleEndian.AppendUint64(head, field)
	}
	head[start-1] = byte(len(head) - start)
	return binary.LittleEndian.AppendUint32(head, crc32.Checksum(head, castagnoli))
}

func readFrame(r *checkedReader) (*frame, error) {
	start, err := r.take(uint64(len(magic) + 3))
	switch {
	case len(start) >= len(magic) && string(start[:len(magic)]) != magic:
		return nil, damaged("it does not begin as one")
	case err != nil:
		return nil, err
	case start[4] != version:
		return nil, damaged(fmt.Sprintf("it has format version %d, and this program reads version %d",
			start[4], version))
	}
	f := &frame{kind: kind(start[5])}
	fields, err := r.take(uint64(start[6]))
	if err == nil {
		err = r.verify()
	}
	if err != nil {
		return nil, err
	}
	for _, field := range f.varints() {
		value, n := binary.Uvarint(fields)
		if n <= 0 {
			return nil, damaged("its header is malformed")
		}
		*field, fields = value, fields[n:]
	}
	if len(fields) != 24 {
		return nil, damaged("its header is malformed")
	}
	f.errorRate = math.Float64frombits(binary.LittleEndian.Uint64(fields))
	f.origin, f.digest = binary.LittleEndian.Uint64(fields[8:]), binary.LittleEndian.Uint64(fields[16:])
	if !f.consistent() {
		return nil, damaged("its header contradicts itself")
	}
	return f, nil
}

// consistent reports whether the header is one that a filter could have written.
func (f *frame) consistent() bool {
	size := f.blocks * blockBytes
	switch {
	case f.blocks < 1 || f.blocks > maxBlocks, f.rounds < 1 || f.rounds > maxRounds, !validRate(f.errorRate):
		return false
	case f.spots > min(f.revision, uint64(f.historyLimit())):
		return false
	case f.kind == dense:
		return f.bitsLength == size
	case f.kind == sparse:
		return f.bitsLength <= size
	}
	return f.kind == delta && f.bitsLength == 0
}

// checkedReader reads exactly what it is asked for, and keeps a checksum of it.
type checkedReader struct {
	r        io.Reader
	read     int64
	checksum uint32
}

func (r *checkedReader) take(n uint64) ([]byte, error) {
	data := make([]byte, n)
	got, err := io.ReadFull(r.r, data)
	r.read, r.checksum = r.read+int64(got), crc32.Update(r.checksum, castagnoli, data[:got])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = damaged("it is cut short")
	}
	return data[:got], err
}

// takePieces reads n bytes in growing pieces, so that a false length cannot make it allocate much.
func (r *checkedReader) takePieces(n uint64) (pieces [][]byte, err error) {
	for size := uint64(4096); n > 0 && err == nil; size = min(2*size, 4<<20) {
		var piece []byte
		piece, err = r.take(min(size, n))
		pieces, n = append(pieces, piece), n-uint64(len(piece))
	}
	return pieces, err
}

func (r *checkedReader) verify() error {
	want := r.checksum
	stored, err := r.take(4)
	if err == nil && binary.LittleEndian.Uint32(stored) != want {
		return damaged("its checksum is wrong")
	}
	return err
}

// checkedWriter keeps a checksum of what it writes, and its first error.
type checkedWriter struct {
	w        io.Writer
	written  int64
	checksum uint32
	err      error
}

func (w *checkedWriter) put(data []byte) {
	if w.err == nil {
		var n int
		n, w.err = w.w.Write(data)
		w.written, w.checksum = w.written+int64(n), crc32.Update(w.checksum, castagnoli, data)
	}
}

func (s *shape) spotBits() uint64 { return 32 + uint64(bits.Len64(s.blocks-1)) }

func (s *shape) packedLength(spots uint64) uint64 { return (spots*s.spotBits() + 7) / 8 }

func (s *shape) pack(spots []spot) []byte {
	packed := make([]byte, s.packedLength(uint64(len(spots)))+16)
	for i, each := range spots {
		at := uint64(i) * s.spotBits()
		binary.LittleEndian.PutUint64(packed[at/8:], uint64(packed[at/8])|uint64(each)<<(at%8))
		packed[at/8+8] = byte(each >> (64 - at%8))
	}
	return packed[:len(packed)-16]
}

func (s *shape) unpack(packed []byte, n uint64) ([]spot, error) {
	packed = append(packed, make([]byte, 16)...)
	spots := make([]spot, n)
	for i := range spots {
		at := uint64(i) * s.spotBits()
		value := binary.LittleEndian.Uint64(packed[at/8:])>>(at%8) | uint64(packed[at/8+8])<<(64-at%8)
		if spots[i] = spot(value & (1<<s.spotBits() - 1)); uint64(spots[i].block()) >= s.blocks {
			return nil, damaged("a change lies outside it")
		}
	}
	return spots, nil
}
