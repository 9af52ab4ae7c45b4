package compare

import (
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// A near miss is as common among strangers as all of a word's neighbours together. LEE has many
// and EISENHART few. Common neighbours have term frequencies of their own. The mass of the
// rare ones is learned from random pairs, for words of each shape.

const (
	// A word's shape is its length, within these limits, and whether it is a common one.
	shortestShape, longestShape = 4, 8
	shapes                      = 2 * (longestShape - shortestShape + 1)
	// commonShape is the bit of a shape that marks a common word.
	commonShape = 1
	// nearLevels bounds the levels at which two words are near misses.
	nearLevels = Lookalike + 1

	// So many words are drawn from each file, and each meets so many of the other's.
	neighbourWords, neighbourMeetings = 4096, 24
	// neighbourPseudoCount is how many words the mass for all shapes counts for beside those of one shape.
	neighbourPseudoCount = 3000
)

func shapeOf(word clean.Word, common bool) int {
	shape := 2 * (min(max(word.Len(), shortestShape), longestShape) - shortestShape)
	if common {
		shape |= commonShape
	}
	return shape
}

func (r *Rules) learnNeighbours(pool parallel.Pool, xs, ys []clean.Record, comparer func(worker int) *Comparer) error {
	draws := min(neighbourWords, mostRandomPairs(xs, ys)/neighbourMeetings)
	// The comparers read the features, so those change only once all are done.
	learned := slices.Clone(r.Features)
	err := pool.Each(len(r.Features), func(worker, i int) {
		if f := &learned[i]; f.Aspect <= Surname && draws >= neighbourMeetings {
			random := rand.New(rand.NewPCG(uint64(i), 2))
			names := nameComparison{Comparer: comparer(worker), field: f.Field}
			f.Neighbours = names.countNeighbours(f, f.drawWords(random, xs, draws), f.drawWords(random, ys, draws))
			f.BlanksCount = f.Aspect == MiddleNames && f.Neighbours != nil
		}
	})
	copy(r.Features, learned)
	return err
}

// drawWords returns the feature's word from so many random records, less those that have no whole word.
func (f *Feature) drawWords(random *rand.Rand, records []clean.Record, draws int) (words []clean.Word) {
	for range draws {
		if word := clean.Word(f.key(records[random.IntN(len(records))])); word != 0 && !word.IsInitial() {
			words = append(words, word)
		}
	}
	return words
}

func (n *nameComparison) countNeighbours(f *Feature, xs, ys []clean.Word) [][nearLevels]float32 {
	if len(xs) < neighbourMeetings || len(ys) < neighbourMeetings {
		return nil
	}
	place := frequency.Place(f.Aspect)
	shapesOf := func(words []clean.Word) []int {
		shapes := make([]int, len(words))
		for i, word := range words {
			_, common := n.Frequencies[f.Field].Words[place].Lookup(uint64(word))
			shapes[i] = shapeOf(word, common)
		}
		return shapes
	}
	shapesX, shapesY := shapesOf(xs), shapesOf(ys)
	byShape, overall := make(levelCounts, shapes), make(levelCounts, 1)
	count := func(shape, neighbour int, level Level) {
		if neighbour&commonShape != 0 {
			level = Different
		}
		byShape[shape][level]++
		overall[0][level]++
	}
	for i, x := range xs {
		for meeting := range neighbourMeetings {
			j := (i + meeting) % len(ys)
			level := n.relate(x, ys[j], place, place != frequency.Middle)
			if place == frequency.Given {
				level = n.allowForTwoNames(level, x, ys[j])
			}
			count(shapesX[i], shapesY[j], level)
			count(shapesY[j], shapesX[i], level)
		}
	}
	masses, guess := make([][nearLevels]float32, shapes), overall.shares(0, f.U, priorPseudoCount)
	for shape := range masses {
		shares := byShape.shares(shape, guess, neighbourPseudoCount)
		copy(masses[shape][:], shares[:])
	}
	return masses
}

const (
	// mistypedShare is how many of a value's bearers have it written as a near miss.
	mistypedShare = 0.05
	// wordVariants is how many common words a common word is mistaken for.
	wordVariants = 3
	// unseenShare discounts the frequency of a rare word that may be a mere typing error.
	unseenShare = 0.1
)

// nearWords returns the outcome of two words that are a near miss.
func (f *Feature) nearWords(table *frequency.Table, level Level, x, y clean.Word) Outcome {
	shareX, commonX := table.Lookup(uint64(x))
	shareY, commonY := table.Lookup(uint64(y))
	mass := f.U[level]
	if len(f.Neighbours) == shapes {
		mass = (f.Neighbours[shapeOf(x, commonX)][level] + f.Neighbours[shapeOf(y, commonY)][level]) / 2
	}
	if !commonX || !commonY {
		shareX, shareY = max(shareX, shareY), min(shareX, shareY)*unseenShare
	}
	outcome := nearMiss(level, shareX, shareY, mistypedShare, wordVariants)
	outcome.U = min(outcome.U+mass, 1)
	return outcome
}
