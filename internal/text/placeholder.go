package text

import "github.com/bloomlink/bloomlink/internal/names"

var placeholders = names.ReadLabels("placeholders.txt")

// IsPlaceholder reports whether a Key is empty or says that the value is not known.
// The words of a row of totals or of units count too, since such rows of two files would otherwise link.
func IsPlaceholder(key []byte) bool {
	if len(key) == 0 || placeholders.Has(key) {
		return true
	}
	for _, c := range key {
		if c != 'X' {
			return false
		}
	}
	return len(key) > 1
}
