//go:build !linux

package store

// Release leaves it to the system to take back the pages that were read.
func (s *Segment) Release() {}
