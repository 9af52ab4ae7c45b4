package table

import (
	"context"
	"fmt"
)

// ReadList returns the values of a column, from a table that has it or from a text with one value a line.
func ReadList(ctx context.Context, path, column string, o Options) (values []string, err error) {
	o.AllowEmpty = true // a list of one value is a header with no rows
	f, err := Open(path, o)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	at := f.Column(column)
	if at < 0 && len(f.Header) > 1 {
		return nil, fmt.Errorf("%s: there is no column %q; give a table with that column, or one value a line",
			f.Path, column)
	} else if at < 0 {
		at, values = 0, []string{f.Header[0]}
	}
	err = f.EachRow(ctx, func(cells [][]byte, _ Line) error {
		if len(cells[at]) > 0 {
			values = append(values, string(cells[at]))
		}
		return nil
	})
	return values, err
}
