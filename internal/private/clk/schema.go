// Package clk makes classic CLKs, bit for bit as clkhash 0.18.3 does.
//
// A CLK is a Bloom filter of one row. For each feature of a [Schema], the cell
// becomes a text (format.go), the text is cut into tokens (token.go), and keyed
// hashes of each token give the bits to set (hash.go).
package clk

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"math"
	"os"
)

// The limits of a schema.
const (
	maxSchemaBytes = 1 << 20
	maxFolds       = 16
	maxWidth       = 1 << maxFolds
	maxBits        = 8192 // for a token or a feature
	maxGram        = 64
	maxResolution  = 4096
	maxPrecision   = 30
	maxKeySize     = 1024
)

// Schema says how a row becomes a CLK.
type Schema struct {
	// Bits is the length of a CLK.
	Bits int
	// Features leaves out those that are ignored.
	Features []Feature
	// Warnings tell of settings that do not do what they seem to.
	Warnings []string

	width int // before folding
	kdf   kdf
}

type kdf struct {
	hash       func() hash.Hash
	salt, info []byte
	keySize    int
	length     int // of all the keys
}

// Feature says how the cells of one column set bits.
type Feature struct {
	// Identifier is the header of the column.
	Identifier string

	place int // among all features, which decides the keys
	format
	hasSentinel           bool
	sentinel, replacement []byte
	comparison
	bits       int
	perFeature bool // the tokens share the bits
	hashing
}

// LoadSchema reads a clkhash schema from a file.
func LoadSchema(path string) (*Schema, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the schema: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSchemaBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the schema: %w", err)
	}
	s, err := ParseSchema(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// ParseSchema reads a clkhash schema of version 1, 2 or 3.
func ParseSchema(data []byte) (*Schema, error) {
	values, err := decodeObject(data)
	if err != nil {
		return nil, err
	}
	top := object{values: values, fault: &err}.require("version", "clkConfig", "features")
	version, config := top.integer("version", 3, 1, 3), top.child("clkConfig").require("l", "kdf")
	s := &Schema{Bits: config.integer("l", 1, 1, maxWidth)}
	folds := config.integer("xor_folds", 0, 0, maxFolds)
	if s.Bits > maxWidth>>folds {
		config.fail("xor_folds", "needs more than the limit of %d bits before folding; fold less, or lower l", maxWidth)
	}
	s.width = s.Bits << folds
	if idle := config.integer("xorFolds", 0, 0, math.MaxInt32); idle != 0 && idle != folds {
		s.Warnings = append(s.Warnings, "xorFolds in the schema has no effect, as in clkhash; "+
			"to fold, both owners must spell it xor_folds")
	}
	features := top.list("features")
	s.kdf = readKDF(config.child("kdf"), len(features))
	for place, entry := range features {
		if err != nil {
			break
		}
		name := fmt.Sprintf("features[%d]", place)
		o := object{values: map[string]any{name: entry}, fault: &err}.child(name)
		if f, used := s.readFeature(o, config, version); used {
			f.place = place
			s.Features = append(s.Features, f)
		}
	}
	if len(s.Features) == 0 {
		top.fail("features", "has none that sets bits; add one that is not ignored")
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func decodeObject(data []byte) (values map[string]any, err error) {
	if len(data) > maxSchemaBytes {
		return nil, fmt.Errorf("longer than the limit of %d MiB; check that this is a clkhash schema",
			maxSchemaBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("line %d: the JSON is malformed or cut short; check that this is a whole clkhash schema",
			1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&values) != nil {
		return nil, errors.New("this is not a JSON object; check that it is a clkhash schema")
	}
	return values, nil
}

func readKDF(o object, features int) kdf {
	o.require("type").choice("type", "HKDF")
	k := kdf{
		hash: sha256.New, salt: o.base64("salt"), info: o.base64("info"),
		keySize: o.integer("keySize", 64, 1, maxKeySize),
	}
	if o.choice("hash", "SHA256", "SHA512") == "SHA512" {
		k.hash = sha512.New
	}
	if most := 255 * k.hash().Size() / (2 * k.keySize); features > most {
		o.fail("keySize", "leaves keys for %d features, and there are %d; lower it, or remove features", most, features)
	}
	k.length = 2 * features * k.keySize
	return k
}

func (s *Schema) readFeature(o, config object, version int) (f Feature, used bool) {
	f.Identifier = o.require("identifier").text("identifier")
	if o.flag("ignored") {
		return f, false
	}
	f.format = readFormat(o.require("format", "hashing").child("format"))
	h := o.child("hashing")
	hashOwner := h
	switch version {
	case 1:
		h.allow("ngram", "positional", "weight", "missingValue")
		weight := h.number("weight", 1)
		if weight == 0 {
			return f, false
		}
		bits := math.RoundToEven(weight * float64(config.require("k", "hash").integer("k", 1, 1, maxBits)))
		if bits < 1 || bits > maxBits {
			h.fail("weight", "gives a token %v bits; make weight times k lie from 1 to %d", bits, maxBits)
		}
		f.comparison, f.bits, hashOwner = readGrams(h, "ngram"), int(bits), config
	case 2:
		f.comparison = readGrams(h.allow("ngram", "positional", "strategy", "hash", "missingValue"), "ngram")
		f.readStrategy(h, "k", "numBits")
	case 3:
		h.allow("comparison", "strategy", "hash", "missingValue").require("comparison")
		f.comparison = readComparison(h.child("comparison"))
		f.readStrategy(h, "bitsPerToken", "bitsPerFeature")
	}
	f.hashing = s.readHashing(hashOwner)
	if h.has("missingValue") {
		f.readMissing(h.child("missingValue"))
	}
	return f, true
}

func (f *Feature) readStrategy(h object, perToken, perFeature string) {
	o, key := h.require("strategy").child("strategy").allow(perToken, perFeature), perToken
	if f.perFeature = o.has(perFeature); f.perFeature {
		key = perFeature
	}
	if len(o.values) != 1 {
		h.fail("strategy", "must have one key; give %s or %s", perToken, perFeature)
	}
	f.bits = o.integer(key, 1, 1, maxBits)
}

func (f *Feature) readMissing(o object) {
	key := "sentinel"
	f.hasSentinel, f.sentinel = true, []byte(o.require(key).text(key))
	if o.has("replaceWith") {
		key = "replaceWith"
	}
	if f.replacement = []byte(o.text(key)); f.encoding == "ascii" && !isASCII(f.replacement) {
		o.fail(key, "is not ASCII; change it, or the feature's encoding")
	}
}
