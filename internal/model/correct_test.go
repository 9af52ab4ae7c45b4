package model

import (
	"math/rand/v2"
	"testing"
)

func TestCorrectionRecoversHowFarOddsAreOff(t *testing.T) {
	if got := Correction(nil); got != 1 {
		t.Errorf("no verdicts give %v", got)
	}
	for _, factor := range []float64{0.1, 1, 5} {
		random := rand.New(rand.NewPCG(3, 4))
		verdicts := make([]Verdict, 4000)
		for i := range verdicts {
			p := random.Float64()
			odds := factor * p / (1 - p)
			verdicts[i] = Verdict{p, random.Float64() < odds/(1+odds)}
		}
		if got := Correction(verdicts); got < factor/1.2 || got > factor*1.2 {
			t.Errorf("odds off by %v are corrected by %v", factor, got)
		}
	}
}
