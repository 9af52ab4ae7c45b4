package table

import (
	"fmt"
	"regexp"
)

const (
	// separators is in order of preference.
	separators = ",;\t|"
	// topRows is how many rows are weighed to find the separator and the header.
	topRows = 100
)

// Excel names the separator on a first line, which a later save may quote or pad.
var separatorLine = regexp.MustCompile(`^\s*"?(?i:sep)=([\t!#-/:-@\[-` + "`" + `{-~])"?[,;\t| ]*\r?\n`)

// readHeader finds the separator and the header, and notes where the rows start.
func (d *delimited) readHeader() (header, error) {
	head, whole := d.head, d.whole
	candidates, start := separators, 0
	if match := separatorLine.FindSubmatch(head); match != nil {
		candidates, start = string(match[1]), len(match[0])
	}
	var best reading
	for i := range len(candidates) {
		if r := d.readTop(head, start, separator(candidates[i]), whole); i == 0 || r.beats(best) {
			best = r
		}
	}
	switch {
	case len(best.rows) > 0:
	case best.fault != nil:
		return header{}, best.fault
	case whole:
		return header{}, fmt.Errorf("%s: %w", d.name, errEmpty)
	default:
		return header{}, d.fault(0, "no header ends within the limit of %d MiB; check that the file is a table and that its quotes are closed", MaxHeaderBytes>>20)
	}

	row := best.rows[best.header]
	if at := d.charset.firstMisfit(head[:row.end]); at >= 0 {
		return header{}, d.fault(1+countLines(head[:at]), "%s", d.charset.misfit())
	}
	if len(row.cells) == 1 && isFixedWidth(head[start:]) {
		return header{}, d.fault(0, "this is fixed-width text, with no separator between its columns; "+
			"split it into columns and save it as CSV, with a header row")
	}
	d.separator, d.columns, d.headerLine = best.separator, len(row.cells), row.line
	return header{row.cells, row.line}, d.begin(row.end)
}

// readTop reads the first rows that are not empty as if sep were the separator.
func (d *delimited) readTop(head []byte, start int, sep separator, whole bool) reading {
	trial := delimited{text: d.text, separator: sep, columns: anyColumns}
	r := reading{separator: sep}
	b := Block{place: place{line: 1 + countLines(head[:start])}}
	for start < len(head) && len(r.rows) < topRows {
		end := start + sep.rowEnd(head[start:])
		if end == start {
			if !whole {
				break
			}
			end = len(head) // for split to report the unclosed quote
		}
		b.text = append(b.text[:0], head[start:end]...)
		if r.fault = trial.split(&b); r.fault != nil {
			break
		}
		if b.Len() > 0 {
			width := len(b.starts) - 1
			r.rows = append(r.rows, topRow{b.strings(0, b.usedCells(0, width)), width, b.line, end})
		}
		b.line += countLines(head[start:end])
		start = end
	}
	r.findHeader()
	return r
}
