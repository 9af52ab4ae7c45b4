package blocking

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Blocking keys are chosen by greedy set cover. trialKeys random keys are tried on trialPairs
// simulated matches, and those that add the most recall for their cost are kept.
const (
	trialKeys  = 1024
	trialPairs = 4096
)

// pairSet has a bit for each simulated pair.
type pairSet [trialPairs / 64]uint64

// trial is a blocking key that may be chosen, and the simulated pairs that it finds.
type trial struct {
	key   Key
	finds pairSet
	// cost is the work of a look-up, in hits. It is zero until it is needed.
	cost float64
}

// lookUpCost is the work of a look-up that finds nothing, in hits.
const lookUpCost = 4

func (p *Plan) chooseKeys(pool parallel.Pool, held, probing []Sketch) error {
	random := rand.New(rand.NewPCG(1, 2))
	originals, corrupted := p.simulatePairs(random, held, probing)
	trials := make([]trial, min(trialKeys, 16*len(p.Lanes)*len(p.Lanes)))
	for i := range trials {
		trials[i].key = p.randomKey(random)
	}
	xs, ys := batchesOf(originals), batchesOf(corrupted)
	err := pool.Ranges(len(trials), 64, func(_, lo, hi int) {
		var x, y [stride]uint32
		for b := range xs {
			for t := lo; t < hi; t++ {
				hashBatch(&x, &xs[b], trials[t].key, p.Need)
				hashBatch(&y, &ys[b], trials[t].key, p.Need)
				for i := range xs[b].sketches {
					var found uint64
					if x[i] == y[i] {
						found = uint64(x[i] & 1) // zero for noKey
					}
					trials[t].finds[(b*stride+i)/64] |= found << (i % 64)
				}
			}
		}
	})
	p.cover(trials, batchesOf(held), len(originals))
	return err
}

func batchesOf(sketches []Sketch) []batch {
	batches := make([]batch, parallel.Pieces(len(sketches), stride))
	for b := range batches {
		batches[b].set(sketches[b*stride : min((b+1)*stride, len(sketches))])
	}
	return batches
}

// cover picks keys one at a time. Each finds the most pairs not yet found, for each unit of its cost.
func (p *Plan) cover(trials []trial, held []batch, pairs int) {
	var found pairSet
	for len(p.Keys) < p.effort().keys {
		var best *trial
		bestValue := 0.0
		for t := range trials {
			gain := 0
			for i, word := range &trials[t].finds {
				gain += bits.OnesCount64(word &^ found[i])
			}
			if float64(gain)/lookUpCost <= bestValue {
				continue
			}
			if trials[t].cost == 0 {
				trials[t].cost = lookUpCost + p.expectedHits(trials[t].key, held)
			}
			if value := float64(gain) / trials[t].cost; value > bestValue {
				best, bestValue = &trials[t], value
			}
		}
		if best == nil || len(p.Keys) > 0 && bestValue < p.effort().leastGain*float64(pairs) {
			return
		}
		p.Keys = append(p.Keys, best.key)
		for i, word := range best.finds {
			found[i] |= word
		}
	}
}

// expectedHits estimates how many non-matches a look-up returns. Atoms that imply each
// other, such as a surname and the mother's, return more than their rarities predict.
func (p *Plan) expectedHits(key Key, held []batch) float64 {
	var hashes [stride]uint32
	var slots [4 * planSample]uint32
	rows, shared := 0, 0
	for b := range held {
		hashBatch(&hashes, &held[b], key, p.Need)
		for _, hash := range hashes[:len(held[b].sketches)] {
			slot := &slots[hash>>8%uint32(len(slots))]
			if *slot == hash {
				shared += int(hash & 1)
			}
			*slot = hash
		}
		rows += len(held[b].sketches)
	}
	return min((2*float64(shared)+1)/float64(rows*rows+1)*float64(p.HeldRows), maxHits)
}

func (p *Plan) randomKey(random *rand.Rand) Key {
	var key Key
	for _, lane := range random.Perm(len(p.Lanes)) {
		t := traits[p.Lanes[lane].Part]
		atom := Atom{Lane: uint32(lane), Mask: math.MaxUint32}
		single := [...]Atom{
			{atom.Lane, headByte, t.head}, {atom.Lane, tailByte, t.tail}, {atom.Lane, wholeByte, t.third},
		}
		if pick := random.IntN(8); pick < len(single) && single[pick].Worth > 0 {
			atom = single[pick]
		}
		key = append(key, atom)
	}
	return slices.Clip(key[:min(len(key), maxAtoms)])
}
