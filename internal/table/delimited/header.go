package delimited

import (
	"fmt"
	"regexp"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// Excel names the separator on a first line, which a later save may quote or pad.
var separatorLine = regexp.MustCompile(`^\s*"?(?i:sep)=([\t!#-/:-@\[-` + "`" + `{-~])"?[,;\t| ]*\r?\n`)

// readHeader finds the separator and the header, and notes where the rows start.
func (d *Table) readHeader() (format.Header, error) {
	head, whole := d.Head, d.Whole
	candidates, start := format.Separators, 0
	if match := separatorLine.FindSubmatch(head); match != nil {
		candidates, start = string(match[1]), len(match[0])
	}
	var best format.Top
	for i := range len(candidates) {
		if r := d.readTop(head, start, separator(candidates[i]), whole); i == 0 || r.Beats(best) {
			best = r
		}
	}
	switch {
	case len(best.Rows) > 0:
	case best.Fault != nil:
		return format.Header{}, best.Fault
	case whole:
		return format.Header{}, fmt.Errorf("%s: %w", d.Name, format.ErrEmpty)
	default:
		return format.Header{}, d.Fault(0, "no header ends within the limit of %d MiB; "+
			"check that the file is a table and that its quotes are closed", format.MaxHeaderBytes>>20)
	}

	row := best.Rows[best.Header]
	if at := d.Charset.FirstMisfit(head[:row.End]); at >= 0 {
		return format.Header{}, d.Fault(1+format.CountLines(head[:at]), "%s", d.Charset.Misfit())
	}
	if len(row.Cells) == 1 && isFixedWidth(head[start:]) {
		return format.Header{}, d.Fault(0, "this is fixed-width text, with no separator between its columns; "+
			"split it into columns and save it as CSV, with a header row")
	}
	d.separator, d.columns, d.headerLine = separator(best.Separator), len(row.Cells), row.Line
	return format.Header{Names: row.Cells, Line: row.Line}, d.Begin(row.End)
}

// readTop reads the first rows that are not empty as if sep were the separator.
func (d *Table) readTop(head []byte, start int, sep separator, whole bool) format.Top {
	trial := Table{Text: d.Text, separator: sep, columns: anyColumns}
	r := format.Top{Separator: byte(sep)}
	b := format.Block{Place: format.Place{FirstLine: 1 + format.CountLines(head[:start])}}
	for start < len(head) && len(r.Rows) < format.TopRows {
		end := start + sep.rowEnd(head[start:])
		if end == start {
			if !whole {
				break
			}
			end = len(head) // for split to report the unclosed quote
		}
		b.Text = append(b.Text[:0], head[start:end]...)
		if r.Fault = trial.split(&b); r.Fault != nil {
			break
		}
		if b.Len() > 0 {
			width := len(b.Starts) - 1
			r.Rows = append(r.Rows,
				format.TopRow{Cells: b.Strings(0, b.UsedCells(0, width)), Width: width, Line: b.FirstLine, End: end})
		}
		b.FirstLine += format.CountLines(head[start:end])
		start = end
	}
	r.FindHeader()
	return r
}
