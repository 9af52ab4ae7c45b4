package dbf

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/bits"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/table/charset"
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/spell"
)

// fieldKind is how a field's bytes become a cell.
type fieldKind byte

const (
	unknownKind fieldKind = iota
	textKind
	numberKind
	dateKind
	logicalKind
	memoKind // a place in another file
	bytesKind
	integerKind
	doubleKind
	currencyKind
	timeKind
)

func kindOf(letter byte, width int, visual bool) fieldKind {
	switch {
	case letter == 'C', letter == 'V' && visual:
		return textKind
	case letter == 'N', letter == 'F':
		return numberKind
	case letter == 'D' && width >= 8:
		return dateKind
	case letter == 'L':
		return logicalKind
	case letter == 'Q' && visual:
		return bytesKind
	case letter == 'I' && width == 4:
		return integerKind
	case letter == 'B' && width == 8:
		return doubleKind
	case letter == 'Y' && width == 8:
		return currencyKind
	case letter == 'T' && width == 8:
		return timeKind
	case format.IsAmong(letter, "MGPWB"):
		return memoKind
	}
	return unknownKind
}

// in returns the field's bytes in a record, or none for a null.
func (f *field) in(record []byte) []byte {
	value := record[f.start:f.end]
	if f.null.isSet(record) {
		return nil
	}
	if last := len(value) - 1; f.short.isSet(record) && last >= 0 {
		return value[:min(int(value[last]), last)]
	}
	return value
}

// appendCell appends a field of a record, and reports whether it fits the encoding.
func (d *file) appendCell(dst []byte, f *field, record []byte) (_ []byte, fits bool) {
	value := f.in(record)
	if len(value) == 0 {
		return dst, true
	}
	switch f.kind {
	case textKind:
		text, full := trimText(value)
		return d.charset.appendText(dst, text, full)
	case numberKind:
		return d.appendNumber(dst, trimBothPaddings(value))
	case dateKind:
		return d.appendDate(dst, value)
	case logicalKind:
		if value = trimBothPaddings(value); len(value) > 0 && format.IsAmong(value[0], "TtYy1FfNn0") {
			dst = strconv.AppendBool(dst, format.IsAmong(value[0], "TtYy1"))
		}
	case bytesKind:
		dst = hex.AppendEncode(dst, value)
	case integerKind:
		dst = spell.AppendSigned(dst, value)
	case doubleKind:
		if string(value) != blankWord {
			dst = appendFinite(dst, math.Float64frombits(binary.LittleEndian.Uint64(value)))
		}
	case currencyKind:
		if string(value) != blankWord {
			dst = spell.MovePoint(spell.AppendSigned(dst, value), len(dst), currencyDecimals)
		}
	case timeKind:
		dst = appendTime(dst, value)
	}
	return dst, true
}

const currencyDecimals = 4

// blankWord is what some writers leave in a binary field with no value.
const blankWord = "        "

// trimPadding drops the spaces and zeros at the end, which are most of a file's bytes.
func trimPadding(value []byte) []byte {
	n := len(value)
	for ; n >= 8; n -= 8 {
		if word := binary.LittleEndian.Uint64(value[n-8:n]) &^ (' ' * charset.Ones); word != 0 {
			return value[:n-bits.LeadingZeros64(word)/8]
		}
	}
	for n > 0 && value[n-1]&^' ' == 0 {
		n--
	}
	return value[:n]
}

func trimBothPaddings(value []byte) []byte {
	for value = trimPadding(value); len(value) > 0 && value[0]&^' ' == 0; {
		value = value[1:]
	}
	return value
}

// trimText also reports whether the text fills its field. It ends at a zero,
// past which a writer in C may leave an earlier value.
func trimText(value []byte) (text []byte, full bool) {
	text = trimPadding(value)
	if zero := bytes.IndexByte(text, 0); zero >= 0 {
		text = trimPadding(text[:zero])
	}
	return text, len(text) == len(value)
}

// appendNumber works on the digits, since an id may have more than a float holds.
func (d *file) appendNumber(dst, value []byte) (_ []byte, fits bool) {
	if spell.CountDigits(value) == len(value) {
		return append(dst, value...), true
	}
	// Asterisks stand for a number that was too wide.
	if bytes.IndexByte(value, '*') >= 0 {
		return dst, true
	}
	unsigned := value
	if format.IsAmong(value[0], "+-") {
		unsigned = value[1:]
	}
	whole := unsigned[:spell.CountDigits(unsigned)]
	fraction := unsigned[len(whole):]
	if len(fraction) > 0 && format.IsAmong(fraction[0], ".,") {
		fraction = fraction[1:]
	}
	if spell.CountDigits(fraction) < len(fraction) {
		if x, err := strconv.ParseFloat(string(value), 64); err == nil {
			return appendFinite(dst, x), true
		}
		return d.charset.appendText(dst, value, false)
	}
	if len(whole)+len(fraction) == 0 {
		return dst, true
	}
	if fraction = bytes.TrimRight(fraction, "0"); value[0] == '-' && len(bytes.TrimLeft(whole, "0"))+len(fraction) > 0 {
		dst = append(dst, '-')
	}
	if dst = append(dst, whole...); len(whole) == 0 {
		dst = append(dst, '0')
	}
	if len(fraction) > 0 {
		dst = append(append(dst, '.'), fraction...)
	}
	return dst, true
}

func appendFinite(dst []byte, x float64) []byte {
	if math.IsInf(x, 0) {
		return dst
	}
	return spell.AppendFloat(dst, x, 64)
}

// appendDate turns 19840312 into 1984-03-12, whether or not there is such a day. A blank digit is a zero.
func (d *file) appendDate(dst, value []byte) (_ []byte, fits bool) {
	if spell.CountDigits(value[:8]) < 8 || len(value) > 8 {
		if bytes.IndexByte(value, '*') >= 0 || len(bytes.Trim(value, " \x000/-.")) == 0 {
			return dst, true
		}
		if len(trimPadding(value)) > 8 || len(bytes.Trim(value, " \x000123456789")) > 0 {
			return d.charset.appendText(dst, trimBothPaddings(value), false)
		}
	}
	// Setting the bits of '0' leaves a digit as it is, and makes a zero of padding.
	w := binary.LittleEndian.Uint64(value) | '0'*charset.Ones
	if w == '0'*charset.Ones {
		return dst, true
	}
	dst = append(dst, byte(w), byte(w>>8), byte(w>>16), byte(w>>24))
	return append(dst, '-', byte(w>>32), byte(w>>40), '-', byte(w>>48), byte(w>>56)), true
}

// appendTime takes a Julian day and the milliseconds since midnight, which FoxPro may leave one short of the second.
func appendTime(dst, value []byte) []byte {
	day, milliseconds := int64(binary.LittleEndian.Uint32(value)), int64(binary.LittleEndian.Uint32(value[4:]))
	if day == 0 || string(value) == blankWord {
		return dst
	}
	return spell.AppendInstant(dst, (day-spell.JulianDayOf1970)*spell.UnixDaySeconds+(milliseconds+500)/1000, 0, nil)
}
