package bloomlink_test

import (
	"math"
	"testing"

	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/trial"
)

func TestRecalibrationBringsThePromiseNearerToTheErrors(t *testing.T) {
	a, b := invent.Plan{Seed: 1, People: 8000, Overlap: 0.8, Noise: 2.5}.Tables()
	with, without := withAndWithout(t, mechanism.Recalibration, trial.Two(a.Select("name"), b.Select("name")))
	gap := func(tally *invent.Tally) float64 { return math.Abs(tally.Promised - float64(tally.False)) }
	if gap(with) >= gap(without) || with.F1() <= without.F1() {
		t.Errorf("with: %v; without: %v", with, without)
	}
}
