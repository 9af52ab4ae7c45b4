package sealed

import (
	"strconv"

	"github.com/bloomlink/bloomlink/internal/clean"
)

// anchorReader takes the values of anchors from records. It serves one goroutine.
type anchorReader struct {
	anchors []anchor
	atoms   []atom
	values  [][]byte
	message []byte
}

func newAnchorReader(l *Layout) *anchorReader {
	atoms := atomsOf(l.Fields)
	return &anchorReader{anchors: l.anchors, atoms: atoms, values: make([][]byte, len(atoms))}
}

// take readies the reader for a person's anchors.
func (r *anchorReader) take(record clean.Record) {
	for a := range r.atoms {
		r.values[a] = r.atoms[a].appendValue(r.values[a][:0], record)
	}
}

// anchor returns the number of an anchor and its length-prefixed values, or nil if one is missing.
func (r *anchorReader) anchor(number int) []byte {
	r.message = append(r.message[:0], byte(number))
	for _, a := range r.anchors[number] {
		if len(r.values[a]) == 0 {
			return nil
		}
		r.message = append(append(r.message, byte(len(r.values[a]))), r.values[a]...)
	}
	return r.message
}

// appendValue appends the text of an atom, which is empty if it is missing.
func (a *atom) appendValue(text []byte, record clean.Record) []byte {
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
		return appendLetters(text, w.Sound().Prefix(letters))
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

func appendLetters(text []byte, w clean.Word) []byte {
	for ; w != 0; w = w.From(1) {
		text = append(text, 'A'-1+w.Letter(0))
	}
	return text
}
