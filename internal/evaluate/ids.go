package evaluate

import (
	"context"
	"fmt"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/table"
)

// File is one of the two files that were linked.
type File struct {
	*table.File
	Rows int
	// IDColumn is negative if rows go by their numbers.
	IDColumn int
}

// place is a set of files: bit 0 is A and bit 1 is B.
type place uint8

const either place = 3

// ids numbers the ids of the smaller file and those that other files mention. Of the larger file it holds no more.
type ids struct {
	files   [2]File
	smaller int
	numbers intern.Table
	// found is where each id has a row, and wanted is where it has been said to.
	found, wanted []place
	// mentions is in runs, so that it grows without copying.
	mentions [][]mention
	// shared is an id that both files have, if there is one.
	shared string
}

type mention struct {
	line   table.Line
	number int32
	in     place
}

func (x *ids) number(id []byte) int32 {
	n := x.numbers.Number(id)
	if int(n) == len(x.found) {
		x.found, x.wanted = append(x.found, 0), append(x.wanted, 0)
	}
	return n
}

// mention numbers an id that a line of a file expects to find in some place.
func (x *ids) mention(id []byte, in place, line table.Line) int32 {
	n := x.number(id)
	if (x.found[n]|x.wanted[n])&in == 0 {
		if x.note(mention{line, n, in}); in != either {
			x.wanted[n] |= in
		}
	}
	return n
}

func (x *ids) note(m mention) {
	const run = 4096
	if len(x.mentions) == 0 || len(x.mentions[len(x.mentions)-1]) == run {
		x.mentions = append(x.mentions, make([]mention, 0, run))
	}
	last := &x.mentions[len(x.mentions)-1]
	*last = append(*last, m)
}

func (x *ids) mentionPair(a, b []byte, line table.Line) [2]int32 {
	return [2]int32{x.mention(a, 1, line), x.mention(b, 2, line)}
}

// check reads both files' ids, and reports the first mention that neither bears out.
func (x *ids) check(ctx context.Context) error {
	for _, side := range [...]int{x.smaller, 1 - x.smaller} {
		err := x.eachID(ctx, x.files[side], func(id []byte, line table.Line) error {
			n, known := x.numbers.Find(id)
			if !known && side != x.smaller {
				return nil
			} else if !known {
				n = x.number(id)
			}
			if x.found[n]&(1<<side) != 0 {
				return fmt.Errorf("%s: the id %q is repeated; give each row its own id", line, id)
			}
			if x.found[n] |= 1 << side; x.found[n] == either && x.shared == "" {
				x.shared = string(id)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, run := range x.mentions {
		for _, m := range run {
			if x.found[m.number]&m.in == 0 {
				return x.missing(m)
			}
		}
	}
	return nil
}

func (x *ids) missing(m mention) error {
	id := x.numbers.Key(m.number)
	if x.found[m.number] == 0 {
		return fmt.Errorf("%s: the id %q is in neither %s nor %s; give the files that were linked, with the same --config", m.line, id, x.files[0].Path, x.files[1].Path)
	}
	return fmt.Errorf("%s: the id %q is in %s, not in %s; give the file of id_a first and the file of id_b second", m.line, id, x.files[2-m.in].Path, x.files[m.in-1].Path)
}

// eachID calls each for the id of every row, in order.
func (x *ids) eachID(ctx context.Context, f File, each func(id []byte, line table.Line) error) error {
	if f.IDColumn >= 0 {
		return intern.EachRow(ctx, f.File, x.numbers.Columns(f.IDColumn), func(cells [][]byte, line table.Line) error { return each(cells[f.IDColumn], line) })
	}
	var row int64
	var number []byte
	return f.EachRow(ctx, func(_ [][]byte, line table.Line) error {
		row++
		number = strconv.AppendInt(number[:0], row, 10)
		return each(number, line)
	})
}
