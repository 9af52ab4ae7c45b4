package source

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
)

// FromReader returns an Opener for a stream in any format that a file may have. It serves once.
func FromReader(r io.Reader) Opener {
	var used atomic.Bool
	return func(name string, options table.Options) (*table.File, error) {
		if used.Swap(true) {
			return nil, fault.Option("%s: its reader has been read already; make a new source for each use", name)
		}
		return table.OpenReader(name, r, options)
	}
}

// FromRows returns an Opener for rows in memory. Its messages count the header as line 1.
func FromRows(header []string, cells [][]string) Opener {
	return func(name string, _ table.Options) (*table.File, error) {
		if err := checkHeader(header); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if len(cells) == 0 {
			return nil, fmt.Errorf("%s: the header has no rows below it; give at least one", name)
		}
		var content []byte
		row := make([][]byte, len(header))
		for i, given := range cells {
			if err := checkRow(given, len(header)); err != nil {
				return nil, fmt.Errorf("%s: line %d: %w", name, i+2, err)
			}
			for c, cell := range given {
				row[c] = append(row[c][:0], cell...)
			}
			content = table.AppendRow(content, row)
		}
		lines := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
		return table.OpenRows(name, slices.Clone(header), lines, func() {}), nil
	}
}

func checkHeader(header []string) error {
	if len(header) == 0 || len(header) > table.MaxColumns {
		return fmt.Errorf("the header has %d columns; give from 1 to %d", len(header), table.MaxColumns)
	}
	seen := map[string]bool{"": true}
	for i, name := range header {
		if seen[name] {
			return fmt.Errorf("column %d has no name, or that of an earlier one; give each its own", i+1)
		}
		seen[name] = true
	}
	return nil
}

func checkRow(row []string, columns int) error {
	if len(row) != columns {
		return fmt.Errorf("the row has %d cells, but the header has %d; give one for each column", len(row), columns)
	}
	for i, cell := range row {
		if !utf8.ValidString(cell) {
			return fmt.Errorf("cell %d is not UTF-8; decode it first", i+1)
		}
	}
	return nil
}
