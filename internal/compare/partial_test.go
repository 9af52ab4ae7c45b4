package compare

import (
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
)

func TestPartialNumbersAreWorthTheirDigits(t *testing.T) {
	compare := comparing(t, kind.Number, schema.RoleNumber)
	for _, c := range []struct {
		x, y string
		u    float32
	}{
		{"***-**-6863", "900-41-6863", 1e-4},
		{"XXX-XX-0863", "900-41-0863", 1e-4},
		{"6863", "xxx-xx-6863", 1e-4},
		{"***.456.712-**", "390.456.712-05", 1e-6},
	} {
		if got := compare(c.x, c.y)[0]; got.Level != Exact || got.U != c.u || got != compare(c.y, c.x)[0] {
			t.Errorf("%s and %s: got %v, want agreement with u %v", c.x, c.y, got, c.u)
		}
	}
	checkLevels(t, compare, Value, []levelCase{{"XXX-XX-0863", "900-41-6863", Value, Different}})
}

func TestLongerFormsAgree(t *testing.T) {
	checkLevels(t, comparing(t, kind.Postcode, schema.RolePostcode), Value, []levelCase{
		{"77040", "77040-3853", Value, Exact},
		{"02139", "02139-4307", Value, Exact},
		{"77040-0586", "77040-3853", Value, Exact},
		{"60614", "77040-3853", Value, Different},
	})
	checkLevels(t, comparing(t, kind.Contact, schema.RoleContact), Value, []levelCase{
		{"+1 713 555 8068", "(713) 555-8068", Value, Exact},
		{"+44 20 7946 0321", "020 7946 0321", Value, Exact},
	})
}
