package input

import (
	"fmt"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

// pipe is copied to a temporary file only as far as it has been read, so that
// one which holds a fault is refused before all of it has arrived.
type pipe struct {
	source io.Reader
	copy   *os.File
	// mutex is needed since zstd reads ahead on a goroutine of its own.
	mutex  sync.Mutex
	copied int64
	ended  atomic.Bool // a terminal would wait if read again
}

// Spool returns the input of a source that can be read only once.
func Spool(name string, source io.Reader) (*Input, error) {
	file, err := memory.CreateNameless()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, spoolError(err))
	}
	p := &pipe{source: source, copy: file}
	in := New(name, p, 0)
	in.SizeUpTo = func(most int64) (int64, error) {
		copied, err := p.copyUpTo(most)
		if err != nil {
			return 0, ReadError(name, err)
		}
		return min(copied, most), nil
	}
	in.OnClose(func() { file.Close() })
	return in, nil
}

func (p *pipe) ReadAt(buffer []byte, offset int64) (int, error) {
	if _, err := p.copyUpTo(offset + int64(len(buffer))); err != nil {
		return 0, err
	}
	return p.copy.ReadAt(buffer, offset)
}

func (p *pipe) copyUpTo(size int64) (copied int64, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.ended.Load() || p.copied >= size {
		return p.copied, nil
	}
	n, err := io.CopyN(p, p.source, size-p.copied)
	if p.copied += n; err == io.EOF {
		p.ended.Store(true)
		err = nil
	}
	return p.copied, err
}

func (p *pipe) Write(bytes []byte) (int, error) {
	n, err := p.copy.Write(bytes)
	if err != nil {
		err = spoolError(err)
	}
	return n, err
}

// The cause is not wrapped, lest it be taken for a fault of the input itself.
func spoolError(err error) error {
	return fmt.Errorf("cannot keep a temporary copy (%v); set TMPDIR to a folder with room", err)
}
