package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

// status CODE ARGS... runs bloomlink and checks how it exits.
func checkStatus(ts *testscript.TestScript, args []string) {
	expectExit(ts, ts.Exec("bloomlink", args[1:]...), args[0])
}

// interrupt INT|TERM FILE ARGS... signals bloomlink once it has read most of a
// file from a standard input that stays open. The file must outsize a pipe's buffer.
func interruptSpooling(ts *testscript.TestScript, args []string) {
	process := newProcess(ts, args[2:])
	stdin, err := process.StdinPipe()
	ts.Check(err)
	ts.Check(process.Start())
	_, err = stdin.Write([]byte(ts.ReadFile(args[1])))
	ts.Check(err)
	ts.Check(process.Process.Signal(map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM}[args[0]]))
	expectExit(ts, process.Wait(), "1")
}

// unread ARGS... runs bloomlink into a pipe that has lost its reader.
func runUnread(ts *testscript.TestScript, args []string) {
	reader, writer, err := os.Pipe()
	ts.Check(err)
	defer writer.Close()
	ts.Check(reader.Close())
	process := newProcess(ts, args)
	process.Stdout = writer
	expectExit(ts, process.Run(), "0")
}

// tidy checks that no temporary file is left, beside the outputs or in TMPDIR.
func checkTidy(ts *testscript.TestScript, _ []string) {
	for _, folder := range []string{ts.MkAbs("."), ts.Getenv("TMPDIR")} {
		if left, _ := filepath.Glob(filepath.Join(folder, "*bloomlink-*")); len(left) > 0 {
			ts.Fatalf("left behind: %v", left)
		}
	}
}

func newProcess(ts *testscript.TestScript, args []string) *exec.Cmd {
	process := exec.Command("bloomlink", args...)
	process.Dir, process.Stderr = ts.MkAbs("."), ts.Stderr()
	process.Env = append(os.Environ(), "TMPDIR="+ts.Getenv("TMPDIR"))
	return process
}

func expectExit(ts *testscript.TestScript, err error, want string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != want {
		ts.Fatalf("exit status %d, want %s", code, want)
	}
}
