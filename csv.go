package bloomlink

import (
	"context"
	"io"
	"math"
	"runtime"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/rows"
	"github.com/bloomlink/bloomlink/internal/table"
)

// WriteCSV writes the links under the header id_a,id_b,probability,weight,stage, or id_a,id_b,score,stage under [CIDACS].
// With [Options.Candidates], linked follows, as true or false. Kept columns come last, with _a or _b after their names.
func (l *Linkage) WriteCSV(w io.Writer) error {
	defer runtime.KeepAlive(l) // it may lie in files that go with it
	files := l.Summary.Files
	header, scored := []byte("id_a,id_b,probability,weight,stage"), l.Summary.Method == CIDACS
	if scored {
		header = []byte("id_a,id_b,score,stage")
	}
	if l.candidates {
		header = append(header, ",linked"...)
	}
	header = appendKeptHeaders(appendKeptHeaders(header, &files[0], "_a"), &files[1], "_b")
	return writeLines(w, l.workers, header, len(l.links), func(line []byte, i int) []byte {
		link := &l.links[i]
		line, a := appendIDCell(line, l.sets[0], link.rows[0])
		line, b := appendIDCell(line, l.sets[1], link.rows[1])
		line = append(appendFixed(line, float64(link.probability), probabilityDigits), ',')
		if !scored {
			line = append(appendFixed(line, float64(link.weight), 2), ',')
		}
		if line = append(line, link.stage.String()...); l.candidates {
			line = strconv.AppendBool(append(line, ','), link.linked)
		}
		return appendKept(appendKept(line, a, &files[0]), b, &files[1])
	})
}

// WriteCSV writes every row under the header id,cluster,probability. Kept columns follow, with _a after their names.
func (c *Clusters) WriteCSV(w io.Writer) error {
	defer runtime.KeepAlive(c)
	set, file := c.clustering.Set, &c.Summary.Files[0]
	return writeLines(w, c.workers, appendKeptHeaders([]byte("id,cluster,probability"), file, "_a"), len(c.placings), func(line []byte, row int) []byte {
		line, label := appendIDCell(line, set, uint32(row))
		line, _ = appendIDCell(line, set, c.placings[row].namer)
		return appendKept(appendFixed(line, float64(c.placings[row].probability), probabilityDigits), label, file)
	})
}

// UnlinkedCSV writes the header file,id,reason,best_candidate,probability (score under [CIDACS]) and
// returns a function for [Options.Unlinked] that writes the lines.
func UnlinkedCSV(w io.Writer, method Method) (func(Unlinked) error, error) {
	_, err := io.WriteString(w, "file,id,reason,best_candidate,"+method.measure()+"\n")
	var line []byte
	return func(u Unlinked) error {
		line = line[:0]
		for _, cell := range [...]string{u.File, u.ID, string(u.Reason), u.BestCandidate} {
			line = append(table.AppendCell(line, []byte(cell)), ',')
		}
		if u.BestCandidate != "" {
			line = appendFixed(line, max(u.Probability, u.Score), probabilityDigits)
		}
		_, err := w.Write(append(line, '\n'))
		return err
	}, err
}

const probabilityDigits = 6

// writeLines formats n lines on all workers and writes them in order.
func writeLines(w io.Writer, workers int, header []byte, n int, appendLine func(line []byte, i int) []byte) error {
	const piece = 8192
	write := func(text []byte) error {
		_, err := w.Write(text)
		return err
	}
	if err := write(append(header, '\n')); err != nil {
		return err
	}
	return parallel.Pool{Context: context.Background(), Workers: workers}.InOrder(n, piece, func(_ int, text []byte, lo, hi int) []byte {
		for i := lo; i < hi; i++ {
			text = append(appendLine(text, i), '\n')
		}
		return text
	}, write)
}

// appendIDCell appends a row's id and a comma.
func appendIDCell(line []byte, set *rows.Set, row uint32) ([]byte, rows.Label) {
	label, number := set.Label(row)
	var id [32]byte
	return append(table.AppendCell(line, appendID(id[:0], label, number)), ','), label
}

func appendKeptHeaders(line []byte, file *FileSummary, suffix string) []byte {
	for _, header := range file.Kept {
		line = table.AppendText(append(line, ','), []byte(header+suffix))
	}
	return line
}

func appendKept(line []byte, label rows.Label, file *FileSummary) []byte {
	for cell := range label.Kept(len(file.Kept)) {
		line = table.AppendText(append(line, ','), cell)
	}
	return line
}

// appendFixed is strconv.AppendFloat with a fixed number of decimals, several times faster.
func appendFixed(line []byte, value float64, decimals int) []byte {
	scale := int64(math.Pow10(decimals))
	scaled := int64(math.Round(math.Abs(value) * float64(scale)))
	if value < 0 && scaled > 0 {
		line = append(line, '-')
	}
	line = strconv.AppendInt(line, scaled/scale, 10)
	point := len(line)
	line = strconv.AppendInt(line, scale+scaled%scale, 10)
	line[point] = '.'
	return line
}
