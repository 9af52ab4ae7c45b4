// Package sealed encodes people so that a third party without the key can link
// them, and can compare only the records that share a tag. docs/sealed-format.md
// specifies every bit.
package sealed

import (
	"encoding/binary"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// Sizes in a record.
const (
	TokenBytes = 10
	TagBytes   = 10
	checkBits  = 4
	// MaxFields is the most fields that a sealed file takes.
	MaxFields  = 12
	maxAnchors = 16
	maxParts   = 3 * MaxFields
)

var le = binary.LittleEndian

// Field is one of the fields that the owners agreed on.
type Field struct {
	Name string    `json:"Name"`
	Kind kind.Kind `json:"Kind"`
}

// coding says how a part's value becomes bits.
type coding uint8

const (
	givenGrams coding = iota
	restGrams
	yearCode
	monthCode
	dayCode
	sexCode
	wholeHash
	placedGrams
	textGrams
)

// Part is one filter of a slot.
type Part struct {
	Label  string
	field  int
	aspect compare.Aspect
	coding coding
	// Width is the number of bits, a power of two, and Offset the first one's place in the payload.
	// The part's check bits follow them.
	Width, Offset int
}

// Layout is all that follows from a list of fields.
type Layout struct {
	Fields  []Field
	Parts   []Part
	anchors []anchor
	// Slots is the number of slots in a record.
	Slots, SlotBytes, RecordBytes int
}

// NewLayout takes fields in the order of a schema.
func NewLayout(fields []Field) (*Layout, error) {
	if len(fields) == 0 || len(fields) > MaxFields {
		return nil, fmt.Errorf("a sealed file takes 1 to %d fields, not %d; "+
			"list the ones to use as fields = [...] in Options.Config", MaxFields, len(fields))
	}
	l, bits := &Layout{Fields: fields}, 0
	for f, field := range fields {
		add := func(label string, aspect compare.Aspect, coding coding, width int) {
			l.Parts = append(l.Parts, Part{field.Name + label, f, aspect, coding, width, bits})
			bits += width + checkBits
		}
		if !field.Kind.Valid() {
			return nil, fmt.Errorf("the field %q is of no known kind", field.Name)
		}
		switch comparator := field.Kind.Spec().Comparator; {
		case field.Kind == kind.Name:
			add(": given name", compare.GivenName, givenGrams, 64)
			add(": other words", compare.Surname, restGrams, 64)
		case comparator == kind.Names:
			add(": given name", compare.GivenName, givenGrams, 32)
			add(": other words", compare.Surname, restGrams, 64)
		case comparator == kind.Dates:
			add(": year", compare.Year, yearCode, 16)
			add(": month", compare.Month, monthCode, 4)
			add(": day", compare.Day, dayCode, 8)
		case field.Kind == kind.Sex:
			add("", compare.Value, sexCode, 4)
		case comparator == kind.Areas, comparator == kind.Equality, comparator == kind.Amounts:
			add("", compare.Value, wholeHash, 16)
		case comparator == kind.Codes:
			add("", compare.Value, placedGrams, 64)
		default:
			add("", compare.Value, textGrams, 64)
		}
	}
	if l.anchors = chooseAnchors(fields); len(l.anchors) == 0 {
		return nil, fmt.Errorf("these fields say too little to tell people apart; add a name, " +
			"a birth date or a personal number")
	}
	l.Slots, l.SlotBytes = len(l.anchors), TagBytes+(bits+7)/8
	l.RecordBytes = TokenBytes + l.Slots*l.SlotBytes
	return l, nil
}

// Slot returns slot i of a record: its tag, then its payload.
func (l *Layout) Slot(record []byte, i int) []byte {
	return record[TokenBytes+i*l.SlotBytes:][:l.SlotBytes]
}

// Read returns a part's filter and check bits from a slot.
func (p *Part) Read(slot []byte) (filter, check uint64) {
	return readBits(slot[TagBytes:], p.Offset, p.Width), readBits(slot[TagBytes:], p.Offset+p.Width, checkBits)
}

// Bits lie from the lowest of the first byte on. Every offset and width is a multiple of four.
func readBits(payload []byte, offset, width int) (value uint64) {
	if at := payload[offset/8:]; len(at) > 8 {
		shift := offset % 8
		return (le.Uint64(at)>>shift | uint64(at[8])<<(64-shift)) & (1<<width - 1)
	}
	for done := 0; done < width; done += 4 {
		at := offset + done
		value |= uint64(payload[at/8]>>(at%8)&0xf) << done
	}
	return value
}

// payload has room for the largest one, and a spare word.
type payload [(maxParts*(64+checkBits)/64 + 2) * 8]byte

// set works on aligned words, which a processor can read back as soon as it has written them.
func (p *payload) set(offset int, value uint64) {
	words, shift := p[uint(offset)/64*8:][:16], uint(offset)%64
	le.PutUint64(words, le.Uint64(words)|value<<shift)
	le.PutUint64(words[8:], le.Uint64(words[8:])|value>>1>>(63-shift))
}
