package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// interruptible returns a context that ends on any signal that would otherwise end the program,
// so that it can remove its temporary files first.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	signals := append(fatalSignals(), os.Interrupt, syscall.SIGTERM)
	// Catching a hangup would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(parent, signals...)
}
