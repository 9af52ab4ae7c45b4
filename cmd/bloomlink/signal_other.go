//go:build !unix

package main

import "os"

// fatalSignals is empty because Go reports every console event as an interrupt or as SIGTERM.
func fatalSignals() []os.Signal { return nil }
