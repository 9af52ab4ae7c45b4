package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gofrs/flock"

	"github.com/bloomlink/bloomlink/internal/sys/output"
)

// Writer changes an index. Nothing that it does shows until Commit.
type Writer struct {
	Index
	lock *flock.Flock
	// opened lists every segment to close, and fresh those that were written.
	opened, fresh []*Segment
	madeDir       bool
}

// isDisposable reports whether a file is one that a writer makes and that only the manifest can vouch for.
var isDisposable = regexp.MustCompile(
	`^(` + segmentPrefix + `\d{6,}|` + regexp.QuoteMeta(nextManifestName) + `)$`,
).MatchString

// Create starts an index in a folder that is new, empty, or left by a build that was killed.
func Create(dir string) (*Writer, error) { return CreateWith(dir, Manifest{}) }

// CreateWith is Create for a folder that starts with a manifest, as a register does.
func CreateWith(dir string, m Manifest) (*Writer, error) {
	err := os.Mkdir(dir, 0o700)
	w := &Writer{Index: Index{dir, m}, madeDir: err == nil}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot write %s: the folder %s does not exist; create it first", dir, filepath.Dir(dir))
	} else if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, w.writeError(err)
	}
	if err := w.checkVacant(); err != nil {
		return nil, err
	}
	if err := w.takeLock(); err != nil {
		return nil, err
	}
	// Another build may have finished meanwhile.
	if err := w.checkVacant(); err != nil {
		return nil, cmp.Or(err, w.lock.Close())
	}
	if err := cmp.Or(w.writeError(os.Chmod(dir, 0o700)), w.sweep()); err != nil {
		return nil, cmp.Or(err, w.Close())
	}
	return w, nil
}

func (w *Writer) checkVacant() error {
	if Exists(w.Dir) {
		return fmt.Errorf("%s: there is an index here already; add to it with bloomlink.AddToIndex, or delete it first",
			w.Dir)
	}
	entries, err := os.ReadDir(w.Dir)
	isForeign := func(e fs.DirEntry) bool { return e.Name() != lockName && !isDisposable(e.Name()) }
	if !isFolder(w.Dir) || slices.ContainsFunc(entries, isForeign) {
		return fmt.Errorf("%s: this exists and is not an empty folder; name a new folder for the %s", w.Dir, w.noun())
	}
	return w.writeError(err)
}

// Update starts a change to an index.
func Update(dir string) (*Writer, error) {
	// A folder that holds no index gets no lock file.
	m, _, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	w := &Writer{Index: Index{dir, m}}
	if err := w.takeLock(); err != nil {
		return nil, err
	}
	ix, err := Open(dir)
	if err != nil {
		return nil, cmp.Or(err, w.lock.Close())
	}
	w.Index, w.opened = *ix, ix.files()
	if err := w.sweep(); err != nil {
		return nil, cmp.Or(err, w.Close())
	}
	return w, nil
}

func (w *Writer) path(name string) string { return filepath.Join(w.Dir, name) }

func (w *Writer) takeLock() error {
	w.lock = flock.New(w.path(lockName), flock.SetPermissions(0o600))
	locked, err := w.lock.TryLock()
	if err == nil && !locked {
		return fmt.Errorf("%s: another run is changing this %s; try again once it has finished", w.Dir, w.noun())
	}
	return w.writeError(err)
}

func (w *Writer) writeError(err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write the %s %s: %w", w.noun(), w.Dir, err)
}

// step does one operation on a file.
func (w *Writer) step(name string, do func() error) error {
	err := BeforeStep(name)
	if err == nil {
		err = do()
	}
	return w.writeError(err)
}

// steppedFile makes each write a step.
type steppedFile struct {
	w    *Writer
	file *os.File
}

func (f steppedFile) Write(p []byte) (n int, err error) {
	err = f.w.step("write", func() (err error) {
		n, err = f.file.Write(p)
		return err
	})
	return n, err
}

func (w *Writer) create(name string) (file *os.File, err error) {
	err = w.step("create", func() (err error) {
		file, err = os.OpenFile(w.path(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
		return err
	})
	return file, err
}

// Write makes a segment, for the caller to list in the manifest.
func (w *Writer) Write(rows int, sections [][]byte) (*Segment, error) {
	w.LastSegment++
	s := &Segment{Number: w.LastSegment, Rows: rows, noun: w.noun()}
	for _, section := range sections {
		s.Sizes = append(s.Sizes, len(section))
	}
	var err error
	if s.file, err = w.create(s.name()); err != nil {
		return nil, err
	}
	w.opened, w.fresh = append(w.opened, s), append(w.fresh, s)
	if err := s.write(steppedFile{w, s.file}, sections); err != nil {
		return nil, err
	}
	return s, s.attach(s.file)
}

// Commit makes the manifest the index's own, once all that it lists is on the disk.
func (w *Writer) Commit() error {
	content, err := json.Marshal(w.Manifest)
	if err != nil {
		return err
	}
	file, err := w.create(nextManifestName)
	if err != nil {
		return err
	}
	if _, err = (steppedFile{w, file}).Write(format.Wrap(content)); err == nil {
		err = w.step("sync", file.Sync)
	}
	err = cmp.Or(err, w.writeError(file.Close()))
	listed := w.names()
	for _, s := range w.fresh {
		if err == nil && listed[s.name()] {
			err = w.step("sync", s.file.Sync)
		}
	}
	if err == nil && w.madeDir {
		err = w.syncFolder(filepath.Dir(filepath.Clean(w.Dir)))
	}
	if err == nil {
		err = w.syncFolder(w.Dir)
	}
	if err != nil {
		return err
	}
	return w.step("rename", func() error { return os.Rename(w.path(nextManifestName), w.path(manifestName)) })
}

func (w *Writer) syncFolder(dir string) error {
	return w.step("sync", func() error { return output.SyncFolder(dir) })
}

// sweep makes the manifest on the disk last, and then deletes the files that it does not list.
func (w *Writer) sweep() error {
	var listed map[string]bool
	if Exists(w.Dir) {
		manifest, _, err := readManifest(w.Dir)
		if err = cmp.Or(err, w.syncFolder(w.Dir)); err != nil {
			return err
		}
		listed = manifest.names()
	}
	entries, err := os.ReadDir(w.Dir)
	if err != nil {
		return w.writeError(err)
	}
	for _, entry := range entries {
		if name := entry.Name(); isDisposable(name) && !listed[name] {
			if err := w.step("delete", func() error { return os.Remove(w.path(name)) }); err != nil {
				return err
			}
		}
	}
	return w.syncFolder(w.Dir)
}

// Close deletes what the index does not need: the old files after Commit, or else the new ones.
func (w *Writer) Close() error {
	for _, s := range w.opened {
		s.close()
	}
	err := w.sweep()
	abandoned := !Exists(w.Dir)
	if abandoned {
		os.Remove(w.path(lockName))
	}
	err = cmp.Or(err, w.lock.Close())
	if abandoned && w.madeDir {
		os.Remove(w.Dir)
	}
	return err
}
