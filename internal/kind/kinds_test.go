package kind

import "testing"

func TestStoredNumbersKeepTheirMeaning(t *testing.T) {
	stored := []string{
		"name", "parent's name", "birth date", "sex", "municipality", "address", "postcode", "personal number",
		"contact", "category", "text",
	}
	for number, label := range stored {
		if got := Kind(number).String(); got != label {
			t.Errorf("kind %d is %q, but stored files mean %q", number, got, label)
		}
	}
}

func TestEveryKindIsComplete(t *testing.T) {
	for k := range All {
		spec := k.Spec()
		if spec.Label == "" || spec.Collision <= 0 || spec.Encoding.CLKWeight == 0 {
			t.Errorf("kind %d lacks a label, a collision probability or a CLK weight", k)
		}
		inParts := spec.Comparator == Names || spec.Comparator == Dates || spec.Comparator == Events
		if !inParts && (spec.Role == "" || spec.M.Exact <= spec.U.Exact || spec.M.Different >= spec.U.Different) {
			t.Errorf("%s lacks a role, or its priors do not favour agreement", k)
		}
	}
}
