package memory

import "unsafe"

// Prefetch starts to load the cache line of a value, without waiting for it.
func Prefetch[T any](value *T) { prefetch(unsafe.Pointer(value), 0) }

// PrefetchTwo loads the next cache line too.
func PrefetchTwo[T any](value *T) { prefetch(unsafe.Pointer(value), 64) }
