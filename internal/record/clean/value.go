package clean

import (
	"bytes"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

// value returns the text of a field, which is valid until the next call.
func (c *Cleaner) value(f *field, cells [][]byte) []byte {
	switch f.Cleaning {
	case kind.AsAmount:
		return c.amount(f, cells)
	case kind.AsDay:
		return c.day(f, cells)
	}
	value, address := c.buffer[:0], c.folded[:0]
	for i := range f.whole {
		cell, start := text.WholeNumber(c.digits[:], cells[f.whole[i].index]), len(value)
		value = text.AppendKey(value, cell)
		if recode := f.whole[i].recode; recode != nil && len(value) > start {
			value = append(value[:start], recode[string(text.TrimZeros(value[start:]))]...)
		}
		key := value[start:]
		value = value[:start]
		if f.Personal {
			key = unmask(key)
		}
		switch {
		case f.Cleaning == kind.AsSex:
			if sex := names.SexOfCode(string(text.TrimZeros(key)), f.whole[i].female); sex != 0 && start == 0 {
				value = append(value, sex)
			}
		case f.Cleaning == kind.AsMunicipality:
			if start == 0 {
				value = append(value, municipality(key)...)
			}
		case text.IsPlaceholder(key):
		case f.Cleaning == kind.AsAddress:
			address = append(text.Fold(address, trimNumber(cells[f.whole[i].index])), ' ')
		case f.Personal && isRounded(key):
		case f.Cleaning == kind.AsText || identifies(key):
			value = append(value, text.TrimZeros(key)...)
		}
	}
	if len(address) > 0 {
		value = appendAddress(value, address)
	}
	c.buffer, c.folded = value, address
	return value
}

// municipality drops the check digit of an IBGE code. A code that ends in 0000
// or 9999 gives no more than the state.
func municipality(key []byte) []byte {
	const width = 6
	if len(key) < width || !text.AllDigits(key[:width]) {
		return nil
	}
	if town := string(key[2:width]); town == "0000" || town == "9999" {
		return nil
	}
	return key[:width]
}

// identifies reports whether a number, postcode or contact is more than what a
// clerk types to get past the field.
func identifies(key []byte) bool {
	if !text.AllDigits(key) {
		return !isShortPlaceholder(key)
	}
	digits := text.TrimZeros(key)
	repeated := len(digits) >= 3 && bytes.Count(digits, digits[:1]) == len(digits)
	counting := len(digits) >= 9 && strings.HasPrefix("123456789012345", string(digits))
	return digits[0] != '0' && !repeated && !counting
}

// unmask returns the digits that XXX-XX-6863 or XXX.456.789-XX shows, and any other key as it is.
// Real numbers may start with an X or two.
func unmask(key []byte) []byte {
	if shown := bytes.Trim(key, "X"); len(key)-len(shown) >= 3 && text.AllDigits(shown) {
		return shown
	}
	return key
}

// isRounded recognises 700001000000000. A spreadsheet saves a number of twelve
// digits or more with only its first six, and fills it out when it next opens it.
func isRounded(key []byte) bool {
	return len(key) >= 12 && key[0] != '0' && len(bytes.TrimRight(key, "0")) <= 6 && text.AllDigits(key)
}

// isShortPlaceholder covers abbreviations that would be real values in a
// category, such as the states ND and NC.
func isShortPlaceholder(key []byte) bool {
	return string(key) == "ND" || string(key) == "NC" || string(key) == "NK"
}
