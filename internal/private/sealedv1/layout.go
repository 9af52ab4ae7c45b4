// Package sealedv1 reads and compares sealed files of version 1, in which a record's slots
// lie together under its token. Nothing writes them any more.
package sealedv1

import (
	"encoding/binary"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
)

// Sizes in a record.
const (
	TokenBytes = len(Token{})
	TagBytes   = 10
	checkBits  = 4
	maxAnchors = 16
	maxParts   = 3 * sealed.MaxFields
)

var le = binary.LittleEndian

// Token names a record. It is random.
type Token = sealed.Token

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
	field  int
	aspect compare.Aspect
	coding coding
	// Width is the number of bits, a power of two, and Offset the first one's place in the payload.
	// The part's check bits follow them.
	Width, Offset int
}

// Layout is all that follows from a list of fields.
type Layout struct {
	Fields []sealed.Field
	Parts  []Part
	// Slots is the number of slots in a record.
	Slots, SlotBytes, RecordBytes int
}

// newLayout takes the fields of a header, and the number of its anchors.
func newLayout(fields []sealed.Field, slots int) (*Layout, error) {
	if err := sealed.CheckFields(fields); err != nil {
		return nil, err
	}
	l, bits := &Layout{Fields: fields}, 0
	for f, field := range fields {
		add := func(aspect compare.Aspect, coding coding, width int) {
			l.Parts = append(l.Parts, Part{f, aspect, coding, width, bits})
			bits += width + checkBits
		}
		switch comparator := field.Kind.Spec().Comparator; {
		case field.Kind == kind.Name:
			add(compare.GivenName, givenGrams, 64)
			add(compare.Surname, restGrams, 64)
		case comparator == kind.Names:
			add(compare.GivenName, givenGrams, 32)
			add(compare.Surname, restGrams, 64)
		case comparator == kind.Dates:
			add(compare.Year, yearCode, 16)
			add(compare.Month, monthCode, 4)
			add(compare.Day, dayCode, 8)
		case field.Kind == kind.Sex:
			add(compare.Value, sexCode, 4)
		case comparator == kind.Areas, comparator == kind.Equality, comparator == kind.Amounts:
			add(compare.Value, wholeHash, 16)
		case comparator == kind.Codes:
			add(compare.Value, placedGrams, 64)
		default:
			add(compare.Value, textGrams, 64)
		}
	}
	l.Slots, l.SlotBytes = slots, TagBytes+(bits+7)/8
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
