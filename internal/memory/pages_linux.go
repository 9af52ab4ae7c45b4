package memory

import "golang.org/x/sys/unix"

func preferHugePages(b []byte) {
	_ = unix.Madvise(b, unix.MADV_HUGEPAGE) // only a hint: refused, it costs speed alone
}
