package clk

import (
	"bytes"
	"crypto/hkdf"
	"encoding/binary"
	"fmt"
	"math/big"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Encoder makes the CLKs of one schema and secret. It serves one goroutine.
type Encoder struct {
	schema  *Schema
	hashers []hasher // by a feature's place
	// filter has a byte for each bit, so that setting one is a plain store.
	filter [maxWidth + 8]byte
	cache  cache

	upper, lower                      cases.Caser
	formatted, padded, token, encoded []byte
	point, other                      big.Int
}

// NewEncoder derives the keys of the features from a secret.
func (s *Schema) NewEncoder(secret []byte) (*Encoder, error) {
	keys, err := hkdf.Key(s.kdf.hash, secret, s.kdf.salt, string(s.kdf.info), s.kdf.length)
	if err != nil {
		return nil, err
	}
	size := s.kdf.keySize
	e := &Encoder{
		schema: s, hashers: make([]hasher, len(keys)/size/2), upper: cases.Upper(language.Und),
		lower: cases.Lower(language.Und),
	}
	for _, f := range s.Features {
		pair := keys[2*f.place*size:][:2*size]
		e.hashers[f.place] = f.newHasher(pair[:size], pair[size:], s.width)
	}
	return e, nil
}

// Append appends the CLK of a row, given a cell of UTF-8 for each of [Schema.Features].
// No cells give a CLK of zeros. An error names the column, and never its value.
func (e *Encoder) Append(dst []byte, cells [][]byte) ([]byte, error) {
	clear(e.filter[:e.schema.width])
	for i, cell := range cells {
		f := &e.schema.Features[i]
		if err := e.addCell(f, cell); err != nil {
			if len(cell) == 0 {
				return dst, fmt.Errorf(`column %q: the cell is empty, so it %w; `+
					`fill it, or agree on a missingValue with the sentinel "" in the schema`, f.Identifier, err)
			}
			if len(bytes.TrimSpace(cell)) < len(cell) {
				err = fmt.Errorf("%w, and has space around it", err)
			}
			return dst, fmt.Errorf("column %q: the cell %w; correct it, or agree on a change to the schema",
				f.Identifier, err)
		}
	}
	return e.appendFolded(dst), nil
}

func (e *Encoder) addCell(f *Feature, cell []byte) error {
	if f.hasSentinel && bytes.Equal(cell, f.sentinel) {
		return e.addText(f, f.replacement)
	}
	text, err := e.text(&f.format, cell)
	if err != nil {
		return err
	}
	return e.addText(f, text)
}

// addToken sets the first k positions of a token.
func (e *Encoder) addToken(f *Feature, token []byte, k int) {
	c := &e.cache
	s := c.find(uint16(f.place), token)
	missed := int(s.positionCount) < k
	if missed {
		start := len(c.positions)
		e.encoded = appendEncoded(e.encoded[:0], token, f.encoding)
		c.positions = e.hashers[f.place].appendPositions(c.positions, e.encoded, k)
		s.positions, s.positionCount = uint32(start), uint16(len(c.positions)-start)
	}
	filter := &e.filter
	for _, position := range c.positions[s.positions:][:k] {
		filter[position] = 1
	}
	if missed && c.full() {
		c.reset()
	}
}

// appendFolded folds the filter and packs it, the first bit highest.
func (e *Encoder) appendFolded(dst []byte) []byte {
	length := e.schema.Bits
	for start := length; start < e.schema.width; start += length {
		for i, bit := range e.filter[start:][:length] {
			e.filter[i] ^= bit
		}
	}
	clear(e.filter[length:][:8])
	for at := 0; at < length; at += 8 {
		// The multiplication gathers the low bits of eight bytes.
		dst = append(dst, byte(binary.LittleEndian.Uint64(e.filter[at:])*0x8040201008040201>>56))
	}
	return dst
}
