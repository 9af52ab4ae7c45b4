package engine

import (
	"io"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/source"
)

// SourceOf returns the source of a row that was clustered.
func (r *Result) SourceOf(row uint32) *Source { return r.Sources[r.Sources[0].Set.SourceOfRow(row)] }

// AppendCluster appends the name of a row's cluster: the id of its leader, after that row's source if those are pooled.
func (r *Result) AppendCluster(dst []byte, row uint32) []byte {
	leader := r.Placings[row].Leader
	from := r.SourceOf(leader)
	if r.Pooled {
		dst = append(append(dst, from.Name...), source.Separator...)
	}
	return from.AppendID(dst, leader)
}

// writePeople writes the clusters of pooled sources. The kept columns of one header share a column.
func (r *Result) writePeople(w io.Writer, format result.Format) error {
	columns := linkfile.Columns("source", "id", "cluster", "probability")
	var headers []string
	// places has, for each source and header, the place among the source's kept cells, or -1.
	places := make([][]int, len(r.Sources))
	for _, s := range r.Sources {
		for _, header := range s.Kept {
			if indexFold(headers, header) < 0 {
				headers = append(headers, header)
			}
		}
	}
	for _, header := range headers {
		for i, s := range r.Sources {
			places[i] = append(places[i], indexFold(s.Kept, header))
		}
		columns = append(columns, result.Column{Name: header})
	}
	return result.Write(w, format, columns, r.workers, len(r.Placings), func(out *result.Row, i int) {
		row := uint32(i)
		from := r.SourceOf(row)
		out.String(from.Name)
		out.Text(from.AppendID(out.Scratch(), row))
		out.Text(r.AppendCluster(out.Scratch(), row))
		out.Number(float64(r.Placings[row].Probability))
		if len(headers) == 0 {
			return
		}
		cells := from.KeptCells(row)
		for _, place := range places[from.Index] {
			if place < 0 {
				out.Empty()
			} else {
				out.String(cells[place])
			}
		}
	})
}

func indexFold(headers []string, header string) int {
	return slices.IndexFunc(headers, func(other string) bool { return strings.EqualFold(header, other) })
}
