package store

import "syscall"

// Release gives back the memory of the pages that were read. They stay in the system's cache.
func (s *Segment) Release() {
	_ = syscall.Madvise(s.data, syscall.MADV_DONTNEED) // it is only advice
}
