// Package lookup does an owner's last part of a private linkage: it resolves the
// linker's pairs, and turns the owner's tokens back into its ids.
package lookup

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/sys/order"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Copy copies links to w, with the tokens that the lookup file has replaced by ids. A token
// that stands for several rows gives a line for each. It returns the number of lines.
func Copy(ctx context.Context, w io.Writer, format result.Format, links *table.File, lookup *File) (int, error) {
	if err := needColumns(links, "a result of link", "id_a", "id_b"); err != nil {
		return 0, err
	}
	sides := [2]int{links.Column("id_a"), links.Column("id_b")}
	columns, tokens, err := surveyLinks(ctx, links, sides)
	if err != nil {
		return 0, err
	}
	ids, err := findIDs(ctx, lookup.File, tokens)
	if err != nil {
		return 0, err
	}
	out, err := result.NewWriter(w, format, columns)
	if err != nil {
		return 0, err
	}
	lines := 0
	own := -1 // the owner's column, which the first line shows
	err = intern.EachRow(ctx, links, tokens.Columns(sides[:]...), func(cells [][]byte, line table.Line) (err error) {
		if own < 0 {
			own = sides[0]
			if len(ids.of(cells[own])) == 0 {
				own = sides[1]
			}
		}
		found := ids.of(cells[own])
		if len(found) == 0 {
			return fmt.Errorf("%s: %s has neither of its tokens; "+
				"use the lookup file that was written with the sealed file that was linked", line, lookup.Path)
		}
		for _, id := range found {
			cells[own] = id
			lines++
			err = cmp.Or(err, out.Add(func(r *result.Row) {
				for _, cell := range cells {
					r.Copy(cell)
				}
			}))
		}
		return err
	})
	if err != nil {
		return lines, err
	}
	return lines, out.Close()
}

// surveyLinks returns the columns of some links, and their tokens. A column
// has the type that link gave it, unless it was edited and now holds something else.
func surveyLinks(ctx context.Context, links *table.File, sides [2]int) ([]result.Column, *intern.Table, error) {
	columns, tokens := linkfile.Columns(links.Header...), new(intern.Table)
	columns[sides[0]].Kind, columns[sides[1]].Kind = result.ID, result.ID
	err := intern.EachRow(ctx, links, tokens.Columns(sides[:]...), func(cells [][]byte, _ table.Line) error {
		tokens.Number(cells[sides[0]])
		tokens.Number(cells[sides[1]])
		for i, cell := range cells {
			if !columns[i].Holds(cell) {
				columns[i].Kind = result.Text
			}
		}
		return nil
	})
	return columns, tokens, err
}

// ownIDs holds the ids that tokens stand for. Those of token n are ids[starts[n]:starts[n+1]].
type ownIDs struct {
	tokens *intern.Table
	ids    [][]byte
	starts []int32
}

// findIDs holds only the ids of the given tokens, since the lookup file may be far larger than the links.
func findIDs(ctx context.Context, lookup *table.File, tokens *intern.Table) (*ownIDs, error) {
	token, id := lookup.Column("token"), lookup.Column("id")
	var ids intern.List
	// An entry has a token's number in its high half, and its id's number in the low half.
	var entries []uint64
	err := intern.EachRow(ctx, lookup, tokens.Columns(token), func(cells [][]byte, _ table.Line) error {
		if n, wanted := tokens.Find(cells[token]); wanted {
			entries = append(entries, uint64(n)<<32|uint64(ids.Append(cells[id])))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	o := &ownIDs{tokens, make([][]byte, len(entries)), make([]int32, tokens.Len()+1)}
	for i, entry := range order.ByHighHalf(nil, entries) {
		o.ids[i] = ids.At(int32(entry))
		o.starts[entry>>32+1]++
	}
	for n := range tokens.Len() {
		o.starts[n+1] += o.starts[n]
	}
	return o, nil
}

// of returns the ids of a token, in the order of the lookup file.
func (o *ownIDs) of(token []byte) [][]byte {
	n, known := o.tokens.Find(token)
	if !known {
		return nil
	}
	return o.ids[o.starts[n]:o.starts[n+1]]
}

func needColumns(file *table.File, what string, columns ...string) error {
	for _, name := range columns {
		if file.Column(name) < 0 {
			return fmt.Errorf("%s has no column %q; give %s in its place", file.Path, name, what)
		}
	}
	return nil
}
