package clean

import (
	"bytes"
	"strings"
)

// HL7 writes a name as family^given^middle^suffix^prefix^degree. DICOM has the
// prefix before the suffix, and the same name in other scripts after "=".

// hasComponents tells those carets from the remains of a circumflex, as in "ANTO^NIO SILVA".
func hasComponents(cell []byte, surnameFirst bool) bool {
	at := bytes.IndexByte(cell, '^')
	if at < 0 {
		return false
	}
	afterVowel := at > 0 && strings.IndexByte("AEIOUaeiou", cell[at-1]) >= 0
	if surnameFirst {
		return !afterVowel || bytes.IndexByte(cell, ',') < 0
	}
	return !afterVowel || bytes.IndexByte(cell, ' ') < 0 || bytes.Contains(cell, []byte("^^"))
}

// readComponents lays out a name with carets in spoken order.
func (s *nameScanner) readComponents(cell []byte) (has places) {
	cell = bytes.TrimLeft(cell, "=")
	if end := bytes.IndexAny(cell, "=~"); end >= 0 { // "~" starts HL7's next name
		cell = cell[:end]
	}
	var components [5][]byte
	for i := range components {
		components[i], cell, _ = bytes.Cut(cell, []byte("^"))
	}
	family, _, _ := bytes.Cut(components[0], []byte("&")) // its parts are repeated after "&"
	has.given = s.readCell(components[1])
	s.readCell(components[2])
	has.surname = s.readCell(family)
	for _, affix := range components[3:] {
		end := len(s.tokens)
		if s.scan(affix); end > 0 && len(s.tokens) > end && s.tokens[end].suffix != NoSuffix {
			end++
		}
		s.tokens = s.tokens[:end]
	}
	return has
}
