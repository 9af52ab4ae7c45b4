package main

import "testing"

func TestRVersion(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.3":                               "1.2.3",
		"v1.2.3+dirty":                         "1.2.3",
		"v1.2.3-rc.1":                          "0.0.0",
		"v1.2.4-0.20270102030405-0123456789ab": "0.0.0.20270102",
		"(devel)":                              "0.0.0",
	} {
		if got := rVersion(version); got != want {
			t.Errorf("rVersion(%q) = %q, want %q", version, got, want)
		}
	}
}
