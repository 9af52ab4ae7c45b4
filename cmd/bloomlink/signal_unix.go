//go:build unix

package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// fatalSignals returns the signals on which Go exits with a stack dump. Catching them affects only those
// that another process sends: a fault in this one still panics. Not every system has the last two.
func fatalSignals() (signals []os.Signal) {
	for _, name := range []string{"QUIT", "ABRT", "ILL", "TRAP", "BUS", "FPE", "SEGV", "SYS", "STKFLT", "EMT"} {
		if number := unix.SignalNum("SIG" + name); number != 0 {
			signals = append(signals, number)
		}
	}
	return signals
}
