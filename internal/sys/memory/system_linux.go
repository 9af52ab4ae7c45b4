package memory

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Both are only hints: refused, they cost speed or memory but change no result.
func preferHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }
func releasePages(b []byte)    { _ = unix.Madvise(b, unix.MADV_DONTNEED) }

func claim(file *os.File, size int64) error {
	if err := unix.Fallocate(int(file.Fd()), 0, 0, size); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return writeZeros(file, size)
}

// resident returns the bytes that the process has in memory, and how many of them are of files.
func resident() (all, ofFiles int64) {
	var size int64
	if text, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(text), &size, &all, &ofFiles) // zeros mean "unknown"
	}
	return all * int64(os.Getpagesize()), ofFiles * int64(os.Getpagesize())
}
