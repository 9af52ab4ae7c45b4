package evaluate

import (
	"math"
	"testing"
)

func TestPrecision(t *testing.T) {
	for _, c := range []struct {
		strata []Stratum
		want   Estimate
	}{
		{nil, Estimate{0, 0, 1}},
		{[]Stratum{{100, 0, 0}}, Estimate{0, 0, 1}},
		{[]Stratum{{100, 100, 90}}, Estimate{0.9, 0.9, 0.9}},
		{[]Stratum{{1e6, 100, 100}}, Estimate{1, 0.975, 1}},
		{[]Stratum{{1e6, 100, 0}}, Estimate{0, 0, 0.025}},
		{[]Stratum{{1e6, 100, 90}}, Estimate{0.9, 0.83, 0.947}},
		{[]Stratum{{900, 900, 900}, {100, 0, 0}}, Estimate{1, 0.9, 1}},
		{[]Stratum{{900, 900, 900}, {100, 50, 25}, {0, 0, 0}}, Estimate{0.95, 0.94, 0.96}},
	} {
		got := Precision(c.strata)
		limitError := max(math.Abs(got.Low-c.want.Low), math.Abs(got.High-c.want.High))
		if !(math.Abs(got.Value-c.want.Value) < 1e-9 && limitError < 0.006) {
			t.Errorf("Precision(%v) = %v, want %v", c.strata, got, c.want)
		}
	}
}
