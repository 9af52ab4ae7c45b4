package schema

import (
	"strings"
	"unicode"

	"github.com/bloomlink/bloomlink/internal/text"
)

// chooseID picks the column that names the rows.
func (f *file) chooseID() {
	if len(f.with(RoleID)) > 0 {
		return
	}
	rank := func(c *column) float64 {
		unique := len(c.written) == len(c.cells) && c.written[""] == 0 && len(c.cells)-c.filled <= 1+c.filled/50
		named := c.has(tID) && !c.has(tGroup|tOther|tMother|tFather|tPlace|tDate) && c.Role == RoleIgnore
		switch {
		case c.fixed() || c.fill() < 0.5:
			return 0
		case text.Key(c.Header) == "ID":
			return 6
		case named && unique && c.isFrameIndex():
			return 2.5
		case named && unique && c.only(tID|tNumber):
			return 5
		case named && unique && c.meanWords() < 2:
			return 4
		case named && c.only(tID|tNumber) && !c.has(tFiller) && c.variety() > 0.5:
			return 3
		case c.vague && c.Role == RoleIgnore && c.sequential():
			return 2
		case c.Header == "" && c.index == 0 && unique && c.mostly(isSerial):
			return 1
		case named && c.written[""] == 1 && len(c.written) == len(c.cells) && c.cells[0] == "" && f.startsWithUnits():
			return 0.5 // the row is then refused for its empty id, as it is in a file too large to be sampled whole
		}
		return 0
	}
	if c := best(f.columns, rank); c != nil && rank(c) > 0 {
		c.take(RoleID, "names the rows")
	}
}

// sequential reports whether the values are unique and count the rows: numbers,
// perhaps behind a prefix, that rise down the file or start near zero.
func (c *column) sequential() bool {
	if len(c.counts) < max(len(c.cells), someRows) || !c.mostly(isSerial) {
		return false
	}
	rising, previous := 0, -1
	lengths := map[int]bool{}
	for _, value := range c.values {
		digits := plainNumber(strings.TrimLeftFunc(value, func(r rune) bool { return !unicode.IsDigit(r) }))
		n, ok := integer(digits)
		if !ok {
			continue
		}
		if n > previous {
			rising++
		}
		previous, lengths[len(digits)] = n, true
	}
	return ratio(rising, len(c.values)) > 0.95 || c.index == 0 && len(lengths) > 1
}
