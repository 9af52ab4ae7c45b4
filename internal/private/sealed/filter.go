package sealed

import (
	"crypto/aes"
	"crypto/hmac"
	"crypto/sha256"
	"hash"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// filters holds the bits of each part of a person, before they are permuted and masked.
type filters struct {
	bits    [maxParts]uint64
	missing uint64 // a bit for each part
}

// gramTable gives each q-gram of a part a random word, which chooses its bits.
// It is indexed by a place, or zero, and by the low six bits of two characters.
type gramTable [gramPlaces][64][64]uint16

const gramPlaces = 4

// coder makes filters. It serves one goroutine.
type coder struct {
	*Layout
	grams  []*gramTable
	sounds *sounds
	mac    hash.Hash
	text   []byte
}

func newGramTables(l *Layout, k key.Key) (tables []*gramTable) {
	for p := range l.Parts {
		table, stream := new(gramTable), make([]byte, 2*gramPlaces*64*64)
		fillKeyStream(stream, newCipher(k, "grams "+strconv.Itoa(p)), make([]byte, aes.BlockSize))
		for i := range len(stream) / 2 {
			table[i/64/64][i/64%64][i%64] = le.Uint16(stream[2*i:])
		}
		tables = append(tables, table)
	}
	return tables
}

func newCoder(l *Layout, k key.Key, grams []*gramTable, sounds *sounds) *coder {
	return &coder{Layout: l, grams: grams, sounds: sounds, mac: hmac.New(sha256.New, k.Derive(purpose+"values"))}
}

func (c *coder) code(f *filters, record clean.Record) {
	f.missing = 0
	for p := range c.Parts {
		present := false
		if value := record.Field(c.Parts[p].field); len(value) > 0 {
			f.bits[p], present = c.codePart(p, value)
		}
		if !present {
			f.missing |= 1 << p
		}
	}
}

func (c *coder) codePart(p int, value []uint64) (bits uint64, present bool) {
	part, name, date := &c.Parts[p], clean.Name(value), clean.Date(value[0])
	word := func(w clean.Word, copies int) uint64 { return c.gramBits(p, c.sounds.of(w), copies, false) }
	switch part.coding {
	case givenGrams:
		return word(name.Given(), part.Width/32), name.Given() != 0 && !name.Given().IsInitial()
	case restGrams:
		for _, w := range name[1:] {
			bits |= word(clean.Word(w), 1)
		}
		if suffix := name.Suffix(); suffix > clean.Senior {
			bits |= c.gramBits(p, []byte{'0' + byte(suffix)}, 2, false)
		}
		return bits, name.Surname() != 0
	case yearCode:
		// A Johnson counter under a Gray code: near years differ in few bits.
		step, span := date.Year()%16, uint64(date.Year()/16%256)
		return (span^span>>1)<<8 | 0xff<<step>>8&0xff, date.Year() != 0
	case monthCode:
		return uint64(date.Month() % 16), date.Month() != 0
	case dayCode:
		return uint64(date.Day()), date.Day() != 0
	case sexCode:
		return uint64(clean.Text(value)[0] % 2), true
	case wholeHash:
		c.mac.Reset()
		c.mac.Write(append(append(c.text[:0], byte(p)), clean.Text(value)...))
		c.text = c.mac.Sum(c.text[:0])
		return uint64(le.Uint16(c.text)), true
	}
	text := clean.Text(value)
	copies := 1
	if len(text) <= 11 {
		copies = 2
	}
	return c.gramBits(p, text, copies, part.coding == placedGrams), true
}

// gramBits sets one or two bits for each pair of neighbouring characters of a text between two spaces.
func (c *coder) gramBits(p int, text []byte, copies int, placed bool) (bits uint64) {
	previous, width := byte(' '), uint16(c.Parts[p].Width)
	for i := 0; i <= len(text) && len(text) > 0; i++ {
		next, place := byte(' '), 0
		if i < len(text) {
			next = text[i]
		}
		if placed {
			place = min(i/3, gramPlaces-1)
		}
		random := c.grams[p][place][previous%64][next%64]
		for range copies {
			bits, random = bits|1<<(random&(width-1)%64), random>>8
		}
		previous = next
	}
	return bits
}
