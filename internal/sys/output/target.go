package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// target is where a path leads.
type target struct {
	name   string      // for messages
	info   os.FileInfo // nil if nothing is there yet
	stream *os.File    // standard output or error, if it is one of them
	path   string      // free of symbolic links; empty if written directly
}

func (t target) isReplaced() bool { return t.path != "" }

func locate(path string) (target, error) {
	if path == "" || path == "-" {
		info, _ := os.Stdout.Stat() // a fault will show on writing
		return target{name: "standard output", info: info, stream: os.Stdout}, nil
	}
	info, err := os.Stat(path)
	t := target{name: path, info: info}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return t, writeError(path, err)
	case info.IsDir():
		return t, fmt.Errorf("cannot write %s: it is a folder; name a file inside it", path)
	default:
		// Replacing the file behind /dev/stdout would undo the shell's ">>".
		for _, stream := range []*os.File{os.Stdout, os.Stderr} {
			if open, err := stream.Stat(); err == nil && os.SameFile(info, open) && !isNull(info) {
				t.stream = stream
				return t, nil
			}
		}
		if !info.Mode().IsRegular() {
			return t, nil
		}
	}
	t.path, err = followLinks(path)
	return t, err
}

func isNull(info os.FileInfo) bool {
	null, err := os.Stat(os.DevNull)
	return err == nil && os.SameFile(info, null)
}

// followLinks differs from filepath.EvalSymlinks in that the file need not exist.
func followLinks(name string) (string, error) {
	const mostLinks = 255
	path := name
	for range mostLinks {
		folder, base := filepath.Split(path)
		resolved, err := filepath.EvalSymlinks(folder + ".")
		if errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("cannot write %s: the folder %s does not exist; create it first",
				name, filepath.Clean(folder))
		} else if err != nil {
			return "", writeError(name, err)
		}
		path = filepath.Join(resolved, base)
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if path = link; !filepath.IsAbs(link) {
			// Join would drop a ".." that follows another link.
			path = resolved + string(filepath.Separator) + link
		}
	}
	return "", fmt.Errorf("cannot write %s: too many symbolic links; name the file itself", name)
}

// collides reports whether writing to both targets would lose or mix results.
func (t target) collides(other target) bool {
	switch {
	case t.stream != nil && t.stream == other.stream:
		return true
	case t.info != nil && other.info != nil:
		return os.SameFile(t.info, other.info) && t.info.Mode()&fs.ModeCharDevice == 0
	case t.info != nil || other.info != nil || filepath.Base(t.path) != filepath.Base(other.path):
		return false
	}
	folder, err := os.Stat(filepath.Dir(t.path))
	otherFolder, otherErr := os.Stat(filepath.Dir(other.path))
	return err == nil && otherErr == nil && os.SameFile(folder, otherFolder)
}
