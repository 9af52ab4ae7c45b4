package clk

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"unicode/utf8"
)

// comparison says how a text is cut into tokens. The zero value keeps it whole.
type comparison struct {
	// For n-grams.
	n          int
	positional bool
	// For numbers.
	resolution int
	step       *big.Int
	scale      float64 // a power of ten
	exactScale *big.Int
}

func readComparison(o object) comparison {
	switch o.require("type").choice("type", "ngram", "exact", "numeric") {
	case "ngram":
		return readGrams(o, "n")
	case "exact":
		return comparison{}
	}
	precision := o.require("thresholdDistance", "resolution").integer("fractional_precision", 0, 0, maxPrecision)
	c := comparison{resolution: o.integer("resolution", 1, 1, maxResolution), scale: math.Pow10(precision)}
	step := math.RoundToEven(o.number("thresholdDistance", 1) * c.scale)
	if step < 1 || step > 1<<53 {
		o.fail("thresholdDistance", "rounds to %v at this fractional_precision; make that lie from 1 to 2^53", step)
	}
	c.step, c.exactScale = big.NewInt(int64(step)), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(precision)), nil)
	return c
}

func readGrams(o object, size string) comparison {
	return comparison{n: o.require(size).integer(size, 1, 1, maxGram), positional: o.flag("positional")}
}

// addText sets the bits of a feature's text.
func (e *Encoder) addText(f *Feature, text []byte) error {
	switch {
	case len(text) == 0:
	case f.n > 0:
		e.addGrams(f, text)
	case f.resolution > 0:
		return e.addNeighbours(f, text)
	default:
		e.addToken(f, text, f.bits)
	}
	return nil
}

// share says how many bits the tokens of one text get.
type share struct{ each, favoured int }

func (f *Feature) share(tokens int) share {
	if f.perFeature {
		return share{f.bits / tokens, f.bits % tokens}
	}
	return share{each: f.bits}
}

func (s share) of(token int) int {
	if token < s.favoured {
		return s.each + 1
	}
	return s.each
}

func (e *Encoder) addGrams(f *Feature, text []byte) {
	// The last space only ends the last window.
	padded := appendSpaces(append(appendSpaces(e.padded[:0], f.n-1), text...), f.n)
	e.padded = padded
	tokens := utf8.RuneCount(text) + f.n - 1
	share, start, end := f.share(tokens), 0, 0
	for range f.n - 1 {
		end = nextRune(padded, end)
	}
	for i := 0; i < tokens && share.of(i) > 0; i++ {
		end = nextRune(padded, end)
		token := padded[start:end]
		if f.positional {
			e.token = append(append(strconv.AppendInt(e.token[:0], int64(i+1), 10), ' '), token...)
			token = e.token
		}
		e.addToken(f, token, share.of(i))
		start = nextRune(padded, start)
	}
}

func appendSpaces(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, ' ')
	}
	return dst
}

func nextRune(text []byte, at int) int {
	_, size := utf8.DecodeRune(text[at:])
	return at + size
}

// addNeighbours takes as tokens the points of a grid that lie around a number, so that near numbers share some.
func (e *Encoder) addNeighbours(f *Feature, text []byte) error {
	point, other := &e.point, &e.other
	if !e.readScaled(f, text) {
		return errors.New("is not a finite number")
	}
	// The nearest multiple of the step to 2·resolution·value, ties going up, is the middle point.
	point.Mul(point, other.SetInt64(int64(4*f.resolution))).Add(point, f.step)
	point.Div(point, other.Lsh(f.step, 1))
	point.Sub(point, other.SetInt64(int64(f.resolution))).Mul(point, f.step)
	tokens := 2*f.resolution + 1
	share := f.share(tokens)
	for i := 0; i < tokens && share.of(i) > 0; i++ {
		if point.IsInt64() {
			e.token = strconv.AppendInt(e.token[:0], point.Int64(), 10)
		} else {
			e.token = point.Append(e.token[:0], 10)
		}
		e.addToken(f, e.token, share.of(i))
		point.Add(point, f.step)
	}
	return nil
}

// readScaled sets e.point to a number times the feature's scale.
func (e *Encoder) readScaled(f *Feature, text []byte) (ok bool) {
	if e.token, ok = appendInteger(e.token[:0], text); ok {
		e.point.SetString(string(e.token), 10)
		e.point.Mul(&e.point, f.exactScale)
		return true
	}
	if e.token, ok = appendNumber(e.token[:0], text); !ok {
		return false
	}
	value, err := strconv.ParseFloat(string(e.token), 64)
	if f.scale > 1 {
		value = math.RoundToEven(value * f.scale)
	}
	if err != nil || math.IsInf(value, 0) {
		return false
	}
	big.NewFloat(value).Int(&e.point) // truncates, as clkhash does at precision 0
	return true
}
