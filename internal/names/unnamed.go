package names

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strconv"
	"sync"
)

// The parts of a name's cells. A name in one cell is Whole, and leaves the others empty.
const (
	Whole = iota
	GivenPart
	MiddlePart
	SurnamePart
	Parts
)

// Description takes apart what is written in place of a name, such as "RN II DE MARIA SILVA",
// "Baby Girl A" or "John Doe". Its zero value is ready, and it may be used again.
type Description struct {
	// Cells must be set to the name, folded to upper-case ASCII. Read leaves in them the person's own words.
	Cells [Parts][]byte
	// Mother is the mother's name, if it is given.
	Mother []byte
	// BirthOrder counts twins from 1, or is zero.
	BirthOrder int
	// Unidentified is true of a stand-in such as "Trauma Male".
	Unidentified bool

	words []cellWord
}

// cellWord is a run of letters or of digits. It points into its cell.
type cellWord struct {
	text  []byte
	part  int
	label string
}

type unnamedLists struct {
	labels  map[string]string
	phrases map[uint32]bool
	// opening has the words that a description starts with, and telling those that mark one wherever they stand.
	opening, telling []string
}

var unnamed = sync.OnceValue(func() *unnamedLists {
	l := &unnamedLists{labels: map[string]string{}, phrases: map[uint32]bool{}}
	for label, words := range List("unnamed.txt") {
		var sum uint32
		for _, word := range words {
			if sum += crc32.ChecksumIEEE([]byte(word)); label != "phrase" {
				l.labels[word] = label
			}
		}
		switch label {
		case "phrase":
			l.phrases[sum], l.telling = true, append(l.telling, words[len(words)-1])
		case "twin":
			l.telling = append(l.telling, words...)
		case "newborn", "baby", "short", "child", "bare", "unidentified":
			l.opening = append(l.opening, words...)
		}
	}
	return l
})

// DescriptionWords returns the words without which Read finds nothing: those that must
// come first in a name, and those that may stand anywhere.
func DescriptionWords() (opening, anywhere []string) { return unnamed().opening, unnamed().telling }

// Read reports whether the cells describe a person, in place of a name or beside one.
func (d *Description) Read() bool {
	d.Mother, d.BirthOrder, d.Unidentified = d.Mother[:0], 0, false
	if d.split(); len(d.words) == 0 {
		return false
	}
	if d.words[0].label == "unidentified" || isStandIn(d.words) {
		d.Unidentified = true
		d.erase(0, len(d.words))
		return true
	}
	erased := d.eraseStandInCells()
	twin := d.takeTwin()
	return d.takeLead() || twin || erased
}

// split finds the words, in spoken order.
func (d *Description) split() {
	whole := d.Cells[Whole]
	if at := bytes.IndexAny(whole, ",^"); at > 0 { // SMITH, BABY GIRL
		d.words = appendWords(d.words[:0], whole[at:], Whole)
		if len(d.words) > 0 && d.words[0].is("baby", "short", "unidentified") {
			d.Cells[SurnamePart] = append(d.Cells[SurnamePart][:0], whole[:at]...)
			d.Cells[GivenPart] = append(d.Cells[GivenPart][:0], whole[at+1:]...)
			d.Cells[Whole] = whole[:0]
		}
	}
	d.words = d.words[:0]
	for part, cell := range d.Cells {
		d.words = appendWords(d.words, cell, part)
	}
}

func appendWords(words []cellWord, cell []byte, part int) []cellWord {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	isLetter := func(c byte) bool { return 'A' <= c && c <= 'Z' || c == '\'' }
	for start := 0; start < len(cell); {
		end := start
		for end < len(cell) && isDigit(cell[end]) {
			end++
		}
		key := cell[start:end]
		digits := end
		for end < len(cell) && isLetter(cell[end]) {
			end++
		}
		if len(key) == 0 || end-digits > len("ND") {
			key = cell[start:end]
		}
		if end > start {
			words = append(words, cellWord{cell[start:end], part, unnamed().labels[string(key)]})
		}
		start = max(end, start+1)
	}
	return words
}

func (w cellWord) is(labels ...string) bool { return slices.Contains(labels, w.label) }

// order returns the order of birth that the word could stand for, or zero.
func (w cellWord) order() int {
	if len(w.label) != 1 {
		return 0
	}
	n, _ := strconv.Atoi(w.label)
	return n
}

// erase blanks some words in their cells, and forgets them.
func (d *Description) erase(from, to int) {
	for _, w := range d.words[from:to] {
		for i := range w.text {
			w.text[i] = ' '
		}
	}
	d.words = slices.Delete(d.words, from, to)
}

// isStandIn recognises JOHN DOE and UNKNOWN MALE.
func isStandIn(words []cellWord) bool {
	var sum uint32
	bare := len(words) > 1 && words[0].part <= GivenPart && words[len(words)-1].part != GivenPart
	for _, w := range words {
		sum += crc32.ChecksumIEEE(w.text)
		bare = bare && w.is("bare")
	}
	// MISS FRIEND and MR CHILD have real surnames.
	return unnamed().phrases[sum] || bare && SexOfLabel(string(words[len(words)-1].text)) != 0
}

// eraseStandInCells empties a part that holds a whole stand-in, such as a surname LADY OF THE HOUSE.
func (d *Description) eraseStandInCells() (erased bool) {
	for from := 0; from < len(d.words); {
		to := d.endOfPart(from)
		if isStandIn(d.words[from:to]) {
			d.erase(from, to)
			erased = true
		} else {
			from = to
		}
	}
	return erased
}

// endOfPart returns the end of the words that share a cell with word i.
func (d *Description) endOfPart(i int) int {
	end := i
	for end < len(d.words) && d.words[end].part == d.words[i].part {
		end++
	}
	return end
}

// takeTwin takes out GEMELAR II, 2ND TWIN and their like. Without an order, the word may be a surname.
func (d *Description) takeTwin() bool {
	i := slices.IndexFunc(d.words, func(w cellWord) bool { return w.is("twin") })
	switch {
	case i < 0:
		return false
	case i+1 < len(d.words) && d.words[i+1].order() > 0:
		d.BirthOrder = d.words[i+1].order()
		d.erase(i+1, i+2)
	case i > 0 && d.words[i-1].order() > 0 && d.words[i-1].part == d.words[i].part:
		d.BirthOrder = d.words[i-1].order()
		d.erase(i-1, i)
		i--
	case !d.words[0].is("newborn", "baby", "short", "child", "twin") || d.words[i].part == SurnamePart:
		return false
	}
	switch {
	case i > 0:
		d.erase(i, i+1)
	case d.followedByOf(1): // at the front, the word stands for the given name
		d.words[0].label = "newborn"
	default:
		d.words[0].label = "baby"
	}
	return true
}

func (d *Description) followedByOf(i int) bool {
	return i < len(d.words) && d.words[i].is("of", "particle")
}

// leadLength counts the words at the front that stand for a given name.
func (d *Description) leadLength() (n int) {
	if len(d.words) == 0 || d.words[0].part > GivenPart {
		return 0
	}
	first, end := d.words[0], d.endOfPart(0)
	for n < end && (d.words[n].is("newborn", "baby", "short", "child", "bare") || n > 0 && d.words[n].order() > 0) {
		n++
	}
	alone := first.part == GivenPart && n == end
	switch {
	case first.is("newborn", "baby"), first.is("short") && first.part == GivenPart:
		return n
	case first.is("child") && (alone || d.followedByOf(n)), first.is("bare") && alone:
		return n
	}
	return 0
}

// takeLead takes out the words that stand for a given name, and the mother's name if it follows.
func (d *Description) takeLead() bool {
	n := d.leadLength()
	if n == 0 {
		return false
	}
	first := d.words[0]
	// A middle column of A or B goes with the BABY BOY before it.
	if first.is("baby", "short") && n < len(d.words) && d.words[n].part == MiddlePart && d.words[n].order() > 0 {
		n++
	}
	for _, w := range d.words[1:n] {
		if w.order() > 0 && d.BirthOrder == 0 {
			d.BirthOrder = w.order()
		}
	}
	d.erase(0, n)
	if len(d.words) == 0 {
		return true
	}
	sameCell := d.words[0].part == first.part
	switch of := d.words[0].is("of") || first.is("newborn", "child") && d.words[0].is("particle"); {
	case of && d.words[0].part != SurnamePart:
		d.erase(0, 1)
		d.takeMother()
	case first.is("newborn") && sameCell && len(d.words) > 1:
		d.takeMother()
	case first.part == Whole && (len(d.words) == 1 || !IsGiven(string(d.words[0].text))):
		d.Cells[Whole], d.Cells[SurnamePart] = d.Cells[SurnamePart], d.Cells[Whole]
	}
	return true
}

// takeMother takes all the words that are left for the mother's name, but for an order of birth at the end.
func (d *Description) takeMother() {
	if last := len(d.words) - 1; last > 1 && d.words[last].order() > 0 {
		// A letter there is more often the mother's surname, cut short, and SEGUNDO may be all of it.
		if text := d.words[last].text; text[0] <= '9' || text[0] == 'I' {
			d.BirthOrder = d.words[last].order()
			d.erase(last, last+1)
			if string(d.words[last-1].text) == "G" { // G2, for gemelar
				d.erase(last-1, last)
			}
		}
	}
	for part, cell := range d.Cells {
		d.Mother, d.Cells[part] = append(append(d.Mother, cell...), ' '), cell[:0]
	}
	d.Mother = append(d.Mother[:0], bytes.Trim(d.Mother, " ,-")...)
}
