package bloomlink

import (
	"fmt"
	"io"
	"runtime"

	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/result"
)

// Format is a kind of file that a table can be written as. The zero value is CSV, and [FormatOf] gives the others.
type Format = result.Format

// FormatOf returns the format that a file's name, or just its extension, stands for in any letter case: .parquet, .xlsx,
// .jsonl, .ndjson or .tsv, or else CSV. The text formats may have .gz or .zst after them. The extension of
// a format that cannot be written, such as .xls, is an [ErrOption].
func FormatOf(name string) (Format, error) {
	format, _, err := result.FormatOf(name)
	if err != nil {
		return format, fmt.Errorf("%w: %w", ErrOption, err)
	}
	return format, nil
}

// resultColumns has the columns of links, clusters and unlinked rows that are not plain text.
var resultColumns = map[string]result.Column{
	"id": {Kind: result.ID}, "id_a": {Kind: result.ID}, "id_b": {Kind: result.ID},
	"cluster": {Kind: result.ID}, "best_candidate": {Kind: result.ID}, "token": {Kind: result.ID},
	"probability": {Kind: result.Number, Decimals: 6},
	"score":       {Kind: result.Number, Decimals: 6},
	"weight":      {Kind: result.Number, Decimals: 2},
	"linked":      {Kind: result.Bool},
}

func columnsNamed(names ...string) []result.Column {
	columns := make([]result.Column, len(names))
	for i, name := range names {
		columns[i] = resultColumns[name]
		columns[i].Name = name
	}
	return columns
}

// WriteCSV is [Linkage.WriteTable] for CSV.
func (l *Linkage) WriteCSV(w io.Writer) error { return l.WriteTable(w, Format{}) }

// WriteTable writes the links under the header id_a,id_b,probability,weight,stage, or id_a,id_b,score,stage under [CIDACS].
// With [Options.Candidates], linked follows, as true or false. Kept columns come last, with _a or _b after their names.
func (l *Linkage) WriteTable(w io.Writer, format Format) error {
	defer runtime.KeepAlive(l) // it may lie in files that go with it
	files := l.Summary.Files
	columns, scored := columnsNamed("id_a", "id_b", "probability", "weight", "stage"), l.Summary.Method == CIDACS
	if scored {
		columns = columnsNamed("id_a", "id_b", "score", "stage")
	}
	if l.candidates {
		columns = append(columns, columnsNamed("linked")...)
	}
	columns = appendKeptColumns(appendKeptColumns(columns, &files[0], "_a"), &files[1], "_b")
	return result.Write(w, format, columns, l.workers, len(l.links), func(r *result.Row, i int) {
		link := &l.links[i]
		a, b := writeID(r, l.sets[0], link.rows[0]), writeID(r, l.sets[1], link.rows[1])
		r.Number(float64(link.probability))
		if !scored {
			r.Number(float64(link.weight))
		}
		r.String(link.stage.String())
		if l.candidates {
			r.Bool(link.linked)
		}
		writeKept(r, a, &files[0])
		writeKept(r, b, &files[1])
	})
}

// WriteCSV is [Clusters.WriteTable] for CSV.
func (c *Clusters) WriteCSV(w io.Writer) error { return c.WriteTable(w, Format{}) }

// WriteTable writes every row under the header id,cluster,probability. Kept columns follow, with _a after their names.
func (c *Clusters) WriteTable(w io.Writer, format Format) error {
	defer runtime.KeepAlive(c)
	set, file := c.clustering.Set, &c.Summary.Files[0]
	columns := appendKeptColumns(columnsNamed("id", "cluster", "probability"), file, "_a")
	return result.Write(w, format, columns, c.workers, len(c.placings), func(r *result.Row, row int) {
		label := writeID(r, set, uint32(row))
		writeID(r, set, c.placings[row].namer)
		r.Number(float64(c.placings[row].probability))
		writeKept(r, label, file)
	})
}

// UnlinkedTable starts a table with the header file,id,reason,best_candidate,probability (score under [CIDACS]).
// It returns a function for [Options.Unlinked] that adds the rows, and one to call after the last.
func UnlinkedTable(w io.Writer, format Format, method Method) (add func(Unlinked) error, end func() error, err error) {
	table, err := result.NewWriter(w, format, unlinkedColumns(method))
	if err != nil {
		return nil, nil, err
	}
	return func(u Unlinked) error { return table.Add(u.fill) }, table.Close, nil
}

// UnlinkedCSV is [UnlinkedTable] for CSV. It writes each line at once, so it needs no ending.
func UnlinkedCSV(w io.Writer, method Method) (func(Unlinked) error, error) {
	table, err := result.NewWriter(w, Format{}, unlinkedColumns(method))
	if err != nil {
		return nil, err
	}
	return func(u Unlinked) error {
		if err := table.Add(u.fill); err != nil {
			return err
		}
		return table.Flush()
	}, nil
}

func unlinkedColumns(method Method) []result.Column {
	return columnsNamed("file", "id", "reason", "best_candidate", method.measure())
}

func (u *Unlinked) fill(r *result.Row) {
	for _, cell := range [...]string{u.File, u.ID, string(u.Reason), u.BestCandidate} {
		r.String(cell)
	}
	if u.BestCandidate == "" {
		r.Empty()
	} else {
		r.Number(max(u.Probability, u.Score))
	}
}

func writeID(r *result.Row, set *rows.Set, row uint32) rows.Label {
	label, number := set.Label(row)
	r.Text(appendID(r.Scratch(), label, number))
	return label
}

func appendKeptColumns(columns []result.Column, file *FileSummary, suffix string) []result.Column {
	for _, header := range file.Kept {
		columns = append(columns, result.Column{Name: header + suffix})
	}
	return columns
}

func writeKept(r *result.Row, label rows.Label, file *FileSummary) {
	for cell := range label.Kept(len(file.Kept)) {
		r.Text(cell)
	}
}
