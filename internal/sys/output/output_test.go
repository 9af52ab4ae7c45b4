//go:build unix

package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path string, perm os.FileMode) {
	t.Helper()
	f, err := Create(path, perm)
	must(t, err)
	defer f.Abort()
	io.WriteString(f, "new")
	must(t, f.Commit())
}

// expectFolder compares the files of the current folder with "name=content ...".
func expectFolder(t *testing.T, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	var files []string
	for _, entry := range entries {
		content, _ := os.ReadFile(entry.Name())
		files = append(files, entry.Name()+"="+string(content))
	}
	if got := strings.Join(files, " "); got != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func redirect(t *testing.T, stream **os.File, path string, flag int) {
	file, err := os.OpenFile(path, flag, 0o600)
	must(t, err)
	original := *stream
	*stream = file
	t.Cleanup(func() { *stream = original; file.Close() })
}

func TestCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(
		os.WriteFile("a", nil, 0o600), os.WriteFile("old", nil, 0o600), os.Mkdir("sub", 0o700),
		os.Symlink("a", "soft"), os.Link("a", "hard"), os.Link("old", "old2"),
		os.Symlink("../new", "sub/dangling"), os.Symlink("sub", "alias"), os.Symlink("loop", "loop"),
	))
	for outputs, want := range map[string]string{
		"new old - sub/new":   "<nil>",
		"/dev/null /dev/null": "<nil>",
		"a":                   "cannot write a: it is also the input a",
		"sub/../a":            "also the input",
		"soft":                "also the input",
		"hard":                "also the input",
		"new ./new":           "the same place",
		"old old2":            "the same place",
		"sub/new alias/new":   "the same place",
		"new sub/dangling":    "the same place",
		"- -":                 "the same place",
		"none/new":            "the folder none does not exist",
		"none/":               "the folder none does not exist",
		"old/new":             "cannot write old/new: not a directory",
		"sub":                 "it is a folder",
		"loop":                "symbolic links",
	} {
		got := fmt.Sprint(Check(strings.Fields(outputs), []string{"a", "missing"}))
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", outputs, got, want)
		}
	}
	expectFolder(t, "a= alias= hard= loop= old= old2= soft= sub=")
}

func TestRedirectedStreams(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.WriteFile("in", nil, 0o600), os.WriteFile("out", []byte("old"), 0o600)))
	redirect(t, &os.Stdin, "in", os.O_RDONLY)
	redirect(t, &os.Stdout, "out", os.O_WRONLY|os.O_APPEND)
	for _, c := range []struct{ outputs, inputs []string }{
		{[]string{""}, []string{"out"}},
		{[]string{"in"}, []string{"-"}},
		{[]string{"-", "out"}, nil},
	} {
		if Check(c.outputs, c.inputs) == nil {
			t.Errorf("%q passes", c)
		}
	}
	write(t, "", 0o666)
	write(t, "-", 0o666)
	expectFolder(t, "in= out=oldnewnew")
}

func TestWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("out", []byte("old"), 0o600))
	f, err := Create("out", 0o666)
	must(t, err)
	f.Write(make([]byte, 1<<20))
	f.Abort()
	if f.Commit() == nil {
		t.Error("Commit succeeds after Abort")
	}
	expectFolder(t, "out=old")
	write(t, "out", 0o666)
	expectFolder(t, "out=new")
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	for i, c := range []struct{ existing, asked, want os.FileMode }{
		{0, 0o666, 0o644},
		{0, 0o600, 0o600},
		{0o600, 0o666, 0o600},
		{0o644, 0o600, 0o600},
	} {
		path := fmt.Sprint(i)
		if c.existing != 0 {
			must(t, os.WriteFile(path, nil, c.existing))
		}
		write(t, path, c.asked)
		if info, err := os.Stat(path); err != nil || info.Mode() != c.want {
			t.Errorf("%v gives %v, %v", c, info, err)
		}
	}
}

func TestSymbolicLinkIsWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.WriteFile("a", nil, 0o600), os.Symlink("a", "to-a"), os.Symlink("b", "to-b")))
	write(t, "to-a", 0o666)
	write(t, "to-b", 0o666)
	expectFolder(t, "a=new b=new to-a=new to-b=new")
}

func TestNamedPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	must(t, Check([]string{"pipe"}, nil))
	read := make(chan []byte)
	go func() { content, _ := os.ReadFile("pipe"); read <- content }()
	write(t, "pipe", 0o666)
	if got := string(<-read); got != "new" {
		t.Errorf("got %q", got)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) {
	return 0, &os.PathError{Op: "write", Path: "temporary", Err: syscall.ENOSPC}
}

func TestFullDisk(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, size := range []int{1, 1 << 20} {
		f, err := Create("out", 0o666)
		must(t, err)
		f.buffer = bufio.NewWriter(fullDisk{})
		f.Write(make([]byte, size))
		err = f.Commit()
		if !errors.Is(err, syscall.ENOSPC) || !strings.HasPrefix(err.Error(), "cannot write out: no space") {
			t.Errorf("got %v", err)
		}
		expectFolder(t, "")
	}
}

func TestKeyThatAppearsDuringAJobIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	var results Group
	for _, path := range []string{"first", "second"} {
		_, err := results.Create(path, 0o666)
		must(t, err)
	}
	must(t, os.WriteFile("second", []byte("bloomlink key 1\r\n"), 0o600))
	if err := results.Commit(); !strings.Contains(fmt.Sprint(err), "second: it is a key") {
		t.Errorf("got %v", err)
	}
	results.Abort()
	expectFolder(t, "second=bloomlink key 1\r\n")
}

func TestUnreadableFileIsKept(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads any file")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("theirs", []byte("unknown"), 0o200))
	if err := Check([]string{"theirs"}, nil); !strings.Contains(fmt.Sprint(err), "could be a key") {
		t.Errorf("got %v", err)
	}
}

func TestAbandonRemovesWhatIsStillBeingWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "done", 0o666)
	f, err := Create("begun", 0o666)
	must(t, err)
	defer f.Abort()
	Abandon()
	defer func() { temporaries.abandoned = false }()
	if _, err := Create("late", 0o666); err == nil {
		t.Error("Create succeeds after Abandon")
	}
	expectFolder(t, "done=new")
}

func TestSyncFolder(t *testing.T) {
	must(t, SyncFolder(t.TempDir()))
	if runtime.GOOS == "linux" {
		must(t, SyncFolder("/proc")) // answers EINVAL, as SMB does
	}
	if err := SyncFolder(t.TempDir() + "/missing"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing folder gives %v", err)
	}
	if cannotSync(&os.PathError{Op: "sync", Err: syscall.EIO}) {
		t.Error("a failing disk is passed over")
	}
}
