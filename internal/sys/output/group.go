package output

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
)

// Group is the results of one run, which are put in place only once all are
// written. The zero value is ready. Abort may be called at any time, from any goroutine.
type Group struct {
	mutex   sync.Mutex
	files   []*File
	aborted bool
}

// Create starts a result, as [Create] does. If its reader goes away, the rest
// of it is dropped, so that the other results can still be finished.
func (g *Group) Create(path string, perm os.FileMode) (io.Writer, error) {
	t, err := locate(path)
	if err != nil {
		return nil, err
	}
	// Opening a named pipe waits for its reader, and must not hold up Abort.
	var f *File
	if !t.isReplaced() {
		f, err = Create(path, perm)
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.aborted {
		return nil, writeError(t.name, os.ErrClosed)
	}
	if t.isReplaced() {
		f, err = Create(path, perm)
	}
	if err != nil {
		return nil, err
	}
	g.files = append(g.files, f)
	return pipeTolerant{f}, nil
}

// CreateSecret is Create for a file that only its user may read and that must be new,
// since whatever it replaced could never be made again.
func (g *Group) CreateSecret(path string) (io.Writer, error) {
	if path == "" || path == "-" {
		return nil, errors.New("a secret is never written to standard output; name a new file with `output`")
	}
	if _, err := os.Lstat(path); err == nil {
		return nil, writeError(path, errExists)
	}
	w, err := g.Create(path, 0o600)
	if err == nil {
		w.(pipeTolerant).file.fresh = true
	}
	return w, err
}

var errExists = errors.New("it exists, and is never overwritten; move it away or choose another name")

// Commit puts every result so far in place. It returns [syscall.EPIPE] if all went
// well except that a reader went away.
func (g *Group) Commit() error {
	var gone error
	for _, f := range g.files {
		if err := f.finish(); errors.Is(err, syscall.EPIPE) {
			gone = syscall.EPIPE
		} else if err != nil {
			return writeError(f.target.name, err)
		}
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, f := range g.files {
		if err := f.replace(); err != nil {
			return writeError(f.target.name, err)
		}
		f.discard()
	}
	g.files = nil
	return gone
}

// Abort removes the results that are not yet in place.
func (g *Group) Abort() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.aborted = true
	for _, f := range g.files {
		f.discard()
	}
}

// Strict makes a result from [Group.Create] report that its reader has gone.
func Strict(result io.Writer) io.Writer { return result.(pipeTolerant).file }

type pipeTolerant struct{ file *File }

func (w pipeTolerant) Name() string { return w.file.Name() }

func (w pipeTolerant) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	if errors.Is(err, syscall.EPIPE) {
		return len(p), nil
	}
	return n, err
}
