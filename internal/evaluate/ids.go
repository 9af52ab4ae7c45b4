package evaluate

import (
	"context"
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/table"
)

// place is a set of files: bit 0 is A and bit 1 is B.
type place uint8

const either place = 3

// ids numbers every id of the smaller file, and those ids of the larger file that links, truth or labels mention.
type ids struct {
	files   []*rows.Reader
	smaller int
	numbers intern.Table
	// found has the files in which each id has a row, and wanted those in which a mention expects one.
	found, wanted []place
	// mentions is kept in chunks, so that it grows without copying.
	mentions [][]mention
	// shared is an id that both files have, if there is one.
	shared    string
	witnesses binding.Witnesses
}

type mention struct {
	line   table.Line
	number int32
	in     place
}

func newIDs(files []*rows.Reader) ids {
	x := ids{files: files, smaller: 1}
	if files[0].Rows < files[1].Rows {
		x.smaller = 0
	}
	return x
}

// extend makes room for an id that has just been numbered.
func (x *ids) extend(n int32) {
	if int(n) == len(x.found) {
		x.found, x.wanted = append(x.found, 0), append(x.wanted, 0)
	}
}

// mention numbers an id that a line of a file expects to find in some place.
func (x *ids) mention(id []byte, in place, line table.Line) int32 {
	n := x.numbers.Number(id)
	x.extend(n)
	if (x.found[n]|x.wanted[n])&in == 0 {
		x.note(mention{line, n, in})
		if in != either {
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

func (x *ids) mentionPair(pair [2][]byte, line table.Line) [2]int32 {
	return [2]int32{x.mention(pair[0], 1, line), x.mention(pair[1], 2, line)}
}

// check reads the ids of both files, and reports the first mention of an id that its file does not have.
func (x *ids) check(ctx context.Context) error {
	for _, side := range [...]int{x.smaller, 1 - x.smaller} {
		admit := func([]byte) bool { return side == x.smaller }
		err := x.files[side].FindIDs(ctx, &x.numbers, admit, func(n int32, _ [][]byte) {
			x.extend(n)
			x.found[n] |= 1 << side
			if x.found[n] == either && x.shared == "" {
				x.shared = string(x.numbers.Key(n))
			}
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
	return x.checkOrder(ctx)
}

// checkOrder makes sure that files whose rows go by their numbers are those of the links, and in their order.
func (x *ids) checkOrder(ctx context.Context) error {
	if slices.ContainsFunc(x.files, func(file *rows.Reader) bool { return file.IDColumn() >= 0 }) {
		return nil
	}
	files := binding.Files{Readers: x.files}
	cells, err := files.Read(ctx, x.witnesses.Rows())
	if err != nil {
		return err
	}
	return files.VerifyResult(x.witnesses, cells)
}

func (x *ids) missing(m mention) error {
	id := x.numbers.Key(m.number)
	if x.found[m.number] == 0 {
		return fmt.Errorf("%s: the id %q is in neither %s nor %s; "+
			"give the files that were linked, with the same Options.Config", m.line, id, x.pathOf(0), x.pathOf(1))
	}
	expected := int(m.in) - 1
	return fmt.Errorf("%s: the id %q is in %s, not in %s; give the file of id_a first and the file of id_b second",
		m.line, id, x.pathOf(1-expected), x.pathOf(expected))
}

func (x *ids) pathOf(side int) string { return x.files[side].File.Path }
