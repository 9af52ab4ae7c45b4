//go:build !purego

package memory

// Prefetch starts to load the first two cache lines of words, without waiting for them.
//
//go:noescape
func Prefetch(words []uint64)
