//go:build !windows

package memory

import "os"

// createNameless creates a temporary file that only its user can read and that goes when it is closed.
func createNameless() (*os.File, error) {
	file, err := os.CreateTemp("", "bloomlink-*")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
