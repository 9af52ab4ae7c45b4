package output

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// SyncFolder makes the names in a folder survive a loss of power. It succeeds
// where the system offers no way to do so.
func SyncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err == nil {
		err = folder.Sync()
		folder.Close()
	}
	if cannotSync(err) {
		return nil
	}
	return err
}

// cannotSync tells a sync that is not on offer from one that failed. SMB and some FUSE file systems answer
// EINVAL. A folder that may be written to but not read cannot be opened for it.
func cannotSync(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) ||
		errors.Is(err, fs.ErrPermission)
}
