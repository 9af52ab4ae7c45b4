package table

import (
	"flag"
	"testing"
)

// TestMain seeds the property tests. The flag -rapid.seed still overrides it.
func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	m.Run()
}
