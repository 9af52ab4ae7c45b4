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
