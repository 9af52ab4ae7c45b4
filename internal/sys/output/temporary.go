package output

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
)

// userOnly is the most that a temporary file permits.
const userOnly os.FileMode = 0o600

// temporaries holds the temporary files that exist, for [Abandon].
var temporaries = struct {
	sync.Mutex
	files     map[*os.File]bool
	abandoned bool
}{files: map[*os.File]bool{}}

// Abandon removes every temporary file of the process, and lets no more be made. It is for a
// program that is about to exit while other goroutines may still be writing.
func Abandon() {
	temporaries.Lock()
	defer temporaries.Unlock()
	temporaries.abandoned = true
	for file := range temporaries.files {
		file.Close()
		os.Remove(file.Name())
	}
}

func createTemporary(folder string, perm os.FileMode) (*os.File, error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	if temporaries.abandoned {
		return nil, os.ErrClosed
	}
	path := filepath.Join(folder, ".bloomlink-"+rand.Text()+".tmp")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err == nil {
		temporaries.files[file] = true
	}
	return file, err
}

// removeTemporary also forgets a file that was renamed.
func removeTemporary(file *os.File) {
	temporaries.Lock()
	defer temporaries.Unlock()
	file.Close()
	os.Remove(file.Name())
	delete(temporaries.files, file)
}

// grantedMode returns the mode that a new file in a folder gets when it asks for perm.
// The umask, a default ACL and the file system all have a say, so it tries an empty file.
func grantedMode(folder string, perm os.FileMode) (os.FileMode, error) {
	trial, err := createTemporary(folder, perm)
	if err != nil {
		return 0, err
	}
	defer removeTemporary(trial)
	info, err := trial.Stat()
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

// setMode leaves a file that has the mode alone, since file systems with one fixed mode refuse chmod.
func setMode(file *os.File, mode os.FileMode) error {
	info, err := file.Stat()
	if err != nil || info.Mode() == mode {
		return err
	}
	return file.Chmod(mode)
}
