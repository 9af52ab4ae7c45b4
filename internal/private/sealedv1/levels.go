package sealedv1

import (
	"bytes"
	"crypto/subtle"
	"math/bits"
	"slices"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
)

// bands is the most ranges into which a part's distances are sorted.
const bands = 7

// rung is a band: the greatest distance in it, the level that it stands for in
// the model, and the share of random pairs guessed to reach it.
type rung struct {
	most  int
	level compare.Level
	guess float32
}

func (p *Part) ladder() []rung {
	switch p.coding {
	case givenGrams:
		if p.Width == 32 {
			return shortGivenLadder
		}
		return givenLadder
	case restGrams:
		return restLadder
	case yearCode:
		return yearLadder
	case placedGrams:
		return codeLadder
	case textGrams:
		return textLadder
	}
	return equalLadder
}

var (
	givenLadder = []rung{
		{0, compare.Exact, 0.004}, {4, compare.SameSound, 0.002}, {7, compare.OneEdit, 0.008},
		{9, compare.TwoEdits, 0.02}, {11, compare.Similar, 0.05}, {13, compare.Faint, 0.1}, {64, compare.Different, 0.8},
	}
	shortGivenLadder = []rung{
		{0, compare.Exact, 0.005}, {2, compare.SameSound, 0.005}, {4, compare.OneEdit, 0.03},
		{5, compare.TwoEdits, 0.04}, {6, compare.Similar, 0.08}, {64, compare.Different, 0.84},
	}
	restLadder = []rung{
		{0, compare.Exact, 0.001}, {3, compare.OneEdit, 0.002}, {6, compare.Moved, 0.02}, {8, compare.TwoEdits, 0.04},
		{10, compare.Similar, 0.1}, {13, compare.Faint, 0.25}, {64, compare.Different, 0.6},
	}
	yearLadder = []rung{
		{0, compare.Exact, 0.014}, {1, compare.OneAfter, 0.04}, {2, compare.TwoApart, 0.07},
		{4, compare.FiveApart, 0.25}, {64, compare.Different, 0.6},
	}
	codeLadder = []rung{
		{0, compare.Exact, 1e-6}, {8, compare.OneEdit, 0.002}, {12, compare.TwoEdits, 0.02},
		{15, compare.Similar, 0.05}, {64, compare.Different, 0.9},
	}
	textLadder = []rung{
		{0, compare.Exact, 0.001}, {4, compare.OneEdit, 0.002}, {7, compare.TwoEdits, 0.005},
		{10, compare.Similar, 0.02}, {14, compare.Faint, 0.1}, {64, compare.Different, 0.87},
	}
	equalLadder = []rung{{0, compare.Exact, 0.1}, {64, compare.Different, 0.9}}
)

func (p *Part) band(distance int) int {
	return slices.IndexFunc(p.ladder(), func(r rung) bool { return distance <= r.most })
}

// Comparer turns two records into a pattern for the model. It is safe for concurrent use.
type Comparer struct {
	*Layout
	// Features has an entry for every aspect of every field. Those that no part stands for are always missing.
	Features []compare.Feature
	// feature gives each part's place among them.
	feature []int
}

// NewComparer takes the chances among strangers from two files' headers.
func NewComparer(a, b *File) *Comparer {
	c := &Comparer{Layout: a.Layout, Features: sealed.Features(a.Fields)}
	for p, part := range c.Parts {
		i := slices.IndexFunc(c.Features, func(f compare.Feature) bool {
			return f.Field == part.field && f.Aspect == part.aspect
		})
		c.feature = append(c.feature, i)
		const guessWeight = 2000
		total := float32(guessWeight)
		for band := range bands {
			total += float32(a.Distances[p][band]) + float32(b.Distances[p][band])
		}
		for band, r := range part.ladder() {
			count := float32(a.Distances[p][band]) + float32(b.Distances[p][band])
			if count == 0 && total > guessWeight { // a suppressed count is not known to be zero
				count = 2
			}
			c.Features[i].U[r.level] = (count + float32(guessWeight*r.guess)) / total
		}
	}
	return c
}

// Compare fills in the pattern of two records, and returns how many tags they share. With none, it is all missing.
func (c *Comparer) Compare(pattern compare.Vector, x, y []byte) (shared int, stage compare.Stage) {
	clear(pattern)
	var differing, missing [TagBytes + len(payload{})]byte
	for i, j := 0, 0; i < c.Slots && j < c.Slots; {
		a, b := c.Slot(x, i), c.Slot(y, j)
		order := bytes.Compare(a[:TagBytes], b[:TagBytes])
		if order == 0 {
			// A present part differs alike under every tag.
			// Check bits are read from all, since those of two missing parts may agree by chance.
			subtle.XORBytes(differing[:], a, b)
			for k := TagBytes; k < len(a); k += 8 {
				le.PutUint64(missing[k:], le.Uint64(missing[k:])|le.Uint64(differing[k:]))
			}
			shared++
		}
		if order <= 0 {
			i++
		}
		if order >= 0 {
			j++
		}
	}
	unequal := 0
	for p := 0; p < len(c.Parts) && shared > 0; p++ {
		part := &c.Parts[p]
		if _, check := part.Read(missing[:]); check != 0 {
			unequal |= 1 << part.field
			continue
		}
		filter, _ := part.Read(differing[:])
		level := part.ladder()[part.band(bits.OnesCount64(filter))].level
		pattern[c.feature[p]] = compare.Outcome{Level: level, U: c.Features[c.feature[p]].U[level]}
		if filter != 0 {
			unequal |= 1 << part.field
		}
	}
	return shared, compare.Stage(min(bits.OnesCount(uint(unequal)), int(compare.StageFuzzy)))
}
