package xlsx

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/spell"
)

const millisecondsInDay = spell.UnixDaySeconds * 1000

// appendNumber writes the value of a cell in a style. What is no number stays as it is.
func (w *workbook) appendNumber(text, value []byte, style int) []byte {
	var format numberFormat
	if style >= 0 && style < len(w.styles) {
		format = w.styles[style]
	}
	// Digits are copied, since there may be more than a float holds.
	whole := spell.IsDigits(bytes.TrimPrefix(value, []byte("-")))
	if whole && format == nil {
		return append(text, value...)
	}
	n, err := strconv.ParseFloat(string(value), 64)
	if err != nil {
		return append(text, value...)
	}
	s := format.sectionFor(n)
	if s.shows >= asDate {
		if dated, ok := w.calendar.appendSerial(text, n, s.shows); ok {
			return dated
		}
	}
	start := len(text)
	if whole {
		text = append(text, value...)
	} else {
		text = spell.AppendFloat(text, n, 64)
	}
	if s.shows == asPadded && spell.IsDigits(text[start:]) {
		return appendMasked(text[:start], string(text[start:]), s.mask)
	}
	return text
}

// appendMasked fills the placeholders from the right. The first takes the digits that are left over.
func appendMasked(text []byte, digits, mask string) []byte {
	places := format.Count([]byte(mask), func(c byte) bool { return c >= digitOrZero[0] })
	for _, c := range []byte(mask) {
		if c < digitOrZero[0] {
			text = append(text, c)
		} else if places--; len(digits) > places {
			taken := len(digits) - places
			text, digits = append(text, digits[:taken]...), digits[taken:]
		} else if c == digitOrZero[0] {
			text = append(text, '0')
		}
	}
	return text
}

// calendar says how a workbook counts days.
type calendar struct {
	from1904 bool
	// Excel counts a 29 February 1900 and LibreOffice does not, so they differ by a day before it.
	noLeapDay bool
}

// appendSerial reports false for a number that no date of four-digit years has.
func (c calendar) appendSerial(text []byte, serial float64, shows shown) ([]byte, bool) {
	const farthest, leapDay, daysTo1904, daysTo1970 = 1e7, 60, 1462, 25569
	if !(math.Abs(serial) < farthest) || shows == asDuration && serial < 0 {
		return text, false
	}
	moment := int64(math.Round(serial * millisecondsInDay))
	day, excel := moment/millisecondsInDay, !c.from1904 && !c.noLeapDay
	switch {
	case moment == 0 && shows == asDate && !c.from1904:
		// A formula gives this for an empty cell. As a date it would make strangers agree.
		return text, true
	case shows == asDuration, moment >= 0 && day == 0 && (shows == asClock || !c.from1904):
		return spell.AppendClock(text, moment/1000, moment%1000*1e6), true
	case c.from1904:
		moment += daysTo1904 * millisecondsInDay
	case excel && day == leapDay:
		return append(text, "1900-02-29"...), true
	case excel && day > 0 && day < leapDay:
		moment += millisecondsInDay
	}
	t := time.UnixMilli(moment - daysTo1970*millisecondsInDay).UTC()
	if year := t.Year(); year < 1 || year > 9999 {
		return text, false
	}
	return appendMoment(text, t), true
}

// appendISODate writes a date that the file holds as text, at the time on its own clock.
func appendISODate(text, value []byte) []byte {
	for _, layout := range []string{"2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04"} {
		if t, err := time.Parse(layout, string(value)); err == nil {
			return appendMoment(text, t.Round(time.Millisecond))
		}
	}
	return append(text, value...)
}

func appendMoment(text []byte, t time.Time) []byte {
	_, offset := t.Zone()
	return spell.AppendInstant(text, t.Unix()+int64(offset), int64(t.Nanosecond()), nil)
}
