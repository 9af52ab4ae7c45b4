// Package memory allocates the large arrays of a job.
package memory

import "unsafe"

const hugePage = 2 << 20

// Make is make([]T, n) for an array that will be read at random. Where the
// system allows, it lies on huge pages, which makes such reads about twice as fast.
func Make[T any](n int) []T {
	s := make([]T, n)
	if b := Bytes(s); len(b) >= hugePage {
		skip := -uintptr(unsafe.Pointer(&b[0])) % hugePage
		preferHugePages(b[skip:])
	}
	return s
}

// Bytes returns the memory of s.
func Bytes[T any](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}
