package lookup

import (
	"io"
	"slices"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/table"
)

// writePeople resolves the pairs of three or more files, and writes each of the owner's
// rows with a pseudonym for its person. The result has only the counts of the linkage.
func (o *owner) writePeople(w io.Writer, format result.Format, d *probabilistic.Decider) (*engine.Result, int, error) {
	// The records of all files are numbered in one run.
	starts, total := []uint32{0}, new(engine.Result)
	var tokens []sealed.Token
	for i, f := range o.pairs.Files {
		own, err := o.tokens(f)
		if err != nil {
			return nil, 0, err
		}
		tokens = append(tokens, own...)
		starts = append(starts, uint32(len(tokens)))
		summary := source.Summary{Path: f.Name, Rows: f.Records}
		total.Sources = append(total.Sources, &engine.Source{Index: i, Summary: summary})
	}
	links, err := o.linkAll(d, starts, total)
	if err != nil {
		return nil, 0, err
	}
	set, err := rows.Named(o.job.Pool, len(tokens), 0, func(id []byte, _ int) []byte { return id })
	if err != nil {
		return nil, 0, err
	}
	sourceOf := func(record uint32) int {
		next, _ := slices.BinarySearch(starts, record+1)
		return next - 1
	}
	people, probabilities, err := resolve.Gather(set, links, resolve.Constraints{
		OneRowSource: func(row uint32) string { return o.pairs.Files[sourceOf(row)].Sealing },
	})
	if err != nil {
		return nil, 0, err
	}
	for record, p := range probabilities {
		if s := total.Sources[sourceOf(uint32(record))]; p > 0 {
			s.Linked++
		} else {
			s.Unlinked++
		}
		if people.Of(uint32(record)) == uint32(record) {
			total.Clusters++
		}
	}
	first, end := starts[o.own], starts[o.own+1]
	lines, err := o.writeRows(w, format, tokens[first:end], func(out *result.Row, own uint32) {
		leader := first + own
		for record := range people.Records(leader) {
			leader = min(leader, record)
		}
		out.Text(o.lookup.key.Pseudonym(tokens[leader][:]).AppendTo(out.Scratch()))
		if p := probabilities[first+own]; p > 0 {
			out.Number(float64(p))
		} else {
			out.Empty()
		}
	})
	total.Elapsed = o.job.Elapsed()
	return total, lines, err
}

// linkAll returns the links of every couple, and adds their counts to total.
func (o *owner) linkAll(d *probabilistic.Decider, starts []uint32, total *engine.Result) ([]resolve.Match, error) {
	var links []resolve.Match
	for couple, c := range o.pairs.Couples {
		r, err := o.link(couple, d)
		if err != nil {
			return nil, err
		}
		first, second := starts[min(c.Ends[0], c.Ends[1])], starts[max(c.Ends[0], c.Ends[1])]
		for _, link := range r.Links {
			pair := [2]uint32{first + link.Rows[0], second + link.Rows[1]}
			links = append(links, resolve.Match{Rows: pair, Probability: link.Probability})
		}
		total.Basis, total.Threshold = r.Basis, max(total.Threshold, r.Threshold)
		total.Warnings = append(total.Warnings, r.Warnings...)
		total.Compared, total.Linked = total.Compared+r.Compared, total.Linked+r.Linked
		total.FalseLinks += r.FalseLinks
		total.MissedLinks += r.MissedLinks
		total.UnfoundLinks += r.UnfoundLinks
	}
	return links, nil
}

// writeRows writes each row of the lookup file: its id, and what describe adds about its record.
func (o *owner) writeRows(
	w io.Writer, format result.Format, tokens []sealed.Token, describe func(out *result.Row, record uint32),
) (lines int, err error) {
	var records intern.Table
	var text []byte
	for _, token := range tokens {
		text = token.AppendTo(text[:0])
		records.Number(text)
	}
	out, err := result.NewWriter(w, format, linkfile.Columns("id", "person", "probability"))
	if err != nil {
		return 0, err
	}
	ctx, token, id := o.job.Pool.Context, o.lookup.Column("token"), o.lookup.Column("id")
	err = intern.EachRow(ctx, o.lookup.File, records.Columns(token), func(cells [][]byte, _ table.Line) error {
		if !isRow(cells[token]) {
			return nil
		}
		record, known := records.Find(cells[token])
		if !known {
			return o.pairs.Damaged()
		}
		lines++
		return out.Add(func(r *result.Row) {
			r.Copy(cells[id])
			describe(r, uint32(record))
		})
	})
	if err != nil {
		return lines, err
	}
	return lines, out.Close()
}
