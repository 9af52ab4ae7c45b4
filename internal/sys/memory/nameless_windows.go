package memory

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// CreateNameless creates a temporary file that only its user can read and that goes when it is closed.
func CreateNameless() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "bloomlink-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
