package bloomlink_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

// tiny is far below what the test files need, so that they spill and are searched in several passes.
var tiny = bloomlink.Options{Memory: 1 << 20}

func written(t *testing.T, result interface{ WriteCSV(io.Writer) error }) []byte {
	var text bytes.Buffer
	runtime.GC() // a result must outlive its job
	if err := result.WriteCSV(&text); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func setTemporaryFolder(t *testing.T, folder string) {
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, folder)
	}
}

func TestMemoryDoesNotChangeResultsOrLeaveFiles(t *testing.T) {
	first, second := invent.Pair(5, 40_000, 0.5)
	a, b, few := saveRegister(t, first), saveRegister(t, second), saveRegister(t, second[:3000])
	repeated, folder := saveRegister(t, invent.Duplicated(5, 40_000)), t.TempDir()
	setTemporaryFolder(t, folder)
	for _, other := range []string{b, few} {
		if !bytes.Equal(written(t, link(t, a, other, tiny)), written(t, link(t, a, other, bloomlink.Options{}))) {
			t.Error("the links differ")
		}
	}
	if !bytes.Equal(written(t, dedupe(t, repeated, tiny)), written(t, dedupe(t, repeated, bloomlink.Options{}))) {
		t.Error("the clusters differ")
	}
	if left, err := os.ReadDir(folder); runtime.GOOS != "windows" && (err != nil || len(left) > 0) {
		t.Errorf("temporary files: %v, %v", left, err)
	}
}

func TestNoRoomForTemporaryFilesIsAnError(t *testing.T) {
	path := saveRegister(t, invent.Duplicated(5, 40_000))
	setTemporaryFolder(t, filepath.Join(t.TempDir(), "absent"))
	if _, err := bloomlink.Dedupe(t.Context(), path, tiny); err == nil || !strings.Contains(err.Error(), "set TMPDIR") {
		t.Errorf("got %v", err)
	}
	dedupe(t, path, bloomlink.Options{}) // a job that fits needs none
}
