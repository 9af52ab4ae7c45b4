package model

import "github.com/bloomlink/bloomlink/internal/record/clean"

// Verdict is a reviewer's decision on a pair, beside the model's probability.
type Verdict struct {
	Probability float64
	Match       bool
}

// Correction returns the factor by which the odds must change for the model to
// expect as many matches among some pairs as a reviewer found. That holds however
// the pairs were drawn by their probabilities. Pseudo-counts keep it near 1.
func Correction(verdicts []Verdict) float64 {
	const pseudoPairs, surest = 8, 1e4
	factor := 1.0
	for range 200 {
		found, expected := pseudoPairs/2.0, pseudoPairs*factor/(1+factor)
		refused, doubted := found, pseudoPairs-expected
		for _, v := range verdicts {
			odds := factor * min(max(v.Probability/(1-v.Probability), 1/surest), surest)
			if expected, doubted = expected+odds/(1+odds), doubted+1/(1+odds); v.Match {
				found++
			} else {
				refused++
			}
		}
		factor *= found / expected * doubted / refused
	}
	return factor
}

// Certain returns an edge that outweighs any rival, described as its records are.
func (j *Judge) Certain(edge Edge, x, y clean.Record) Edge {
	edge.Net = Narrow(1e30)
	edge.Describe(j.Pair(x, y), j.Stage(x, y))
	return edge
}
