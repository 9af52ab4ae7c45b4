package clk

import (
	"encoding/json"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

const (
	standardBits = 1024
	// standardPositions is standardBits × ln 2, which sets half of the bits.
	standardPositions = 710
	dateDigits        = 8
)

type jsonObject = map[string]any

var (
	bigrams = jsonObject{"type": "ngram", "n": 2}
	places  = jsonObject{"type": "ngram", "n": 1, "positional": true}
	whole   = jsonObject{"type": "exact"}
)

// comparisons must be the same for both owners, so after a change new files would not link with old ones.
var comparisons = [...]jsonObject{
	kind.Equality: whole, kind.Areas: whole, kind.Amounts: whole,
	kind.Dates: places, kind.Codes: places,
	kind.Names: bigrams, kind.Texts: bigrams, kind.Addresses: bigrams,
}

// SchemaFor returns a version 3 schema for the texts that a [Speller] makes of the fields.
func SchemaFor(fields []schema.Field) []byte {
	total := 0
	for _, field := range fields {
		total += field.Kind.Spec().Encoding.CLKWeight
	}
	var features []jsonObject
	for _, field := range fields {
		spec := field.Kind.Spec()
		bits := standardPositions * spec.Encoding.CLKWeight / total
		strategy := jsonObject{"bitsPerFeature": bits}
		if field.Kind == kind.BirthDate {
			// A year alone must not weigh as much as a whole date.
			strategy = jsonObject{"bitsPerToken": bits / dateDigits}
		}
		features = append(features, jsonObject{
			"identifier": field.Name,
			"format":     jsonObject{"type": "string"},
			"hashing":    jsonObject{"comparison": comparisons[spec.Comparator], "strategy": strategy},
		})
	}
	config := jsonObject{"l": standardBits, "kdf": jsonObject{"type": "HKDF"}}
	document := jsonObject{"version": 3, "clkConfig": config, "features": features}
	text, _ := json.MarshalIndent(document, "", "  ") // plain values cannot fail
	return append(text, '\n')
}

// Speller turns cleaned records into cells. It serves one goroutine.
type Speller struct {
	Fields []schema.Field
	text   []byte
	cells  [][]byte
}

// Cells returns a text for each field, empty if it is missing. They hold until the next call.
func (s *Speller) Cells(record clean.Record) [][]byte {
	s.text, s.cells = s.text[:0], s.cells[:0]
	for f, field := range s.Fields {
		start := len(s.text)
		switch value := record.Field(f); {
		case len(value) == 0:
		case field.Kind.IsName():
			s.text = appendName(s.text, value)
		case field.Kind == kind.BirthDate:
			s.text = appendBirth(s.text, clean.Date(value[0]))
		default:
			s.text = append(s.text, clean.Text(value)...)
		}
		s.cells = append(s.cells, s.text[start:])
	}
	return s.cells
}

func appendName(dst []byte, name clean.Name) []byte {
	start := len(dst)
	dst = appendWord(dst, name.Given())
	for _, middle := range name.Middle() {
		dst = appendWord(dst, clean.Word(middle))
	}
	dst = appendWord(dst, name.Surname())
	if name.Suffix() != clean.NoSuffix {
		return append(dst, name.Suffix().String()...)
	}
	return dst[:max(start, len(dst)-1)]
}

func appendWord(dst []byte, word clean.Word) []byte {
	if word == 0 {
		return dst
	}
	return append(word.AppendTo(dst), ' ')
}

// appendBirth stops at the first unknown part, since two unknown parts must not agree.
func appendBirth(dst []byte, d clean.Date) []byte {
	if d.Year() == 0 {
		return dst
	}
	dst = strconv.AppendInt(dst, int64(d.Year()), 10)
	for _, part := range [...]int{d.Month(), d.Day()} {
		if part == 0 {
			break
		}
		dst = append(dst, byte('0'+part/10), byte('0'+part%10))
	}
	return dst
}
