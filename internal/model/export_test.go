package model

import "github.com/bloomlink/bloomlink/internal/sys/parallel"

// Objectives returns the objective before each of so many rounds. With holdM, m stays at its priors, as it
// does while look-alikes are learned.
func Objectives(pool parallel.Pool, rounds int, holdM bool, samples ...*Sample) (objectives []float64, err error) {
	p := newPrior(samples[0].Features)
	if holdM {
		p.mStrength = fixed
	}
	f := newFit(pool, p, samples[0].Sizes.Y, samples...)
	objectives = make([]float64, rounds)
	for round := 0; round < rounds && err == nil; round++ {
		objectives[round], err = f.round()
	}
	return objectives, err
}
