//go:build !linux

package memory

import "os"

func preferHugePages([]byte) {}

// These systems are left to drop the pages of files when they need the room.
func releasePages([]byte)            {}
func resident() (all, ofFiles int64) { return 0, 0 }

func claim(file *os.File, size int64) error { return writeZeros(file, size) }
