package review

import (
	"bytes"
	"context"
	"encoding/csv"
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
	"github.com/bloomlink/bloomlink/internal/table"
)

// The headers of the files that a review adds to. It gives a new file the first that suits it.
var (
	plainHeaders   = []string{withChecks(linkfile.LabelsHeader), linkfile.LabelsHeader}
	sourcedHeaders = []string{withChecks(linkfile.SourcedLabelsHeader), linkfile.SourcedLabelsHeader}
)

func withChecks(header string) string { return strings.TrimSpace(header) + ",check_a,check_b\n" }

// journal is a file of labels that changes only at its end. Every change is on disk when it returns.
// Opening it changes nothing, so a review that is then refused leaves it as it was.
type journal struct {
	path    string
	lock    *flock.Flock
	header  string
	content []byte
	// labels has the label that stands for each pair, oldest first.
	labels []linkfile.Label
	// torn is an unfinished last line, which mend drops.
	torn string
}

func openJournal(path string, headers []string) (*journal, error) {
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
	if err := j.load(headers); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

func (j *journal) close() { _ = j.lock.Close() } // nothing was written to it

func (j *journal) load(headers []string) (err error) {
	if j.content, err = os.ReadFile(j.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if j.header = headers[0]; j.isNew() {
		return nil
	}
	first, _, ended := bytes.Cut(j.content, []byte("\n"))
	if j.header = strings.Trim(string(first), "\ufeff\r") + "\n"; !slices.Contains(headers, j.header) {
		return fmt.Errorf("%s: line 1: review adds only to a file that starts with the line %s; "+
			"name another file with ReviewOptions.Labels", j.path, strings.TrimSpace(headers[0]))
	}
	// Editors leave out the last line break, so only a line that lacks cells is taken for the remains of a crash.
	if last := j.content[bytes.LastIndexByte(j.content, '\n')+1:]; ended {
		if cells, err := csv.NewReader(bytes.NewReader(last)).Read(); err != nil || len(cells) < j.columns() {
			j.torn = string(last)
		}
	}
	return j.read()
}

func (j *journal) columns() int { return strings.Count(j.header, ",") + 1 }

// isNew reports whether the file holds no more than a part of its header.
func (j *journal) isNew() bool {
	return len(j.content) < len(j.header) && strings.HasPrefix(j.header, string(j.content))
}

// read finds the labels that stand.
func (j *journal) read() error {
	whole := bytes.NewReader(j.content[:len(j.content)-len(j.torn)])
	file, err := table.OpenReader(j.path, whole, table.Options{AllowEmpty: true})
	if err != nil {
		return err
	}
	defer file.Close()
	j.labels, err = linkfile.LabelsOf(context.Background(), file)
	slices.SortFunc(j.labels, func(a, b linkfile.Label) int { return a.Line.Number - b.Line.Number })
	return err
}

// mend makes the file end with a whole line. It returns the unfinished one that it dropped, if there was one.
func (j *journal) mend() (dropped string, err error) {
	dropped, j.torn = j.torn, ""
	switch {
	case j.isNew():
		err = j.replaceEnd(0, []byte(j.header))
	case dropped != "":
		err = j.replaceEnd(len(j.content)-len(dropped), nil)
	case !bytes.HasSuffix(j.content, []byte("\n")):
		err = j.replaceEnd(len(j.content), []byte("\n"))
	}
	return dropped, err
}

// add adds the labels of one decision, in one write.
func (j *journal) add(labels []linkfile.Label) error {
	var lines []byte
	first := bytes.Count(j.content, []byte("\n")) + 1
	for i := range labels {
		labels[i].Line.Number = first + bytes.Count(lines, []byte("\n"))
		lines = labels[i].AppendUnder(j.header, lines)
	}
	if err := j.replaceEnd(len(j.content), lines); err != nil {
		return err
	}
	for _, label := range labels {
		replaced := func(old linkfile.Label) bool { return old.IDs == label.IDs && old.Sources == label.Sources }
		j.labels = append(slices.DeleteFunc(j.labels, replaced), label)
	}
	return nil
}

// removeLast removes the newest n labels.
func (j *journal) removeLast(n int) error {
	keep := 0
	for range j.labels[len(j.labels)-n].Line.Number - 1 {
		keep += bytes.IndexByte(j.content[keep:], '\n') + 1
	}
	if err := j.replaceEnd(keep, nil); err != nil {
		return err
	}
	return j.read()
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
