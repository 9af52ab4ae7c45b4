// Package result writes tables with typed columns as CSV, TSV, JSON Lines, Parquet or a workbook.
//
// Rows are encoded in pieces, on any number of goroutines, and the pieces go
// into the file in order. Every format gets a number as the digits that CSV
// shows, so all hold the same value. An empty cell is a null in formats that have them.
package result

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// encoder writes one format. It takes pieces, which are whole rows, through Write.
type encoder interface {
	// cell and endRow append to r.out. They are called concurrently, and during Write.
	cell(r *Row, text []byte)
	endRow(r *Row)
	io.WriteCloser
}

// Writer writes one table. It holds nothing but memory, so after an error it can be dropped.
type Writer struct {
	sink *sink
	// row has the rows that Add has not yet passed on.
	row Row
}

// NewWriter starts a table. Messages call w by its Name method, if it has one.
func NewWriter(w io.Writer, f Format, columns []Column) (*Writer, error) {
	s, columns := &sink{to: w}, distinct(columns, f)
	var e encoder
	var err error
	switch f.layout {
	case parquetFile:
		e = newParquet(s, columns)
	case workbook:
		e, err = newWorkbook(s, columns)
	default:
		e, err = newText(s, f, columns)
	}
	if err != nil {
		return nil, s.explain(err)
	}
	return &Writer{sink: s, row: newRow(e, columns)}, nil
}

// Write writes a whole table of n rows, which fill makes on all workers.
func Write(w io.Writer, f Format, columns []Column, workers, n int, fill func(r *Row, i int)) error {
	// A table that cannot fit is refused before any of it is made.
	if f.layout == workbook && n > maxSheetRows-1 {
		return (&sink{to: w}).explain(errTooManyRows)
	}
	table, err := NewWriter(w, f, columns)
	if err != nil {
		return err
	}
	const pieceRows = 8192
	faults := make([]error, parallel.Pieces(n, pieceRows))
	produce := func(_ int, out []byte, lo, hi int) []byte {
		r := newRow(table.row.encoder, table.row.columns)
		r.out, r.index = out, lo
		for r.index < hi {
			r.add(func(r *Row) { fill(r, r.index) })
		}
		faults[lo/pieceRows] = r.err
		return r.out
	}
	consumed := 0
	pool := parallel.Pool{Context: context.Background(), Workers: max(workers, 1)}
	err = pool.InOrder(n, pieceRows, produce, func(piece []byte) error {
		consumed++
		return table.write(piece, faults[consumed-1])
	})
	if err != nil {
		return err
	}
	return table.Close()
}

func newRow(e encoder, columns []Column) Row {
	return Row{encoder: e, columns: columns, scratch: make([]byte, 0, 256)}
}

// Add adds the row that fill makes.
func (w *Writer) Add(fill func(*Row)) error {
	const pieceBytes = 64 << 10
	if w.row.add(fill); len(w.row.out) < pieceBytes && w.row.err == nil {
		return nil
	}
	return w.Flush()
}

// Flush passes the rows so far on. Only text that is not compressed is then whole without Close.
func (w *Writer) Flush() error {
	piece := w.row.out
	w.row.out = piece[:0]
	return w.write(piece, w.row.err)
}

// Close ends the table. It does not close what the table is written to.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	return w.sink.explain(w.row.encoder.Close())
}

func (w *Writer) write(piece []byte, err error) error {
	if err == nil && len(piece) > 0 {
		_, err = w.row.encoder.Write(piece)
	}
	return w.sink.explain(err)
}

// distinct numbers a name that comes again, as id_a does if a column called id is kept.
func distinct(columns []Column, f Format) []Column {
	columns, taken := slices.Clone(columns), map[string]bool{}
	key := func(name string) string {
		// Spark refuses a file with two names that differ only in case.
		if f.layout == parquetFile || f.layout == jsonLines {
			return strings.ToLower(name)
		}
		return name
	}
	for i, column := range columns {
		for n := 2; taken[key(columns[i].Name)]; n++ {
			columns[i].Name = fmt.Sprintf("%s_%d", column.Name, n)
		}
		taken[key(columns[i].Name)] = true
	}
	return columns
}

// sink keeps the first error of the file, which libraries would reword.
type sink struct {
	to  io.Writer
	err error
}

func (s *sink) Write(p []byte) (int, error) {
	n, err := s.to.Write(p)
	s.err = cmp.Or(s.err, err)
	return n, err
}

// explain returns the file's own error, or else err under the file's name.
func (s *sink) explain(err error) error {
	if s.err != nil || err == nil {
		return s.err
	}
	name := "the result"
	if file, ok := s.to.(interface{ Name() string }); ok {
		name = file.Name()
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}
