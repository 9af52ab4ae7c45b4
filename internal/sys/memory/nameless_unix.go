//go:build !windows

package memory

import "os"

// CreateNameless creates a temporary file that only its user can read and that goes when it is closed.
func CreateNameless() (*os.File, error) {
	file, err := os.CreateTemp("", "bloomlink-*")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
