package format

import (
	"bytes"
	"fmt"
	"strings"
)

// IndexFrom returns the index of the first c from at on, or len(text).
func IndexFrom(text []byte, at int, c byte) int {
	if i := bytes.IndexByte(text[at:], c); i >= 0 {
		return at + i
	}
	return len(text)
}

// MendLineEnds turns each lone CR into LF. The CR of a CRLF stays, to be trimmed
// as a space, and so does a final CR, whose LF may be yet to come.
func MendLineEnds(text []byte) {
	for at := IndexFrom(text, 0, '\r'); at+1 < len(text); at = IndexFrom(text, at+1, '\r') {
		if text[at+1] != '\n' {
			text[at] = '\n'
		}
	}
}

// CountLines counts the line ends.
func CountLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

// IsAmong reports whether c is in the set.
func IsAmong(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// Plural spells a count with its noun.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Mix is SplitMix64. It is one-to-one, so no two numbers tie.
func Mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
