//go:build !linux

package bloom

func preferHugePages([]byte) {}
