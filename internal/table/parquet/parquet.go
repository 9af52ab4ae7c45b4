// Package parquet reads Parquet files, and checks each size that a file claims before memory is set aside for it.
package parquet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// The limits of a Parquet file.
const (
	maxFooterBytes = 256 << 20
	// maxPageBytes holds for a page as saved, unpacked and decoded, and for the text of a block.
	maxPageBytes = 512 << 20
)

// file is a Parquet file: row groups, each with a chunk of pages for each column.
//
// Cutting reads the pages that a block's rows lie in, as they are saved. The first
// block to be parsed that needs a page decodes it, for all that share it.
//
// parquet-go decodes the metadata and the values. Runs of levels and of dictionary indexes are
// read here, since it would spell them out, and a few bytes of them may span a whole row group.
type file struct {
	*input.Input
	columns []leafColumn
	groups  []rowGroup
	rows    int
	// sum stands for the footer.
	sum        uint64
	blockBytes int
}

// rowGroup is a row group that has rows.
type rowGroup struct {
	first, rows int
	// chunks has one for each column, which is zero for a map.
	chunks []columnChunk
	// full is true if the footer shows that no row is empty.
	full bool
	// blockRows is zero until the group is first cut.
	blockRows atomic.Int64
}

// Detect tells the mark from a header such as "PAR1,PAR2" by the bytes after it.
func Detect(mark []byte) bool {
	marked := bytes.HasPrefix(mark, []byte(plainMark)) || bytes.HasPrefix(mark, []byte(encryptedMark))
	return marked && hasControlByte(mark[:min(len(mark), 8)])
}

// hasControlByte reports whether there is a byte that text does not have.
func hasControlByte(value []byte) bool {
	return slices.ContainsFunc(value, func(c byte) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' })
}

// Open reads the footer.
func Open(in *input.Input) (format.Format, format.Header, error) {
	in.Unit = "row"
	f := &file{Input: in}
	if err := f.readFooter(); err != nil {
		return nil, format.Header{}, f.explain(err, 0, nil)
	}
	var h format.Header
	for k := range f.columns {
		if err := f.findBinary(k); err != nil {
			return nil, format.Header{}, f.explain(err, 0, &f.columns[k])
		}
		h.Names = append(h.Names, f.columns[k].name)
	}
	return f, h, nil
}

// findBinary turns a column of undeclared bytes to hex if its first values are plainly not text.
// The type alone cannot tell: Impala, and pandas after reading SAS, save names so.
func (f *file) findBinary(k int) error {
	column := &f.columns[k]
	for g := 0; column.undeclared && column.repeats == 0 && g < len(f.groups); g++ {
		pages := pageReader{Input: f.Input, column: column}
		pages.start(&f.groups[g], k)
		for row := 0; row < f.groups[g].rows; row = pages.page.end {
			if err := pages.seek(row); err != nil {
				return err
			}
			if err := pages.page.decode(); err != nil {
				return err
			}
			if values := pages.page.values; len(values.data) > 0 {
				if values.areBinary() {
					column.spell = spellHex
				}
				return nil
			}
		}
	}
	return nil
}

// refusal is a fault other than damage, with its remedy.
type refusal string

func (r refusal) Error() string { return string(r) }

var errPageLimit = refusal(fmt.Sprintf("a page is larger than the limit of %d MiB; "+
	"write the file with smaller pages or row groups", maxPageBytes>>20))

// explain words an error for the user. The row is zero and the column nil if they are not known.
func (f *file) explain(err error, row int, column *leafColumn) error {
	var where string
	if column != nil {
		where = fmt.Sprintf("in column %.60q, ", column.name)
	}
	switch {
	case errors.As(err, new(*fs.PathError)):
		return input.ReadError(f.Name, err)
	case errors.As(err, new(refusal)):
		return f.Fault(row, "%s%v", where, err)
	}
	return f.Fault(row, "%sthe Parquet data is cut short or damaged (%v); get the file again", where, err)
}

// catchOverrun is deferred by decoders that leave it to Go to check the lengths that a file claims.
func catchOverrun(err *error) {
	switch r := recover().(type) {
	case nil:
	case runtime.Error:
		*err = errors.New("a length is out of bounds")
	default:
		*err = fmt.Errorf("%v", r)
	}
}

// cutter cuts each row group into blocks of equally many rows. An offset is the number of a row.
type cutter struct {
	*file
	// row counts from the start of the group. The pages are in that group if started is true.
	group, row int
	started    bool
	pages      []pageReader
}

func (f *file) Cut(from format.Place) (format.Cutter, error) {
	c := &cutter{file: f, pages: make([]pageReader, len(f.columns))}
	for k := range c.pages {
		c.pages[k] = pageReader{Input: f.Input, column: &f.columns[k]}
	}
	for c.row = int(max(from.Offset-1, 0)); c.group < len(f.groups) && c.row >= f.groups[c.group].rows; c.group++ {
		c.row -= f.groups[c.group].rows
	}
	return c, nil
}

func (c *cutter) Next(b *format.Block) (last bool, err error) {
	rows := c.resetRows(b)
	if c.group == len(c.groups) {
		b.Place, b.Sum = format.Place{FirstLine: 1}, c.sum
		return true, nil
	}
	g := &c.groups[c.group]
	line := g.first + c.row + 1
	b.Place, b.Sum = format.Place{Offset: int64(line), FirstLine: line}, format.Mix(c.sum+uint64(line))
	if !c.started {
		if err := c.start(g, line); err != nil {
			return false, err
		}
	}
	rows.first, rows.end = c.row, min(c.row+int(g.blockRows.Load()), g.rows)
	rows.full = g.full || b.KeepsBlank
	for k := range c.columns {
		// A column that is not wanted may still have to tell whether a row is empty.
		wanted := b.Wanted == nil || k < len(b.Wanted) && b.Wanted[k]
		if c.columns[k].isMap || !wanted && rows.full {
			continue
		}
		if err := rows.take(k, wanted, &c.pages[k]); err != nil {
			return false, c.explain(err, line, &c.columns[k])
		}
	}
	if c.row = rows.end; c.row == g.rows {
		c.group, c.row, c.started = c.group+1, 0, false
	}
	return c.group == len(c.groups), nil
}

// start turns to a row group, and works out the rows of its blocks from all columns, wanted or not.
func (c *cutter) start(g *rowGroup, line int) error {
	c.started = true
	for k := range c.pages {
		c.pages[k].start(g, k)
	}
	if g.blockRows.Load() > 0 {
		return nil
	}
	// A block has no more text than this even if every row has the longest value of each dictionary.
	const worstBlockBytes = 16 << 20
	var usualRow, longestRow int
	for k := range c.pages {
		usual, longest, err := c.pages[k].cellBytes()
		if err != nil {
			return c.explain(err, line, &c.columns[k])
		}
		usualRow, longestRow = usualRow+usual+1, longestRow+max(usual, longest)+1
	}
	g.blockRows.Store(int64(cmp.Or(min(c.blockBytes/usualRow, worstBlockBytes/longestRow), 1)))
	return nil
}

func (c *cutter) Close() {}
