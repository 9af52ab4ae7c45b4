package sealed

import (
	"hash"
	"hash/fnv"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// view is a way of taking a short text from a field. The linker learns only whether two such texts are equal.
// A view whose name starts with "has" is the same for all who have that part, and so shows what is missing.
type view uint8

const (
	hasInitial view = iota
	initial
	hasGiven
	given
	givenHead
	givenFront
	givenTail
	givenBack
	hasSurname
	surname
	surnameHead
	surnameFront
	surnameTail
	surnameBack
	second
	least
	greatest
	bothNames
	hasMiddle
	middleInitial
	middle
	hasSuffix
	suffix

	hasYear
	year
	evenPair
	oddPair
	earlySpan
	lateSpan
	hasMonth
	month
	hasDay
	day
	birthday

	hasValue
	whole
	head
	front
	tail
	back

	views
)

var viewNames = [views]string{
	"has-initial", "initial", "has-given", "given", "given-head", "given-front", "given-tail", "given-back",
	"has-surname", "surname", "surname-head", "surname-front", "surname-tail", "surname-back",
	"second", "least", "greatest", "both", "has-middle", "middle-initial", "middle", "has-suffix", "suffix",
	"has-year", "year", "even-pair", "odd-pair", "early-span", "late-span",
	"has-month", "month", "has-day", "day", "birthday",
	"has-value", "whole", "head", "front", "tail", "back",
}

func viewsOf(k kind.Kind) []view {
	switch comparator := k.Spec().Comparator; {
	case k == kind.Name:
		return viewRange(hasInitial, suffix)
	case comparator == kind.Names:
		return []view{
			hasGiven, given, givenHead, givenFront, givenBack,
			hasSurname, surname, surnameHead, second, least, greatest,
		}
	case comparator == kind.Dates:
		return viewRange(hasYear, birthday)
	case comparator == kind.Events: // equality says nothing of their order
		return nil
	case comparator == kind.Areas:
		return viewRange(hasValue, head)
	case comparator == kind.Equality, comparator == kind.Amounts:
		return viewRange(hasValue, whole)
	}
	return viewRange(hasValue, back)
}

func viewRange(first, last view) (list []view) {
	for v := first; v <= last; v++ {
		list = append(list, v)
	}
	return list
}

// presence returns the view that says whether two records both have an atom.
func (v view) presence() view {
	switch {
	case v == bothNames:
		return hasGiven
	case v == birthday:
		return hasDay
	}
	for _, has := range [...]view{hasValue, hasDay, hasMonth, hasYear, hasMiddle, hasSurname, hasGiven} {
		if v >= has {
			return has
		}
	}
	return hasInitial
}

// viewer takes the pieces of records. It serves one goroutine.
type viewer struct {
	*Layout
	sounds sounds
	hash   hash.Hash64
	// texts holds the views of one field. One that is missing is empty.
	texts [views][]byte
}

func newViewer(l *Layout) *viewer { return &viewer{Layout: l, hash: fnv.New64a()} }

// digest fills in a digest for each piece of a field, which is zero for a missing one.
func (v *viewer) digest(digests []uint64, field int, value []uint64) {
	v.read(v.Fields[field].Kind, value)
	for p, piece := range v.pieces {
		if piece.field != field {
			continue
		}
		digests[p] = 0
		if text := v.texts[piece.view]; len(text) > 0 {
			v.hash.Reset()
			v.hash.Write(text)
			digests[p] = v.hash.Sum64() | 1<<63
		}
	}
}

func (v *viewer) read(k kind.Kind, value []uint64) {
	for i := range v.texts {
		v.texts[i] = v.texts[i][:0]
	}
	switch {
	case len(value) == 0:
	case k.IsName():
		v.readName(clean.Name(value))
	case k == kind.BirthDate:
		v.readDate(clean.Date(value[0]))
	case k != kind.Event:
		text := clean.Text(value)
		v.set(hasValue, present)
		v.set(whole, text)
		v.set(head, first(text, 2))
		v.set(front, first(text, min(max((len(text)+1)/2, 2), 6)))
		v.set(tail, last(text, 2))
		v.set(back, last(text, min(max(len(text)/2, 2), 6)))
	}
}

var present = []byte("1")

func (v *viewer) set(view view, text []byte) { v.texts[view] = append(v.texts[view][:0], text...) }

func first(text []byte, n int) []byte { return text[:min(n, len(text))] }
func last(text []byte, n int) []byte  { return text[max(len(text)-n, 0):] }

func isWord(w clean.Word) bool { return w != 0 && !w.IsInitial() }

func initialOf(w clean.Word) []byte { return []byte{'A' - 1 + w.Letter(0)} }

func (v *viewer) readName(name clean.Name) {
	if name.Given() != 0 {
		v.set(hasInitial, present)
		v.set(initial, initialOf(name.Given()))
	}
	v.readWord(hasGiven, name.Given())
	v.readWord(hasSurname, name.Surname())
	if x, y := v.texts[given], v.texts[surname]; len(x) > 0 && len(y) > 0 {
		if string(x) > string(y) {
			x, y = y, x
		}
		v.texts[bothNames] = append(append(append(v.texts[bothNames], x...), ' '), y...)
	}
	for _, view := range [...]view{second, least, greatest} {
		v.set(view, v.texts[surname])
	}
	v.readMiddle(name.Middle())
	v.set(suffix, []byte{'0'})
	if name.Suffix() > clean.Senior {
		v.set(hasSuffix, present)
		v.texts[suffix] = strconv.AppendInt(v.texts[suffix][:0], int64(name.Suffix()), 10)
	}
}

// readWord sets the six views of a word, which start with has.
func (v *viewer) readWord(has view, w clean.Word) {
	if !isWord(w) {
		return
	}
	sound := v.sounds.of(w)
	for i, text := range [...][]byte{present, sound, first(sound, 2), first(sound, 4), last(sound, 2), last(sound, 4)} {
		v.set(has+view(i), text)
	}
}

// readMiddle also finds the least and the greatest of the later words, which stay when words move or drop out.
func (v *viewer) readMiddle(words []uint64) {
	for i, word := range words {
		w := clean.Word(word)
		sound := v.sounds.of(w)
		if i == 0 {
			v.set(hasMiddle, present)
			v.set(middleInitial, initialOf(w))
			v.set(middle, sound)
		}
		if !isWord(w) {
			continue
		}
		if i == 0 {
			v.set(second, sound)
		}
		if string(sound) < string(v.texts[least]) {
			v.set(least, sound)
		}
		if string(sound) > string(v.texts[greatest]) {
			v.set(greatest, sound)
		}
	}
}

func (v *viewer) readDate(date clean.Date) {
	number := func(view view, n int) { v.texts[view] = strconv.AppendInt(v.texts[view], int64(n), 10) }
	y, m, d := date.Year(), date.Month(), date.Day()
	if y != 0 {
		// Neighbouring years share one of the pairs, and years up to three apart one of the spans.
		v.set(hasYear, present)
		number(year, y)
		number(evenPair, y/2)
		number(oddPair, (y+1)/2)
		number(earlySpan, y/6)
		number(lateSpan, (y+3)/6)
	}
	if m != 0 {
		v.set(hasMonth, present)
		number(month, m)
	}
	if d != 0 {
		v.set(hasDay, present)
		number(day, d)
	}
	if m != 0 && d != 0 {
		number(birthday, 100*min(m, d)+max(m, d))
	}
}
