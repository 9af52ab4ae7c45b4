//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/bloomlink/bloomlink/internal/invent"
)

// startDedupe returns a run that has begun its report and waits for the end of its standard input.
func startDedupe(t *testing.T, launcher ...string) (process *exec.Cmd, endInput func() error) {
	args := append(launcher, "bloomlink", "dedupe", "-", "-o", "people.csv", "--report", "report.html")
	process = exec.CommandContext(t.Context(), args[0], args[1:]...)
	process.Dir, process.Stderr = t.TempDir(), new(strings.Builder)
	stdin, err := process.StdinPipe()
	if err == nil {
		err = process.Start()
	}
	if err == nil {
		// This outsizes a pipe's buffer, so the write returns only once the run is reading.
		_, err = stdin.Write(invent.Duplicated(1, 3000).AppendCSV([]byte(invent.Header)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return process, stdin.Close
}

func filesIn(folder string) []string {
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	return paths
}

func TestNoSignalLeavesATemporaryFile(t *testing.T) {
	// If the tests themselves run under nohup, this keeps the runs from inheriting that.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	common := []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT}
	for _, sent := range slices.Concat(common, fatalSignals()) {
		process, _ := startDedupe(t)
		begun := filesIn(process.Dir)
		if len(begun) != 1 {
			t.Fatalf("the run has begun %q, want its report", begun)
		}
		if info, err := os.Stat(begun[0]); err != nil || info.Mode() != 0o600 {
			t.Errorf("the temporary file is not private: %v, %v", info, err)
		}
		if err := process.Process.Signal(sent); err != nil {
			t.Fatal(err)
		}
		err := process.Wait()
		if left := filesIn(process.Dir); process.ProcessState.ExitCode() != 1 || len(left) > 0 {
			t.Errorf("%v: ended with %v and left %q", sent, err, left)
		}
	}
}

func TestRunUnderNohupSurvivesAHangup(t *testing.T) {
	process, endInput := startDedupe(t, "nohup")
	if err := process.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	if err := endInput(); err != nil {
		t.Fatal(err)
	}
	if err := process.Wait(); err != nil || len(filesIn(process.Dir)) != 2 {
		t.Errorf("ended with %v and wrote %q: %s", err, filesIn(process.Dir), process.Stderr)
	}
}
