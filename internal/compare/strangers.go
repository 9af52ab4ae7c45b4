package compare

import (
	"math/rand/v2"

	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

const (
	randomPairs = 1 << 14
	// priorPseudoCount is how many pairs the prior u counts for.
	priorPseudoCount = 1000
)

// levelCounts counts how often each feature reached each level.
type levelCounts [][Levels]int

func (c levelCounts) add(vector Vector) {
	for i, outcome := range vector {
		c[i][outcome.Level]++
	}
}

// present returns how many pairs had the feature on both sides.
func (c levelCounts) present(feature int) (n int) {
	for _, count := range c[feature][Missing+1:] {
		n += count
	}
	return n
}

// shares returns the share of each level, drawn towards a guess that counts for some pairs.
func (c levelCounts) shares(feature int, guess [Levels]float32, weight float32) [Levels]float32 {
	total := float32(c.present(feature)) + weight
	for level := Missing + 1; level < Levels; level++ {
		guess[level] = (float32(c[feature][level]) + float32(weight*guess[level])) / total
	}
	return guess
}

// mostRandomPairs bounds the draws from tiny files, where too many of the random pairs would be one person.
func mostRandomPairs(xs, ys []clean.Record) int { return len(xs) * len(ys) / 16 }

// LearnU estimates each feature's u from pairs of strangers: pairs drawn
// at random from the samples of the files, never candidates, which are chosen for agreeing.
func (r *Rules) LearnU(pool parallel.Pool, files [][]clean.Record) error {
	r.Features = Features(r.Fields)
	xs, ys := files[0], files[len(files)-1]
	const piece = 2048
	pairs := min(randomPairs, mostRandomPairs(xs, ys))
	comparer := parallel.PerWorker(pool, func() *Comparer { return NewComparer(*r) })
	if err := r.learnNeighbours(pool, xs, ys, comparer); err != nil {
		return err
	}
	counts := make([]levelCounts, parallel.Pieces(pairs, piece))
	err := pool.Ranges(pairs, piece, func(worker, lo, hi int) {
		random, own := rand.New(rand.NewPCG(uint64(lo), 1)), make(levelCounts, len(r.Features))
		for range hi - lo {
			if i, j := random.IntN(len(xs)), random.IntN(len(ys)); len(files) > 1 || i != j {
				own.add(comparer(worker).Compare(xs[i], ys[j]))
			}
		}
		counts[lo/piece] = own
	})
	if err != nil {
		return err
	}
	total := make(levelCounts, len(r.Features))
	for i := range r.Features {
		for _, own := range counts {
			for level, count := range own[i] {
				total[i][level] += count
			}
		}
		r.Features[i].U = total.shares(i, r.Features[i].U, priorPseudoCount)
	}
	return r.learnDependence(pool, files, comparer)
}
