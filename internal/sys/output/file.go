// Package output writes results so that they appear whole or not at all, and
// never in place of an input, a key or a lookup file.
//
// Call [Check] before any work, and [Create] for each result.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/natefinch/atomic"
)

// File is a result being written. It buffers, and is not for concurrent use.
type File struct {
	target target
	file   *os.File
	buffer *bufio.Writer
	ended  bool
	// mode is what the file gets at its commit.
	mode os.FileMode
	// fresh is true if the file must not replace another.
	fresh bool
}

// Create starts a result. The paths "" and "-" mean standard output.
//
// Until Commit, a file has a temporary name and only its user can read it. Then it
// gets perm, less the umask and any permission that the file it replaces lacks.
// Standard output, devices and named pipes are written directly.
func Create(path string, perm os.FileMode) (*File, error) {
	t, err := locate(path)
	if err != nil {
		return nil, err
	}
	f := &File{target: t, file: t.stream}
	switch {
	case t.isReplaced():
		err = f.startTemporary(perm)
	case t.stream == nil:
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	}
	if err != nil {
		return nil, writeError(t.name, err)
	}
	f.buffer = bufio.NewWriterSize(f.file, 64<<10)
	return f, nil
}

func (f *File) startTemporary(perm os.FileMode) (err error) {
	if err := f.target.checkReplaceable(); err != nil {
		return err
	}
	if f.target.info != nil {
		perm &= f.target.info.Mode().Perm()
	}
	folder := filepath.Dir(f.target.path)
	if f.mode, err = grantedMode(folder, perm); err != nil {
		return err
	}
	f.file, err = createTemporary(folder, perm&userOnly)
	return err
}

// Name is what messages call the result.
func (f *File) Name() string { return f.target.name }

// Write adds to the result. Once it has failed, so will Commit.
func (f *File) Write(p []byte) (int, error) {
	if f.ended {
		return 0, writeError(f.target.name, os.ErrClosed)
	}
	n, err := f.buffer.Write(p)
	if err != nil {
		return n, writeError(f.target.name, err)
	}
	return n, nil
}

// Commit puts the result in place. If it fails, the target is as it was, or else whole.
func (f *File) Commit() error {
	defer f.Abort()
	if err := f.commit(); err != nil {
		return writeError(f.target.name, err)
	}
	return nil
}

func (f *File) commit() error {
	if f.ended {
		return os.ErrClosed
	}
	if err := f.finish(); err != nil {
		return err
	}
	return f.replace()
}

// finish does all of a commit but the renaming.
func (f *File) finish() error {
	if err := f.buffer.Flush(); err != nil {
		return err
	}
	if !f.target.isReplaced() {
		return f.close()
	}
	// Some file systems report a full disk only here.
	if err := f.file.Sync(); err != nil && !cannotSync(err) {
		return err
	}
	// A key may have been put there while the job ran.
	if err := f.target.checkReplaceable(); err != nil {
		return err
	}
	if err := setMode(f.file, f.mode); err != nil {
		return err
	}
	return f.close()
}

func (f *File) replace() error {
	if !f.target.isReplaced() {
		return nil
	}
	if f.fresh {
		// Claiming the name first fails if another run has taken it meanwhile.
		claim, err := os.OpenFile(f.target.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		claim.Close()
	}
	if err := atomic.ReplaceFile(f.file.Name(), f.target.path); err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(f.target.path))
}

// Abort discards the result. After Commit it does nothing, so it can be deferred.
func (f *File) Abort() {
	if f.ended {
		return
	}
	f.ended = true
	f.discard()
}

// discard is safe to call during a Write.
func (f *File) discard() {
	if f.target.isReplaced() {
		removeTemporary(f.file)
	} else {
		f.close()
	}
}

func (f *File) close() error {
	if f.target.stream != nil {
		return nil
	}
	return f.file.Close()
}

// writeError names the result, never its temporary file.
func writeError(name string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("cannot write %s: %w; free some space or write to another disk", name, err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("cannot write %s: %w; choose a folder that you may write to", name, err)
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}
