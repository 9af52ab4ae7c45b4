package sealed

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// rarities says, for a piece's digest, by how many bits agreement on it outweighs average agreement on that piece.
// It stands in for term frequencies, which the linker must not see. Digests that share a cell are counted together.
type rarities [1 << 16]int8

func (r *rarities) of(digest uint64) int { return int(r[uint16(digest^digest>>32)]) }

// countRarities returns the rarities of the pieces that anchors use. A small file has none.
func (p *Plan) countRarities(pool parallel.Pool) ([]*rarities, error) {
	all, used := make([]*rarities, len(p.pieces)), slices.Concat(p.anchors...)
	const mostCounted = 200_000
	step := p.People/mostCounted + 1
	return all, pool.Each(len(all), func(_, piece int) {
		if p.People < leastForStatistics || !slices.Contains(used, piece) {
			return
		}
		counts, total, agreeing := new([len(rarities{})]float64), 0.0, 0.0
		for person := 0; person < p.People; person += step {
			if digest := p.digestsOf(p.starts[person])[piece]; digest != 0 {
				count := &counts[uint16(digest^digest>>32)]
				total, agreeing, *count = total+1, agreeing+2**count+1, *count+1
			}
		}
		// Values that few people have all count alike, so that a ticket says nothing of any one of them.
		const leastCount, mostBits = 10, 4
		average := max(agreeing/max(total, 1), leastCount)
		all[piece] = new(rarities)
		for cell, count := range counts {
			bits := math.Round(math.Log2(average / max(count, leastCount)))
			all[piece][cell] = int8(min(max(bits, -mostBits), mostBits))
		}
	})
}

// rarity adds up those of an anchor's pieces.
func (a anchor) rarity(all []*rarities, digests []uint64) (bits int8) {
	for _, p := range a {
		if all[p] != nil {
			bits += int8(all[p].of(digests[p]))
		}
	}
	return bits
}
