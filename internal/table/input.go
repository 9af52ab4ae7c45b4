package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"sync"
	"sync/atomic"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// input is one file's bytes, which can be read many times and in any order.
type input struct {
	name string
	// unit is what messages count in.
	unit  string
	bytes io.ReaderAt
	// info is nil unless the bytes are those of an ordinary file, which may change.
	info os.FileInfo
	// sizeUpTo returns the number of bytes, or most if there are more. It reads a pipe that far.
	sizeUpTo func(most int64) (int64, error)
	// keepBytes is how large an unpacked copy may be kept.
	keepBytes int64
	closers   []func()
}

func newInput(name string, bytes io.ReaderAt, size int64) *input {
	return &input{name: name, unit: "line", bytes: bytes, sizeUpTo: func(most int64) (int64, error) { return min(size, most), nil }}
}

func (in *input) size() (int64, error) { return in.sizeUpTo(math.MaxInt64) }

// isArriving reports whether the bytes come from a pipe that has not ended.
func (in *input) isArriving() bool {
	p, piped := in.bytes.(*pipe)
	return piped && !p.ended.Load()
}

func openInput(path string) (*input, error) {
	if path == "-" {
		return spool("standard input", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	var in *input
	if info, statErr := file.Stat(); statErr != nil {
		err = readError(path, statErr)
	} else if info.Mode().IsRegular() {
		in = newInput(path, file, info.Size())
		in.info = info
	} else {
		in, err = spool(path, file)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	in.onClose(func() { file.Close() })
	return in, nil
}

func (in *input) onClose(do func()) { in.closers = append(in.closers, do) }

func (in *input) close() {
	for _, do := range in.closers {
		do()
	}
	in.closers = nil
}

// from reads on from an offset.
func (in *input) from(offset int64) io.Reader {
	return io.NewSectionReader(in.bytes, offset, math.MaxInt64-offset)
}

// checkUnchanged guards callers that rely on every pass giving the same rows.
func (in *input) checkUnchanged() error {
	if in.info == nil {
		return nil
	}
	now, err := in.bytes.(interface{ Stat() (os.FileInfo, error) }).Stat()
	if err != nil {
		return readError(in.name, err)
	}
	if now.Size() != in.info.Size() || !now.ModTime().Equal(in.info.ModTime()) {
		return fmt.Errorf("%s: the file changed while it was being read; run again once it is saved", in.name)
	}
	return nil
}

// fault reports bad input on a line, or in the file as a whole if that is zero.
func (in *input) fault(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %s", Line{in, line}, fmt.Sprintf(format, args...))
}

// Line is where a row starts.
type Line struct {
	in *input
	// Number counts from 1 in the row's own file, of which a folder has several.
	Number int
}

// String names the file and the line, as a message begins: "a.csv: line 7".
func (l Line) String() string {
	if l.Number == 0 {
		return l.in.name
	}
	return fmt.Sprintf("%s: %s %d", l.in.name, l.in.unit, l.Number)
}

// Beside names the line for a message that has named another, and leaves out the file if it is the same.
func (l Line) Beside(other Line) string {
	if l.in == other.in {
		return fmt.Sprintf("%s %d", l.in.unit, l.Number)
	}
	return fmt.Sprintf("%s %d of %s", l.in.unit, l.Number, l.in.name)
}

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

func spool(name string, source io.Reader) (*input, error) {
	file, err := memory.CreateNameless()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, spoolError(err))
	}
	p := &pipe{source: source, copy: file}
	in := newInput(name, p, 0)
	in.sizeUpTo = func(most int64) (int64, error) {
		copied, err := p.copyUpTo(most)
		if err != nil {
			return 0, readError(name, err)
		}
		return min(copied, most), nil
	}
	in.onClose(func() { file.Close() })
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

// readError names the file once, without the system call that failed.
func readError(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	switch {
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("%s: %w; check the path", name, err)
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("%s: %w; ask for the right to read it", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// fill reads until buffer is full or the input ends.
func fill(r io.Reader, buffer []byte) (n int, ended bool, err error) {
	n, err = io.ReadFull(r, buffer)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return n, true, nil
	}
	return n, false, err
}
