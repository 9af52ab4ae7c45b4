package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink/bloom"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/output"
)

func filterCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "filter",
		Short: "Keep a set of keys in a Bloom filter",
		Long: `  bloomlink filter add seen.bloom < keys.txt
  bloomlink filter check seen.bloom < others.txt

A Bloom filter holds a set of keys in about ten bits each. It never forgets a
key, and takes an absent one for present at a rate that you choose.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("filter needs one of add, check, merge, diff, patch or info")
		},
	}
	command.AddCommand(filterAddCommand(), filterCheckCommand(), filterMergeCommand(),
		filterDiffCommand(), filterPatchCommand(), filterInfoCommand())
	return command
}

const moreMemory = "raise the limit on memory, or use a larger machine"

func loadFilter(path string) (*bloom.Filter, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the filter: %w; filter add makes one", err)
	}
	defer file.Close()
	filter := new(bloom.Filter)
	if _, err = filter.ReadFrom(file); err == nil {
		if n, _ := file.Read(make([]byte, 1)); n > 0 {
			err = fault.Damaged("not a whole Bloom filter: more follows its end")
		}
	}
	if errors.Is(err, bloom.ErrNoMemory) {
		return nil, fmt.Errorf("%s: %w; %s", path, err, moreMemory)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; check the path, or restore the file from a copy", path, err)
	}
	return filter, nil
}

// updateFilter replaces a filter's file with what change returns, under a lock.
// change gets nil if there is no such file yet.
func (j *job) updateFilter(path string, change func(*bloom.Filter) (*bloom.Filter, error)) (report, error) {
	if path == "-" {
		return report{}, errors.New("a filter that is to be changed must be a file, not standard input")
	}
	if err := output.Check([]string{path}, nil); err != nil {
		return report{}, err
	}
	lock, err := lockFilter(j.ctx, path)
	if err != nil {
		return report{}, err
	}
	defer lock.Close()
	filter, err := loadFilter(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return report{}, err
	}
	if filter, err = change(filter); err != nil {
		return report{}, err
	}
	w, err := j.create(path)
	if err == nil {
		_, err = filter.WriteTo(w)
	}
	if err == nil {
		err = j.commit()
	}
	return describeFilter(path, filter), err
}

// lockFilter waits for its turn to update a filter. The filter's file is replaced
// on each update, so the lock is another file beside it, which stays.
func lockFilter(ctx context.Context, path string) (*flock.Flock, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	// The lock follows the umask, as the filter does, so that those who share one share the other.
	lock := flock.New(target+".lock", flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("cannot lock %s: %w; delete the lock file while no update runs", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return lock, nil
}

func describeFilter(path string, filter *bloom.Filter) report {
	return report{summary: fmt.Sprintf("%s: about %s keys of %s, revision %d\n",
		path, count(int(filter.Added())), count(int(filter.Capacity())), filter.Revision()),
		details: struct{ Keys, Capacity, Revision uint64 }{filter.Added(), filter.Capacity(), filter.Revision()}}
}

// checkRoom refuses a filter past its capacity. needed is a capacity that would do.
func checkRoom(path string, filter *bloom.Filter, needed uint64) error {
	// Added misses the keys that were false positives when they came, which at a high rate are many.
	capacity := filter.Capacity()
	if filter.Added() <= capacity && (needed <= capacity || filter.FalsePositiveRate() <= filter.ErrorRate()) {
		return nil
	}
	return fmt.Errorf("%s: these keys would pass its capacity of %d, and its error rate of %g would not hold; "+
		"nothing was changed; add all the keys to a new filter with --capacity %d or more",
		path, capacity, filter.ErrorRate(), needed)
}

func (j *job) writeBytes(content []byte) error {
	return j.write(func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
