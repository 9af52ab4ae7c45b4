// Package clean turns the cells of a row into a compact record of values that
// can be compared.
package clean

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"
)

// MaxFieldWords is the most 64-bit words that one field takes in a record.
const MaxFieldWords = 8

// Record is one cleaned row. It holds no pointers and refers to no dictionary,
// so it can be hashed, stored and sent elsewhere as it is.
//
// It starts with a table of bytes, padded with zeros to whole words: byte f is
// the index of the word where field f starts, and one more byte marks the end
// of the last field. A missing field has no words. By the field's kind:
//
//	Name, ParentName   a Name
//	BirthDate          one word, a Date
//	Sex                the text "F" or "M"
//	Municipality       the text of the first six digits
//	all others         text
//
// Text is upper-case ASCII letters and digits, without spaces, in the byte
// order of the machine, padded with zeros to whole words.
//
// A field may have further values, which further.go lays out.
type Record []uint64

// Field returns the words of the first value of field f.
func (r Record) Field(f int) []uint64 {
	starts := unsafe.Slice((*byte)(unsafe.Pointer(&r[0])), 8*len(r))
	return r[starts[f]:starts[f+1]]
}

// tableWords is the size of the table that starts a record.
func tableWords(fields int) int { return fields/8 + 1 }

// Text returns the characters of a text field, without copying them.
func Text(field []uint64) []byte {
	if len(field) == 0 {
		return nil
	}
	text := unsafe.Slice((*byte)(unsafe.Pointer(&field[0])), 8*len(field))
	for text[len(text)-1] == 0 {
		text = text[:len(text)-1]
	}
	return text
}

// Name is a field that holds a name: the first given name with the suffix in
// its low bits, the last surname, then the words between them in their order.
// Either of the first two may be zero, but a name has both places.
// A Chinese name ends with its Characters.
type Name []uint64

// Given returns the first given name, or zero.
func (n Name) Given() Word { return Word(n[0] &^ suffixMask) }

// Surname returns the last surname, or zero.
func (n Name) Surname() Word { return Word(n[1]) }

// Middle returns the words between the first given name and the last surname.
func (n Name) Middle() []uint64 {
	if n.hasCharacters() {
		return n[2 : len(n)-1]
	}
	return n[2:]
}

// Respell replaces each word, in place.
func (n Name) Respell(respell func(Word) Word) {
	n[0], n[1] = uint64(respell(n.Given()))|uint64(n.Suffix()), uint64(respell(n.Surname()))
	for i, word := range n.Middle() {
		n[2+i] = uint64(respell(Word(word)))
	}
}

// Suffix returns the mark of generation.
func (n Name) Suffix() Suffix { return Suffix(n[0] & suffixMask) }

// String spells the name in its spoken order, with "_" for an empty place.
func (n Name) String() string {
	if len(n) == 0 {
		return ""
	}
	words := []string{cmp.Or(n.Given().String(), "_")}
	for _, middle := range n.Middle() {
		words = append(words, Word(middle).String())
	}
	words = append(words, cmp.Or(n.Surname().String(), "_"))
	if n.Suffix() != NoSuffix {
		words = append(words, n.Suffix().String())
	}
	return strings.Join(words, " ")
}

const suffixMask = 1<<wordSpareBits - 1

// Suffix tells a man from the father or grandfather whose name he bears.
type Suffix uint8

// The suffixes.
const (
	NoSuffix Suffix = iota
	Senior
	Junior   // JR, JUNIOR, FILHO, II
	Grandson // NETO, III
	Nephew   // SOBRINHO
	Fourth   // BISNETO, IV
	// FirstBorn and the suffixes after it tell twins apart, by their order of birth.
	FirstBorn Suffix = 8
)

// String returns the suffix's usual spelling.
func (s Suffix) String() string {
	if s >= FirstBorn {
		return fmt.Sprint("TWIN", int(s-FirstBorn)+1)
	}
	spellings := [suffixMask + 1]string{Senior: "SR", Junior: "JR", Grandson: "III", Nephew: "SOBRINHO", Fourth: "IV"}
	return spellings[s&suffixMask]
}

// Date is a birth date. An unknown part is zero. A mistyped month or day, up to
// 99, is kept, because its other digit is still evidence.
type Date uint64

// FromAge marks a Date that holds the year of an event less the age at it.
const FromAge Date = 1 << 32

// NewDate packs a date.
func NewDate(year, month, day int) Date { return Date(year<<16 | month<<8 | day) }

// Year returns the year, or zero.
func (d Date) Year() int { return int(d >> 16 & 0xffff) }

// Month returns the month, or zero.
func (d Date) Month() int { return int(d >> 8 & 0xff) }

// Day returns the day of the month, or zero.
func (d Date) Day() int { return int(d & 0xff) }

// Whole reports whether year, month and day are all known.
func (d Date) Whole() bool { return d.Year() != 0 && d.Month() != 0 && d.Day() != 0 }

// String writes the date as 1984-03-12, with "?" for unknown digits, or as
// "about 1984" if it comes from an age.
func (d Date) String() string {
	if d&FromAge != 0 {
		return fmt.Sprintf("about %d", d.Year())
	}
	part := func(value, width int) string {
		if value == 0 {
			return strings.Repeat("?", width)
		}
		return fmt.Sprintf("%0*d", width, value)
	}
	return part(d.Year(), 4) + "-" + part(d.Month(), 2) + "-" + part(d.Day(), 2)
}
