package evaluate

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/bloomlink/bloomlink/internal/report"
)

// WriteText writes the result as tables for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	var text bytes.Buffer
	fmt.Fprintln(&text, r.Basis.sentence())
	tables := []report.Table{r.measureTable(exact), r.countTable(exact)}
	if r.ByPerson != nil {
		shares, counts := r.ByPerson.tables(exact)
		tables = append(tables, shares, counts)
	}
	if len(r.Cuts) > 0 {
		tables = append(tables, r.cutOffTable(exact))
	}
	for _, table := range tables {
		text.WriteByte('\n')
		columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(columns, strings.Join(table.Header, "\t"))
		for _, row := range table.Rows {
			fmt.Fprintln(columns, strings.Join(row.Cells, "\t"))
		}
		_ = columns.Flush() // writing to memory cannot fail
	}
	if r.hasBest() {
		fmt.Fprintln(&text, "\n"+r.bestCutOff())
	}
	for _, note := range r.Notes {
		fmt.Fprintln(&text, "\n"+note)
	}
	_, err := text.WriteTo(w)
	return err
}
