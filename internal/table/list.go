package table

import (
	"context"
	"fmt"
	"strings"
)

// ReadList returns the values of a column, from a table that has it or from a text with one value a line.
func ReadList(ctx context.Context, path, column string, o Options) (values []string, err error) {
	encoding, err := findEncoding(o.Encoding)
	if err != nil {
		return nil, err
	}
	in, err := openInput(path)
	if err != nil {
		return nil, err
	}
	defer in.close()
	// A list of one value is a header with no rows, so that fault does not count.
	d, header, err := openDelimited(in, encoding)
	if d == nil {
		return nil, err
	}
	at := (&File{Header: header}).Column(column)
	if at < 0 && len(header) > 1 {
		return nil, fmt.Errorf("%s: there is no column %q, only %s; give a table with that column, or one value a line", in.name, column, strings.Join(header, ", "))
	} else if at < 0 {
		at, d.dataStart, d.dataLine = 0, 0, 1
	}
	var cells [][]byte
	err = d.scan(ctx, 1, func(_ int, b *Block) error {
		for i := range b.Len() {
			if cells = b.Row(i, cells); len(cells[at]) > 0 {
				values = append(values, string(cells[at]))
			}
		}
		return nil
	})
	return values, err
}
