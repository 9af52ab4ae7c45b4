package names

import "testing"

func TestSexOfCode(t *testing.T) {
	for _, c := range []struct {
		code, female string
		want         byte
	}{
		{"2", "", 'F'}, {"1", "", 'M'}, {"3", "", 0}, {"0", "1", 'M'},
		{"4", "4", 'F'}, {"2", "4", 'M'}, {"9", "4", 0}, {"F", "4", 'F'},
	} {
		if got := SexOfCode(c.code, c.female); got != c.want {
			t.Errorf("%s where women are %q is %q, want %q", c.code, c.female, got, c.want)
		}
	}
}
