//go:build !purego

package memory

import "unsafe"

//go:noescape
func prefetch(at unsafe.Pointer, also uintptr)
