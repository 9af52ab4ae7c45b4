package table

import (
	"fmt"
	"io"
	"os"

	"github.com/bloomlink/bloomlink/internal/memory"
)

// input is a file's bytes, which can be read many times. A pipe is copied to a
// temporary file as it is read.
type input struct {
	name  string
	file  *os.File
	info  os.FileInfo // set by settle
	pipe  *os.File    // nil for an ordinary file
	ended bool        // the pipe is used up; a terminal would wait if read again

	// fixed, if set, is text that cannot change, in place of a file.
	fixed   *io.SectionReader
	release func()
}

func openInput(path string) (*input, error) {
	if path == "-" {
		return spool("standard input", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		file.Close()
		return nil, readError(path, err)
	case info.IsDir():
		file.Close()
		return nil, fmt.Errorf("%s: this is a folder; name a file inside it", path)
	case info.Mode().IsRegular():
		return &input{name: path, file: file}, nil
	}
	return spool(path, file)
}

func spool(name string, pipe *os.File) (*input, error) {
	in := &input{name: name, pipe: pipe}
	file, err := memory.CreateNameless()
	if err != nil {
		in.closePipe()
		return nil, fmt.Errorf("%s: %w", name, spoolError(err))
	}
	in.file = file
	return in, nil
}

// The cause is not wrapped, lest it be taken for a fault of the input itself.
func spoolError(err error) error {
	return fmt.Errorf("cannot keep a temporary copy (%v); set TMPDIR to a folder with room", err)
}

// Read makes the first pass over the input, which lets a pipe that holds no
// table be refused before all of it is copied.
func (in *input) Read(p []byte) (int, error) {
	if in.pipe == nil {
		return in.file.Read(p)
	}
	n, err := in.pipe.Read(p)
	if _, err := in.file.Write(p[:n]); err != nil {
		return 0, spoolError(err)
	}
	if err == io.EOF {
		in.ended = true
	}
	return n, err
}

// settle ends the first pass and fixes the size.
func (in *input) settle() (err error) {
	if in.pipe != nil && !in.ended {
		_, err = io.Copy(io.Discard, in)
	}
	if err == nil {
		in.info, err = in.file.Stat()
	}
	if err != nil {
		return readError(in.name, err)
	}
	return nil
}

// reread starts another pass.
func (in *input) reread() *io.SectionReader {
	if in.fixed != nil {
		return io.NewSectionReader(in.fixed, 0, in.fixed.Size())
	}
	return io.NewSectionReader(in.file, 0, in.info.Size())
}

// checkUnchanged guards callers that rely on every pass giving the same rows.
func (in *input) checkUnchanged() error {
	if in.fixed != nil {
		return nil
	}
	now, err := in.file.Stat()
	if err != nil {
		return readError(in.name, err)
	}
	if now.Size() != in.info.Size() || !now.ModTime().Equal(in.info.ModTime()) {
		return fmt.Errorf("%s: the file changed while it was being read; run again once it is saved", in.name)
	}
	return nil
}

func (in *input) closePipe() {
	if in.pipe != os.Stdin {
		in.pipe.Close()
	}
}

func (in *input) close() error {
	if in.fixed != nil {
		in.release()
		return nil
	}
	err := in.file.Close()
	if in.pipe != nil {
		in.closePipe()
	}
	return err
}
