package sealed

import (
	"slices"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// anchorReader takes the values of anchors from records. It serves one goroutine.
type anchorReader struct {
	anchors []anchor
	atoms   []atom
	sounds  *sounds
	// used lists the atoms that are in some anchor.
	used    []int
	values  []atomValue
	written [maxAnchors][]byte
}

// atomValue is the length of an atom's text, and then the text.
type atomValue [1 + 8*clean.MaxFieldWords]byte

func newAnchorReader(l *Layout, sounds *sounds) *anchorReader {
	r := &anchorReader{anchors: l.anchors, atoms: atomsOf(l.Fields), sounds: sounds}
	r.used, r.values = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.anchors...)))), make([]atomValue, len(r.atoms))
	for number, anchor := range l.anchors {
		r.written[number] = make([]byte, 1+len(anchor)*len(atomValue{}))
		r.written[number][0] = byte(number)
	}
	return r
}

// take readies the reader for a person's anchors.
func (r *anchorReader) take(record clean.Record) {
	for _, a := range r.used {
		r.values[a][0] = byte(len(r.atoms[a].appendValue(r.values[a][1:1], record, r.sounds)))
	}
}

// anchor returns the number of an anchor and its length-prefixed values, or nil if one is missing.
func (r *anchorReader) anchor(number int) []byte {
	const short = 16 // bytes that are copied in one instruction
	message, end := r.written[number], 1
	for _, a := range r.anchors[number] {
		value := &r.values[a]
		switch length := value[0]; {
		case length == 0:
			return nil
		case length < short:
			*(*[short]byte)(message[end:]) = [short]byte(value[:])
		default:
			copy(message[end:], value[:])
		}
		end += 1 + int(value[0])
	}
	return message[:end]
}

// appendValue appends the text of an atom, which is empty if it is missing.
func (a *atom) appendValue(text []byte, record clean.Record, sounds *sounds) []byte {
	value := record.Field(a.field)
	if len(value) == 0 {
		return text
	}
	name, date := clean.Name(value), clean.Date(value[0])
	number := func(n int) []byte {
		if n == 0 {
			return text
		}
		return strconv.AppendInt(text, int64(n), 10)
	}
	word := func(w clean.Word, letters int) []byte {
		if w.IsInitial() {
			return text
		}
		sound := sounds.of(w)
		return append(text, sound[:min(letters, len(sound))]...)
	}
	switch a.piece {
	case givenSound:
		return word(name.Given(), clean.MaxLetters)
	case givenHead:
		return word(name.Given(), 2)
	case secondSound:
		if middle := name.Middle(); len(middle) > 0 {
			return word(clean.Word(middle[0]), clean.MaxLetters)
		}
		return word(name.Surname(), clean.MaxLetters)
	case surnameSound:
		return word(name.Surname(), clean.MaxLetters)
	case surnameHead:
		return word(name.Surname(), 2)
	case year:
		return number(date.Year())
	case birthday:
		return number(min(date.Month()*date.Day(), 1) * (100*min(date.Month(), date.Day()) + max(date.Month(), date.Day())))
	case month:
		return number(date.Month())
	case day:
		return number(date.Day())
	}
	all := clean.Text(value)
	half := min((len(all)+1)/2, 6)
	switch a.piece {
	case front:
		all = all[:half]
	case back:
		all = all[len(all)-min(half, max(len(all)/2, 1)):]
	}
	return append(text, all...)
}
