package clk

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
)

// format checks a cell and gives the text to cut into tokens. Its errors never hold the cell.
type format struct {
	kind string
	// For a string.
	encoding, letterCase string
	pattern              *regexp.Regexp
	minLength, maxLength int
	// For an integer, or nil.
	minimum, maximum []byte
	date             dateFormat
	values           map[string]bool // of an enum
}

func readFormat(o object) format {
	f := format{kind: o.require("type").choice("type", "string", "integer", "date", "enum")}
	var err error
	switch f.kind {
	case "string":
		if o.has("pattern") {
			f.pattern, err = compilePattern(o.allow("type", "description", "encoding", "pattern").text("pattern"))
			if err != nil {
				o.fail("pattern", "cannot be compiled here (%v); simplify or remove it, which changes no bits", err)
			}
		} else {
			o.allow("type", "description", "encoding", "case", "minLength", "maxLength")
		}
		f.encoding = o.choice("encoding", "utf-8", "ascii", "utf-16", "utf-32")
		f.letterCase = o.choice("case", "mixed", "upper", "lower")
		f.minLength = o.integer("minLength", 0, 0, math.MaxInt32)
		f.maxLength = o.integer("maxLength", math.MaxInt32, 0, math.MaxInt32)
	case "integer":
		o.allow("type", "description", "minimum", "maximum")
		f.minimum, f.maximum = o.decimal("minimum"), o.decimal("maximum")
	case "date":
		f.date, err = parseDateFormat(o.allow("type", "description", "format").require("format").text("format"))
		if err != nil {
			o.fail("format", "%v", err)
		}
	case "enum":
		f.values = map[string]bool{}
		for _, value := range o.allow("type", "description", "values").require("values").list("values") {
			// A value that is not a string equals no cell.
			if text, ok := value.(string); ok {
				f.values[text] = true
			}
		}
	}
	return f
}

// text returns the text of a cell, which holds until the next call.
func (e *Encoder) text(f *format, cell []byte) ([]byte, error) {
	var ok bool
	switch f.kind {
	case "integer":
		switch e.formatted, ok = appendInteger(e.formatted[:0], cell); {
		case !ok:
			return nil, errors.New("is not a whole number")
		case f.minimum != nil && compareIntegers(e.formatted, f.minimum) < 0:
			return nil, fmt.Errorf("is below the minimum of %s", f.minimum)
		case f.maximum != nil && compareIntegers(e.formatted, f.maximum) > 0:
			return nil, fmt.Errorf("is above the maximum of %s", f.maximum)
		}
		return e.formatted, nil
	case "date":
		if e.formatted, ok = f.date.appendDate(e.formatted[:0], cell); !ok {
			return nil, fmt.Errorf("is not a date in the format %q", f.date.source)
		}
		return e.formatted, nil
	case "enum":
		if !f.values[string(cell)] {
			return nil, errors.New("is not one of the schema's values")
		}
		return cell, nil
	}
	return cell, e.checkString(f, cell)
}

func (e *Encoder) checkString(f *format, cell []byte) error {
	switch {
	case f.encoding == "ascii" && !isASCII(cell):
		return errors.New("is not ASCII")
	case f.pattern != nil && !f.pattern.Match(cell):
		return errors.New("does not match the schema's pattern")
	case f.minLength > 0 && utf8.RuneCount(cell) < f.minLength:
		return fmt.Errorf("is shorter than the minLength of %d", f.minLength)
	case len(cell) > f.maxLength && utf8.RuneCount(cell) > f.maxLength:
		return fmt.Errorf("is longer than the maxLength of %d", f.maxLength)
	case f.letterCase == "upper" && changes(e.upper, cell), f.letterCase == "lower" && changes(e.lower, cell):
		return fmt.Errorf("is not in %s case", f.letterCase)
	}
	return nil
}

func changes(c cases.Caser, text []byte) bool {
	c.Reset()
	unchanged, _ := c.Span(text, true) // the error only says that the span ended
	return unchanged < len(text)
}

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
}
