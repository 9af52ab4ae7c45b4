package dice

import "math/bits"

// Transposing CLKs bit by bit, as an index does, pays only over thousands of
// queries. The few rows of a bucket are transposed word by word, which is a mere copy.

const (
	panelRows = 64
	groupRows = 16
)

// lanes has one word for each row of a group.
type lanes [groupRows]uint64

// panel holds up to panelRows rows, in groups. A group is its rows' words, and then their bars.
type panel []lanes

// bar returns a row's term in the bound on shared bits, in fixed point.
// A pair reaches the rank if it shares at least the sum of its two rows' bars.
func bar(rank uint64, count int32) uint64 { return rank * uint64(count) }

func (p *panel) load(s *side, entries []entry, least uint64) {
	const unreachable = 1 << 62
	width := s.width()
	if *p == nil {
		*p = make(panel, panelRows/groupRows*(width+1))
	}
	groups := (len(entries) + groupRows - 1) / groupRows
	*p = (*p)[:groups*(width+1)]
	for i := range uint(groups * groupRows) {
		group, lane := (*p)[int(i/groupRows)*(width+1):][:width+1], i%groupRows
		if int(i) >= len(entries) {
			group[width][lane] = unreachable
			continue
		}
		clk := s.clk(entries[i].row)
		group[width][lane], group = bar(least, s.counts[entries[i].row]), group[:len(clk)]
		for w, word := range clk {
			group[w][lane] = word
		}
	}
}

// meetGo counts the bits that a CLK shares with each row of a panel
// that is not empty, and marks the rows where those reach both bars.
func meetGo(p panel, clk []uint64, bar uint64, shared *[panelRows]uint64) (reached uint64) {
	for row := 0; len(p) > 0; p = p[len(clk)+1:] {
		words, bars := p[:len(clk)], &p[len(clk)]
		for lane := 0; lane <= groupRows-4; lane += 4 {
			var a, b, c, d int
			for w, word := range clk {
				four := (*[4]uint64)(words[w][lane:])
				a, b = a+bits.OnesCount64(word&four[0]), b+bits.OnesCount64(word&four[1])
				c, d = c+bits.OnesCount64(word&four[2]), d+bits.OnesCount64(word&four[3])
			}
			for i, n := range [...]int{a, b, c, d} {
				if shared[row] = uint64(n); uint64(n)<<rankBits >= bar+bars[lane+i] {
					reached |= 1 << row
				}
				row++
			}
		}
	}
	return reached
}
