//go:build !linux

package bloom

func preferHugePages([]byte) {}

func canMap(int) bool { return true }
