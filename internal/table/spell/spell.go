// Package spell writes typed values as a clean CSV would have them, so that the same people give
// the same links in every format.
package spell

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"time"
)

// The units of dates.
const (
	UnixDaySeconds  = 24 * 60 * 60
	JulianDayOf1970 = 2440588
)

// CountDigits returns how many digits text starts with.
func CountDigits(text []byte) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// IsDigits reports whether text is digits alone.
func IsDigits(text []byte) bool { return len(text) > 0 && CountDigits(text) == len(text) }

// AppendFloat uses no exponent or ".0", since pandas makes floats of any codes that have a gap.
func AppendFloat(text []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x):
		return text
	case math.Abs(x) < 1<<63 && x == math.Trunc(x):
		return strconv.AppendInt(text, int64(x), 10)
	}
	return strconv.AppendFloat(text, x, 'f', -1, bits)
}

// MovePoint divides the integer at text[start:] by a power of ten. Zeros after the
// point go, since databases export ids as DECIMAL(38,10).
func MovePoint(text []byte, start, places int) []byte {
	if text[start] == '-' {
		start++
	}
	for len(text)-start <= places {
		text = slices.Insert(text, start, '0')
	}
	return TrimFraction(slices.Insert(text, len(text)-places, '.'))
}

// TrimFraction takes text that ends with a point and any digits.
func TrimFraction(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}

// AppendInstant appends what a clock in the zone showed, or at midnight just the date. A nil zone means
// that the time is local already. A time in UTC says so, since it may be the midnight of another place.
func AppendInstant(text []byte, seconds, nanoseconds int64, zone *time.Location) []byte {
	if zone != nil && zone != time.UTC {
		_, offset := time.Unix(seconds, 0).In(zone).Zone()
		seconds += int64(offset)
	}
	days, seconds := DivideDown(seconds, UnixDaySeconds)
	if text = AppendUnixDay(text, days); seconds == 0 && nanoseconds == 0 {
		return text
	}
	if text = AppendClock(append(text, ' '), seconds, nanoseconds); zone == time.UTC {
		return append(text, 'Z')
	}
	return text
}

// AppendUnixDay appends the date so many days after 1970-01-01.
func AppendUnixDay(text []byte, days int64) []byte {
	t := time.Unix(days*UnixDaySeconds, 0).UTC()
	year, month, day := t.Date()
	if year < 0 || year > 9999 {
		return t.AppendFormat(text, time.DateOnly)
	}
	y, m, d := uint(year), uint(month), uint(day)
	text = append(text, digitOf(y/1000), digitOf(y/100), digitOf(y/10), digitOf(y))
	return append(text, '-', digitOf(m/10), digitOf(m), '-', digitOf(d/10), digitOf(d))
}

// AppendClock takes a time of day, or a duration of any length.
func AppendClock(text []byte, seconds, nanoseconds int64) []byte {
	h, m, s := uint(seconds/3600), uint(seconds/60%60), uint(seconds%60)
	if h >= 100 {
		text = strconv.AppendUint(text, uint64(h/100), 10)
	}
	text = append(text, digitOf(h/10), digitOf(h), ':', digitOf(m/10), digitOf(m), ':', digitOf(s/10), digitOf(s))
	if nanoseconds == 0 {
		return text
	}
	point := len(text)
	text = strconv.AppendInt(text, 1e9+nanoseconds, 10)
	text[point] = '.'
	return TrimFraction(text)
}

func digitOf(n uint) byte { return byte('0' + n%10) }

// DivideDown leaves a remainder that is never negative.
func DivideDown(n, by int64) (quotient, remainder int64) {
	if n%by < 0 {
		return n/by - 1, n%by + by
	}
	return n / by, n % by
}

// LittleEndianInt reads a signed integer of four bytes or eight.
func LittleEndianInt(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(value)))
	}
	return int64(binary.LittleEndian.Uint64(value))
}

// AppendSigned appends the digits of such an integer.
func AppendSigned(text, value []byte) []byte {
	return strconv.AppendInt(text, LittleEndianInt(value), 10)
}
