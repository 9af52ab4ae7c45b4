// Package search finds the pairs of rows that are worth comparing.
//
// Comparing every pair is out of the question, and fixed blocking rules suit
// only the file that they were written for. So each row is reduced to a Sketch,
// and a Plan picks some dozens of keys that between them survive the errors
// that clerks make. One file's keys are held in an Index; each row of the other
// looks its keys up, screens the hits by their sketches and keeps the best. A
// row's candidates depend on nothing but the row, the plan and the held file,
// so the other file can be streamed, or cut into parts, in any order.
package search

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/tune"
)

// Plan says how to search.
type Plan struct {
	Lanes []Lane
	Keys  []Key
	// Need is the rarity, in half bits, at which a key stops taking atoms.
	Need uint32
	// Floor is the least screen weight of a candidate, in half bits.
	Floor int32
	// HeldRows and ProbingRows are the sizes of the files that the plan was made for.
	HeldRows, ProbingRows int
}

// Suits reports whether the plan serves files of these sizes too.
func (p *Plan) Suits(heldRows, probingRows int) bool {
	near := func(x, y int) bool { return x < 2*y && y < 2*x }
	return near(heldRows, p.HeldRows) && near(probingRows, p.ProbingRows) && (heldRows <= crowded) == (p.HeldRows <= crowded)
}

// Valid reports whether a plan that was read from a file is safe to use with so many fields.
func (p *Plan) Valid(fields []schema.Field) bool {
	return len(p.Lanes) <= Lanes && !slices.ContainsFunc(p.Lanes, func(lane Lane) bool {
		return lane.Field < 0 || lane.Field >= len(fields) || !slices.Contains(partsOf(fields[lane.Field].Kind), lane.Part)
	}) && !slices.ContainsFunc(p.Keys, func(key Key) bool {
		return len(key) > maxAtoms || slices.ContainsFunc(key, func(atom Atom) bool { return atom.Lane >= Lanes })
	})
}

// File is what a plan needs to know of a file.
type File struct {
	Rows int
	// Sample is in an order that does not follow the values.
	Sample []clean.Record
}

const (
	planSample = 1024
	// trialKeys random keys are tried on trialPairs imagined true pairs.
	trialKeys  = 768
	trialPairs = 2048
)

// NewPlan plans the search of the held file by the rows of the probing one.
func NewPlan(pool parallel.Pool, fields []schema.Field, frequencies []frequency.Field, held, probing File) (*Plan, error) {
	heldSample, probingSample := held.Sample[:min(len(held.Sample), planSample)], probing.Sample[:min(len(probing.Sample), planSample)]
	p := &Plan{Lanes: chooseLanes(fields, frequencies, slices.Concat(heldSample, probingSample)), HeldRows: held.Rows, ProbingRows: probing.Rows}

	// Small jobs can afford more strangers for each look-up, and a lower floor.
	larger := math.Log2(float64(max(held.Rows, probing.Rows, 1)))
	ease := min(max(20-larger, 0), 6)
	p.Need = uint32(max(1, math.Round(2*(math.Log2(float64(max(held.Rows, 1)))-tune.F("group", 2)-tune.F("ease", 0.5)*ease))))
	p.Floor = int32(math.Round(2 * (larger - tune.F("slack", 7) - tune.F("fease", 1)*ease)))
	if held.Rows <= crowded {
		p.Need, p.Keys = 0, []Key{{}} // every pair
		return p, nil
	}

	random := rand.New(rand.NewPCG(1, 2))
	pairs := p.imaginePairs(random, sketchAll(p.Lanes, frequencies, heldSample), sketchAll(p.Lanes, frequencies, probingSample), int32(2*larger-tune.F("linkable", 4)))
	keys := make([]Key, trialKeys)
	for i := range keys {
		keys[i] = p.randomKey(random)
	}
	finds := make([]pairSet, len(keys))
	err := pool.Ranges(len(keys), 32, func(_, lo, hi int) {
		for k := lo; k < hi; k++ {
			for i := range pairs {
				if keys[k].finds(&pairs[i], p.Need) {
					finds[k][i/64] |= 1 << (i % 64)
				}
			}
		}
	})
	p.Keys = cover(keys, finds, int(tune.F("keys", 28)))
	return p, err
}

// pairSet has a bit for each imagined pair.
type pairSet [trialPairs / 64]uint64

// cover picks keys one at a time, each finding most of the pairs still unfound.
func cover(keys []Key, finds []pairSet, most int) []Key {
	var chosen []Key
	var found pairSet
	for len(chosen) < most {
		best, bestGain := 0, 0
		for k := range keys {
			gain := 0
			for i, word := range finds[k] {
				gain += bits.OnesCount64(word &^ found[i])
			}
			if gain > bestGain {
				best, bestGain = k, gain
			}
		}
		if bestGain == 0 && len(chosen) > 0 {
			break
		}
		chosen = append(chosen, keys[best])
		for i, word := range finds[best] {
			found[i] |= word
		}
	}
	return chosen
}

func (p *Plan) randomKey(random *rand.Rand) Key {
	var key Key
	for _, lane := range random.Perm(len(p.Lanes)) {
		t := traits[p.Lanes[lane].Part]
		atom := Atom{Lane: uint8(lane), Mask: math.MaxUint32}
		single := [...]Atom{{atom.Lane, headByte, t.head}, {atom.Lane, tailByte, t.tail}, {atom.Lane, wholeByte, t.third}}
		if pick := random.IntN(8); pick < len(single) && single[pick].Worth > 0 {
			atom = single[pick]
		}
		key = append(key, atom)
	}
	return key[:min(len(key), maxAtoms)]
}

func (k Key) finds(pair *[2]Sketch, need uint32) bool {
	if (pair[0][k[0].Lane]^pair[1][k[0].Lane])&k[0].Mask != 0 {
		return false
	}
	x, _ := k.hash(&pair[0], need)
	y, _ := k.hash(&pair[1], need)
	return x == y && x != noKey
}

// imaginePairs spoils real rows as clerks would, and keeps the pairs that are
// damaged yet could still be linked: the ones that the keys must be chosen for.
func (p *Plan) imaginePairs(random *rand.Rand, held, probing []Sketch, linkable int32) [][2]Sketch {
	screen := newScreen(p.Lanes)
	pairs := make([][2]Sketch, 0, trialPairs)
	for try := 0; try < 8*trialPairs && len(pairs) < trialPairs && len(held) > 0 && len(probing) > 0; try++ {
		original, gaps := held[random.IntN(len(held))], &probing[random.IntN(len(probing))]
		spoilt := original
		carelessness := 1 + tune.F("care", 2)*random.Float64()
		lost := false
		for i, lane := range p.Lanes {
			if i == 0 || lane.Field != p.Lanes[i-1].Field {
				lost = random.Float64() < 0.04*carelessness
			}
			t, chance := traits[lane.Part], random.Float64()/carelessness
			// Whether a name has a second word belongs to the person, not to the file.
			missing := lost || gaps[i] == 0 && (lane.Part != secondName || random.IntN(4) == 0)
			switch {
			case missing || original[i] == 0:
				spoilt[i] = 0
			case chance < t.replaced:
				spoilt[i] ^= random.Uint32() &^ rarityByte
			case chance < t.replaced+t.mistyped:
				kept := [...]uint32{headByte, tailByte, wholeByte}[random.IntN(2+min(int(t.third), 1))]
				spoilt[i] ^= random.Uint32() &^ rarityByte &^ kept
			}
		}
		// Files with little to go on have no linkable pairs; any will do then.
		if weight := screen.weigh(&spoilt, &original); weight >= min(linkable, int32(original.Rarity()*3/4)) {
			pairs = append(pairs, [2]Sketch{original, spoilt})
		}
	}
	return pairs
}
