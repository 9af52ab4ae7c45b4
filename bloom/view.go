package bloom

import (
	"encoding/binary"
	"io"
	"math"
	"sync"
)

// View answers look-ups from a saved filter where it lies, such as in a file or
// in mapped memory, with one read of 64 bytes for each block that a key has.
// It is safe for concurrent use.
//
// Only the header's checksum is checked. If the storage may be damaged, the
// reader must detect that, or else a key may be missed.
type View struct {
	shape
	saved io.ReaderAt
	start int64
	// loaded is set for a nearly empty filter, whose saved form has no blocks.
	loaded *Filter
}

// OpenView returns a View of what [Filter.WriteTo] wrote.
func OpenView(saved io.ReaderAt) (*View, error) {
	r := &checkedReader{r: io.NewSectionReader(saved, 0, math.MaxInt64)}
	head, err := readFrame(r)
	if err != nil {
		return nil, err
	}
	v := &View{shape: head.shape, saved: saved, start: r.read}
	if head.kind != dense {
		v.loaded = new(Filter)
		if _, err := v.loaded.ReadFrom(io.NewSectionReader(saved, 0, math.MaxInt64)); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// MayContain returns false if the key was never added.
func (v *View) MayContain(key []byte) (bool, error) { return v.MayContainHash(Hash(key)) }

var savedBlocks = sync.Pool{New: func() any { return new([blockBytes]byte) }}

// MayContainHash returns false if the hash was never added. With an error, it returns true.
func (v *View) MayContainHash(hash uint64) (bool, error) {
	if v.loaded != nil {
		return v.loaded.MayContainHash(hash), nil
	}
	data := savedBlocks.Get().(*[blockBytes]byte)
	defer savedBlocks.Put(data)
	for round := range v.rounds {
		s := v.locate(hash, round)
		if n, err := v.saved.ReadAt(data[:], v.start+int64(s.block())*blockBytes); n < blockBytes {
			if err == io.EOF {
				err = damaged("it is cut short")
			}
			return true, err
		}
		var b block
		for w := range b {
			b[w] = binary.LittleEndian.Uint64(data[8*w:])
		}
		if !b.has(s) {
			return false, nil
		}
	}
	return true, nil
}
