// Package table reads tables of text as users really save them, and writes CSV.
//
// [Open] finds the header. [File.Survey] counts and samples the rows, and
// [File.Scan] hands them all out in blocks, on several goroutines.
package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// The limits of a table. Sizes are in bytes of UTF-8.
const (
	MaxCellBytes = 1 << 20
	MaxRowBytes  = 4 << 20
	MaxColumns   = 1 << 14
	// MaxHeaderBytes covers the header and whatever lies above it.
	MaxHeaderBytes = 1 << 20
)

// Options says how to read a file.
type Options struct {
	// Encoding names the encoding of a file that has no byte-order mark. Empty
	// means UTF-8.
	Encoding string
	// Exact makes the scans of a [File] keep the spaces around cells, and rows of empty cells.
	Exact bool
	// AllowEmpty accepts a header with no rows below it.
	AllowEmpty bool
}

// File is an open table. It may be surveyed and scanned any number of times.
type File struct {
	// Path is the name given to Open, or "standard input".
	Path string
	// Header holds a distinct name for each column. A column that has none in
	// the file is called "column 1", "column 2" and so on, by its place.
	Header []string
	// Size is the number of bytes that a Scan consumes.
	Size int64

	input  *input
	format format
}

// format reads the rows of one kind of file.
type format interface {
	survey(ctx context.Context, workers, n int) (rows int, sample [][]string, err error)
	scan(ctx context.Context, workers int, each func(worker int, b *Block) error) error
}

// Open opens a table that has a header and at least one row. The path "-" means
// standard input.
func Open(path string, o Options) (*File, error) {
	encoding, err := findEncoding(o.Encoding)
	if err != nil {
		return nil, err
	}
	in, err := openInput(path)
	if err != nil {
		return nil, err
	}
	text, header, err := openDelimited(in, encoding)
	if err != nil && !(o.AllowEmpty && errors.Is(err, errNoRows)) {
		in.close()
		return nil, err
	}
	text.exact = o.Exact
	return &File{Path: in.name, Header: header, Size: in.info.Size(), input: in, format: text}, nil
}

// Close releases the file and removes the copy of a pipe.
func (f *File) Close() error { return f.input.close() }

// Bytes reads the file as it was saved, or an index's rows. It may be used during a Scan.
func (f *File) Bytes() io.Reader { return f.input.reread() }

// Survey counts the rows and returns n of them, or all if there are fewer, in
// file order. The choice depends only on n and the number of rows. Survey does
// not look into every row, so Scan may find a fault that it missed.
func (f *File) Survey(ctx context.Context, workers, n int) (rows int, sample [][]string, err error) {
	return f.format.survey(ctx, workers, n)
}

// Scan calls each for every block of rows, concurrently, with worker in
// [0, workers). A block may be empty, and is reused once each returns. Of
// several errors, the file's or each's, Scan returns the earliest in the file.
func (f *File) Scan(ctx context.Context, workers int, each func(worker int, b *Block) error) error {
	return f.format.scan(ctx, workers, each)
}

// EachRow calls each for the cells and the line of every row, in order.
func (f *File) EachRow(ctx context.Context, each func(cells [][]byte, line int) error) error {
	var cells [][]byte
	return f.Scan(ctx, 1, func(_ int, b *Block) error {
		for i := range b.Len() {
			cells = b.Row(i, cells)
			if err := each(cells, b.Line(i)); err != nil {
				return err
			}
		}
		return nil
	})
}

// readError names the file once, without the system call that failed.
func readError(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	switch {
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("%s: %w; check the path", name, err)
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("%s: %w; ask for the right to read it", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// fill reads until buffer is full or the input ends.
func fill(r io.Reader, buffer []byte) (n int, ended bool, err error) {
	n, err = io.ReadFull(r, buffer)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return n, true, nil
	}
	return n, false, err
}

// Column returns the index of the column that a user names, in any letter case, or -1.
func (f *File) Column(name string) int {
	if exact := slices.Index(f.Header, name); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(f.Header, func(header string) bool { return strings.EqualFold(header, strings.TrimSpace(name)) })
}
