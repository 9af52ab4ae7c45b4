package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/sys/output"
)

// journal is a file of labels that changes only at its end. Every change is on disk when it returns.
type journal struct {
	path    string
	lock    *flock.Flock
	content []byte
	// labels has the label that stands for each pair, oldest first.
	labels []linkfile.Label
	// torn is the unfinished last line that was dropped on opening.
	torn string
}

func openJournal(path string) (*journal, error) {
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: labels are read back, so they need an ordinary file; "+
			"name one with ReviewOptions.Labels", path)
	}
	// On Windows a lock on the file itself would keep its readers out.
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	j := &journal{path: path, lock: flock.New(target+".lock", flock.SetPermissions(0o600))}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	} else if !locked {
		return nil, fmt.Errorf("%s: another review is writing to it; "+
			"end that one, or name another file with ReviewOptions.Labels",
			path)
	}
	if err := j.load(); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

func (j *journal) close() { _ = j.lock.Close() } // nothing was written to it

func (j *journal) load() (err error) {
	if j.content, err = os.ReadFile(j.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if strings.HasPrefix(linkfile.LabelsHeader, string(j.content)) {
		return j.replaceEnd(0, []byte(linkfile.LabelsHeader))
	}
	header, _, ended := bytes.Cut(j.content, []byte("\n"))
	if !ended || strings.Trim(string(header), "\ufeff\r")+"\n" != linkfile.LabelsHeader {
		return fmt.Errorf("%s: line 1: review adds only to a file that starts with the line %s; "+
			"name another file with ReviewOptions.Labels", j.path, strings.TrimSpace(linkfile.LabelsHeader))
	}
	whole := bytes.LastIndexByte(j.content, '\n') + 1
	j.torn = string(j.content[whole:])
	return j.cut(whole)
}

// cut drops all but the first bytes, and reads the labels that then stand.
func (j *journal) cut(keep int) error {
	if err := j.replaceEnd(keep, nil); err != nil {
		return err
	}
	standing, err := linkfile.ReadLabels(context.Background(), j.path)
	slices.SortFunc(standing, func(a, b linkfile.Label) int { return a.Line.Number - b.Line.Number })
	j.labels = standing
	return err
}

func (j *journal) add(label linkfile.Label) error {
	label.Line.Number = bytes.Count(j.content, []byte("\n")) + 1
	if err := j.replaceEnd(len(j.content), label.Append(nil)); err != nil {
		return err
	}
	j.labels = append(slices.DeleteFunc(j.labels, func(old linkfile.Label) bool { return old.IDs == label.IDs }), label)
	return nil
}

// removeLast removes the newest label.
func (j *journal) removeLast() error {
	keep := 0
	for range j.labels[len(j.labels)-1].Line.Number - 1 {
		keep += bytes.IndexByte(j.content[keep:], '\n') + 1
	}
	return j.cut(keep)
}

// replaceEnd opens the file anew each time, so that no decision goes to one that was moved or replaced.
func (j *journal) replaceEnd(keep int, end []byte) error {
	flags := os.O_WRONLY
	if len(j.content) == 0 {
		flags |= os.O_CREATE
	}
	file, err := os.OpenFile(j.path, flags, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil {
		return err
	} else if info.Size() != int64(len(j.content)) {
		return fmt.Errorf("%s: another program changed it; start the review again", j.path)
	}
	if err := file.Truncate(int64(keep)); err != nil {
		return err
	}
	j.content = j.content[:keep]
	if _, err = file.WriteAt(end, int64(keep)); err == nil {
		err = file.Sync()
	}
	if err != nil {
		return errors.Join(err, file.Truncate(int64(keep)))
	}
	if j.content = append(j.content, end...); keep == 0 {
		return output.SyncFolder(filepath.Dir(j.path))
	}
	return nil
}
