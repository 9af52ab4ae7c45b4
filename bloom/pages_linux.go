package bloom

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large filter a page-table walk on each look-up.
func preferHugePages(b []byte) {
	const hugePage = 2 << 20
	if len(b) >= 2*hugePage {
		_ = unix.Madvise(b[-uintptr(unsafe.Pointer(&b[0]))%hugePage:], unix.MADV_HUGEPAGE) // only a hint
	}
}

// canMap reports whether the process may have so many more bytes. It touches none of them.
func canMap(bytes int) bool {
	trial, err := unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	return err == nil && unix.Munmap(trial) == nil
}
