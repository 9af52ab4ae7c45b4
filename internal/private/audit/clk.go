package audit

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/private/dice"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/zeebo/xxh3"
)

// CLKs audits a CLK file, whose rows are those of the source in their order. No finding fails it.
func CLKs(pool parallel.Pool, f *dice.File, source Source) (*Report, error) {
	r, parts, encodings := new(Report), source.parts(), make([]uint64, f.Rows)
	for row := range encodings {
		encodings[row] = xxh3.Hash(memory.Bytes(f.CLK(row)))
	}
	r.note("format", "%s CLKs of %s bits", count(f.Rows), count(f.Bits))
	ranked := rank(encodings)
	repeated, most := 0, 0
	for _, n := range ranked.frequency {
		most = max(most, int(n))
		if n > 1 {
			repeated++
		}
	}
	r.note("repeats", "%s rows share their encoding with another; the count of the commonest one is %s",
		share(repeated, f.Rows), count(most))
	noteBias(r, f)
	noteDistances(r, f, parts)
	best, err := bestAlignment(pool, ranked, parts)
	if err != nil {
		return nil, err
	}
	if best.rows < 0.5 {
		r.note("frequencies", "too few encodings repeat for the simplest attack, which aligns their frequencies;\n"+
			"that is no protection against the others")
	} else {
		r.note("frequencies", "aligning those of the encodings with those of the source's values "+
			"re-identifies %s rows,\n%s of them with no tie to guess at; it reveals %s",
			share(int(math.Round(best.rows)), f.Rows), count(best.untied), strings.Join(best.labels, ", "))
	}
	r.note("the linker", "and anybody else who gets this file can expect to re-identify most of it, with no key:\n"+
		"the published graph-matching attack re-identified 96%% of 1,000 invented people, despite errors.")
	r.Conclusion = "That attack needs no repeats, only distances that follow the true ones.\n" +
		"Treat CLKs as you would the names themselves. Sealed records, which encode writes by default, give less away."
	return r, nil
}

func noteBias(r *Report, f *dice.File) {
	const sampled = 50_000
	var t tally
	var clk []byte
	for row := 0; row < f.Rows; row += f.Rows/sampled + 1 {
		clk = clk[:0]
		for _, word := range f.CLK(row) {
			clk = binary.BigEndian.AppendUint64(clk, word)
		}
		t.add(clk[:f.Bits/8])
	}
	ones, total, uneven := t.ones(), 0, 0
	for _, n := range ones {
		total += n
	}
	for _, n := range ones {
		if math.Abs(float64(n)-float64(total)/float64(f.Bits)) > hoeffdingBound(t.strings, f.Bits) {
			uneven++
		}
	}
	r.note("bias", "%s of all bits are set; single bits are set in %s to %s of the rows\n"+
		"%s bits stray from the mean by more than chance; such bits point to common letters",
		percent(total, t.strings*f.Bits), percent(slices.Min(ones), t.strings), percent(slices.Max(ones), t.strings),
		share(uneven, f.Bits))
}
