package memory

import "unsafe"

// Cast undoes [Bytes]. The bytes must be aligned for T.
func Cast[T any](b []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(element)))
}
