package bloom

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"
)

// WriteTo saves the filter with its recent history. Changes wait until it is done; look-ups do not.
func (f *Filter) WriteTo(w io.Writer) (int64, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.save(w)
}

// MarshalBinary returns what [Filter.WriteTo] writes.
func (f *Filter) MarshalBinary() ([]byte, error) {
	var saved bytes.Buffer
	_, err := f.WriteTo(&saved)
	return saved.Bytes(), err
}

func (f *Filter) save(w io.Writer) (int64, error) {
	t := f.load()
	if t.rounds == 0 {
		return 0, errors.New("a Filter that was neither made by New nor loaded cannot be saved")
	}
	head := frame{kind: dense, shape: t.shape, history: f.history, bitsLength: t.blocks * blockBytes}
	writeBits := t.writeWords
	if gaps, short := t.gaps(); short {
		head.kind, head.bitsLength, writeBits = sparse, uint64(len(gaps)), func(w *checkedWriter) { w.put(gaps) }
	}
	return head.write(w, writeBits, f.history.latest(t.historyLimit()))
}

func (f *frame) write(to io.Writer, writeBits func(*checkedWriter), spots []spot) (int64, error) {
	w := &checkedWriter{w: to}
	f.spots = uint64(len(spots))
	w.put(f.encode())
	writeBits(w)
	w.put(f.pack(spots))
	w.put(binary.LittleEndian.AppendUint32(nil, w.checksum))
	return w.written, w.err
}

func (t *table) writeWords(w *checkedWriter) {
	var data []byte
	for some := range slices.Chunk(t.bits, 1024) {
		data = data[:0]
		for b := range some {
			for _, word := range &some[b] {
				data = binary.LittleEndian.AppendUint64(data, word)
			}
		}
		w.put(data)
	}
}

// gaps returns the sparse form of the bits, if that takes at most half the space.
func (t *table) gaps() (gaps []byte, short bool) {
	most := t.blocks * blockBytes / 2
	if t.estimatedSpots()*blockWords > float64(2*most) {
		return nil, false
	}
	var next uint64
	for b := range t.bits {
		for w, word := range &t.bits[b] {
			for ; word != 0; word &= word - 1 {
				at := uint64(b)*blockBits + uint64(64*w+bits.TrailingZeros64(word))
				gaps, next = binary.AppendUvarint(gaps, at-next), at+1
			}
		}
	}
	return gaps, uint64(len(gaps)) <= most
}

// ReadFrom replaces the filter with a saved one. It reads no further than that
// filter's end. After an error, the filter is as it was.
func (f *Filter) ReadFrom(r io.Reader) (int64, error) {
	checked := &checkedReader{r: r}
	saved, err := readSaved(checked)
	if err == nil {
		err = f.become(saved)
	}
	return checked.read, err
}

// UnmarshalBinary is [Filter.ReadFrom] for data that holds one filter and nothing else.
func (f *Filter) UnmarshalBinary(data []byte) error {
	saved, err := parseSaved(data)
	if err != nil {
		return err
	}
	return f.become(saved)
}

func (f *Filter) become(s *saved) error {
	if s.kind == delta {
		return damaged("it is a delta, to be patched into one")
	}
	t, err := s.table()
	if err != nil {
		return err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.table.Store(t)
	f.history = s.history
	return nil
}

// saved is a file whose checksums are right.
type saved struct {
	*frame
	bits [][]byte
}

func parseSaved(data []byte) (*saved, error) {
	r := &checkedReader{r: bytes.NewReader(data)}
	s, err := readSaved(r)
	if err == nil && r.read != int64(len(data)) {
		return nil, damaged("more follows its end")
	}
	return s, err
}

func readSaved(r *checkedReader) (*saved, error) {
	head, err := readFrame(r)
	if err != nil {
		return nil, err
	}
	if err := checkMemory(head.bitsLength); err != nil {
		return nil, err
	}
	s := &saved{frame: head}
	if s.bits, err = r.takePieces(head.bitsLength); err != nil {
		return nil, err
	}
	packed, err := r.takePieces(head.packedLength(head.spots))
	if err == nil {
		err = r.verify()
	}
	if err == nil {
		s.recent, err = head.unpack(slices.Concat(packed...), head.spots)
	}
	return s, err
}

func (s *saved) table() (*table, error) {
	t, err := newTable(s.shape)
	if err != nil {
		return nil, err
	}
	var at uint64
	if s.kind == dense {
		for _, piece := range s.bits {
			for ; len(piece) > 0; piece, at = piece[8:], at+1 {
				t.bits[at/blockWords][at%blockWords] = binary.LittleEndian.Uint64(piece)
			}
		}
		return t, nil
	}
	for gaps := slices.Concat(s.bits...); len(gaps) > 0; at++ {
		gap, n := binary.Uvarint(gaps)
		if n <= 0 || gap >= t.blocks*blockBits-at {
			return nil, damaged("a bit lies outside it")
		}
		at, gaps = at+gap, gaps[n:]
		t.bits[at/blockBits][at/64%blockWords] |= 1 << (at % 64)
	}
	return t, nil
}
