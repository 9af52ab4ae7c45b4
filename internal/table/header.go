package table

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
)

const (
	// separators is in order of preference.
	separators = ",;\t|"
	// topRows is how many rows are weighed to find the separator and the header.
	topRows = 100
	// Compressed files, workbooks and UTF-16 all have a zero byte this early.
	binaryWithin = 512
)

// Excel names the separator on a first line, which a later save may quote or pad.
var separatorLine = regexp.MustCompile(`^\s*"?(?i:sep)=([\t!#-/:-@\[-` + "`" + `{-~])"?[,;\t| ]*\r?\n`)

// readHeader finds the separator and the header, and notes where the rows start.
func (d *delimited) readHeader(r io.Reader) ([]string, error) {
	head := make([]byte, MaxHeaderBytes, MaxHeaderBytes+1)
	n, whole, err := fill(r, head)
	if err != nil {
		return nil, readError(d.input.name, err)
	}
	if head = head[:n]; whole {
		head = append(head, '\n')
	}
	if bytes.IndexByte(head[:min(n, binaryWithin)], 0) >= 0 {
		return nil, fmt.Errorf("%s: this is not a text file; unpack it or save it as CSV, or if it is UTF-16 pass --encoding utf-16le", d.input.name)
	}
	mendLineEnds(head)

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
		return nil, best.fault
	case whole:
		return nil, fmt.Errorf("%s: the file is empty; it needs a header and at least one row", d.input.name)
	default:
		return nil, fmt.Errorf("%s: no header ends within the limit of %d MiB; check that the file is a table and that its quotes are closed", d.input.name, MaxHeaderBytes>>20)
	}

	header := best.rows[best.header]
	if at := firstMisfit(head[:header.end], d.converted); at >= 0 {
		return nil, d.misfit(1 + countLines(head[:at]))
	}
	d.separator, d.columns, d.headerLine = best.separator, len(header.cells), header.line
	d.dataStart, d.dataLine = header.end, 1+countLines(head[:header.end])
	return d.nameColumns(header.cells)
}

// readTop reads the first rows that are not empty as if sep were the separator.
func (d *delimited) readTop(head []byte, start int, sep separator, whole bool) reading {
	trial := delimited{input: d.input, separator: sep, columns: anyColumns}
	r := reading{separator: sep}
	b := Block{firstLine: 1 + countLines(head[:start])}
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
			r.rows = append(r.rows, topRow{b.strings(0, b.usedCells(0, width)), width, b.firstLine, end})
		}
		b.firstLine += countLines(head[start:end])
		start = end
	}
	r.findHeader()
	return r
}

func (d *delimited) nameColumns(names []string) ([]string, error) {
	if len(names) > MaxColumns {
		return nil, d.fault(d.headerLine, "the header has %d columns, more than the limit of %d; keep only those that describe the person", len(names), MaxColumns)
	}
	columns := make(map[string]int, len(names))
	for i, name := range names {
		if name == "" {
			name = fmt.Sprintf("column %d", i+1)
		}
		if earlier, repeated := columns[name]; repeated {
			return nil, d.fault(d.headerLine, "columns %d and %d of the header are both called %.60q; rename one, or add a header if this line is not one", earlier+1, i+1, name)
		}
		names[i], columns[name] = name, i
	}
	return names, nil
}
