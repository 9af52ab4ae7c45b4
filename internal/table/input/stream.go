package input

import (
	"bufio"
	"io"
	"os"
	"sync"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// MaxKeptBytes is the most that is kept unpacked of one table. A job reads a table
// three times; a larger one is unpacked each time, and takes no room.
const MaxKeptBytes = 256 << 20

// Stream is an input as it is once unpacked.
type Stream struct {
	*Input
	// unpack is nil if the bytes are read as they are.
	unpack unpacker
	// kept is the unpacked bytes, once a pass has got to their end.
	kept  *os.File
	mutex sync.Mutex
}

// OpenStream also returns the first bytes.
func OpenStream(in *Input) (*Stream, []byte, error) {
	s := &Stream{Input: in}
	mark, _, err := s.Start(MarkBytes)
	if s.unpack = UnpackerFor(mark); s.unpack != nil && err == nil {
		mark, _, err = s.Start(MarkBytes)
	}
	return s, mark, err
}

// Start returns the first n bytes, and whether they are all.
func (s *Stream) Start(n int) (head []byte, whole bool, err error) {
	r, err := s.unpacked()
	if err == nil {
		defer r.Close()
		head = make([]byte, n, n+1)
		n, whole, err = Fill(r, head)
	}
	if err != nil {
		return nil, false, ReadError(s.Name, err)
	}
	return head[:n], whole, nil
}

func (s *Stream) unpacked() (io.ReadCloser, error) {
	if s.Seeks() {
		return io.NopCloser(s.Input.From(0)), nil
	}
	return s.unpack(bufio.NewReaderSize(s.Input.From(0), 64<<10))
}

// Convert adds a step after any unpacking, such as a change of encoding.
func (s *Stream) Convert(step func(io.Reader) io.Reader) {
	unpack := s.unpack
	s.unpack = func(r io.Reader) (io.ReadCloser, error) {
		unpacked, err := io.NopCloser(r), error(nil)
		if unpack != nil {
			unpacked, err = unpack(r)
		}
		return struct {
			io.Reader
			io.Closer
		}{step(unpacked), unpacked}, err
	}
}

// Seeks reports whether reading can start anywhere, for no more than it costs at the start.
func (s *Stream) Seeks() bool { return s.unpack == nil }

// From reads on from an offset.
func (s *Stream) From(offset int64) (io.ReadCloser, error) {
	if s.Seeks() {
		return io.NopCloser(s.Input.From(offset)), nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.kept != nil {
		return io.NopCloser(io.NewSectionReader(s.kept, offset, MaxKeptBytes)), nil
	}
	r, err := s.unpacked()
	if err != nil {
		return nil, ReadError(s.Name, err)
	}
	if s.info == nil || s.info.Size() < s.KeepBytes {
		if file, err := memory.CreateNameless(); err == nil {
			r = &keeper{ReadCloser: r, stream: s, copy: file}
		}
	}
	if _, err := io.CopyN(io.Discard, r, offset); err != nil && err != io.EOF {
		r.Close()
		return nil, ReadError(s.Name, err)
	}
	return r, nil
}

// keeper copies what is read. The copy only saves time, so it is given up if it finds no room.
type keeper struct {
	io.ReadCloser
	stream *Stream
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
	if _, writeErr := k.copy.Write(p[:n]); writeErr != nil || k.copied > k.stream.KeepBytes {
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

func (s *Stream) keep(file *os.File) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.kept = file
	s.OnClose(func() { file.Close() })
}

// MarkBytes is enough of a file to tell its format by.
const MarkBytes = 512
