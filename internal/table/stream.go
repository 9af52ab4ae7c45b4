package table

import (
	"bufio"
	"io"
	"os"
	"sync"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// keepBytes is the most that is kept unpacked of one table. A job reads a table
// three times; a larger one is unpacked each time, and takes no room.
const keepBytes = 256 << 20

// stream is an input as it is once unpacked.
type stream struct {
	*input
	// unpack is nil if the bytes are read as they are.
	unpack unpacker
	// kept is the unpacked bytes, once a pass has got to their end.
	kept  *os.File
	mutex sync.Mutex
}

// openStream also returns the first bytes.
func openStream(in *input) (*stream, []byte, error) {
	s := &stream{input: in}
	mark, _, err := s.start(markBytes)
	if s.unpack = unpackerFor(mark); s.unpack != nil && err == nil {
		mark, _, err = s.start(markBytes)
	}
	return s, mark, err
}

// start returns the first n bytes, and whether they are all.
func (s *stream) start(n int) (head []byte, whole bool, err error) {
	r, err := s.unpacked()
	if err == nil {
		defer r.Close()
		head = make([]byte, n, n+1)
		n, whole, err = fill(r, head)
	}
	if err != nil {
		return nil, false, readError(s.name, err)
	}
	return head[:n], whole, nil
}

func (s *stream) unpacked() (io.ReadCloser, error) {
	if s.seeks() {
		return io.NopCloser(s.input.from(0)), nil
	}
	return s.unpack(bufio.NewReaderSize(s.input.from(0), 64<<10))
}

// seeks reports whether reading can start anywhere, for no more than it costs at the start.
func (s *stream) seeks() bool { return s.unpack == nil }

// from reads on from an offset.
func (s *stream) from(offset int64) (io.ReadCloser, error) {
	if s.seeks() {
		return io.NopCloser(s.input.from(offset)), nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.kept != nil {
		return io.NopCloser(io.NewSectionReader(s.kept, offset, keepBytes)), nil
	}
	r, err := s.unpacked()
	if err != nil {
		return nil, readError(s.name, err)
	}
	if s.info == nil || s.info.Size() < s.keepBytes {
		if file, err := memory.CreateNameless(); err == nil {
			r = &keeper{ReadCloser: r, stream: s, copy: file}
		}
	}
	if _, err := io.CopyN(io.Discard, r, offset); err != nil && err != io.EOF {
		r.Close()
		return nil, readError(s.name, err)
	}
	return r, nil
}

// blockBytes returns how much of the stream a block should take.
func (s *stream) blockBytes() (int, error) {
	const usualPacking = 4
	packing := int64(1)
	if !s.seeks() {
		packing = usualPacking
	}
	size, err := s.sizeUpTo(fullBlocksFrom / packing)
	return blockBytesFor(size * packing), err
}

// keeper copies what is read. The copy only saves time, so it is given up if it finds no room.
type keeper struct {
	io.ReadCloser
	stream *stream
	copy   *os.File
	copied int64
	whole  bool
}

func (k *keeper) Read(p []byte) (int, error) {
	n, err := k.ReadCloser.Read(p)
	if k.copy == nil {
		return n, err
	}
	k.copied += int64(n)
	if _, writeErr := k.copy.Write(p[:n]); writeErr != nil || k.copied > k.stream.keepBytes {
		k.copy.Close()
		k.copy = nil
	}
	k.whole = err == io.EOF
	return n, err
}

func (k *keeper) Close() error {
	if k.whole && k.copy != nil {
		k.stream.keep(k.copy)
	} else if k.copy != nil {
		k.copy.Close()
	}
	return k.ReadCloser.Close()
}

func (s *stream) keep(file *os.File) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.kept = file
	s.onClose(func() { file.Close() })
}
