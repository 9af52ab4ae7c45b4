package date

import (
	"bytes"
	"strconv"
	"time"

	"github.com/bloomlink/bloomlink/internal/text"
)

// Numbers says how a column writes dates as bare numbers or instants, where one
// cell alone would be ambiguous. Indexes store these bits.
type Numbers uint8

const (
	shortSerials     Numbers = 1 << iota // 9000 and -300 are a spreadsheet's counts of days
	yearlikeSerials                      // and so is 1984
	milliseconds                         // every number counts from 1970, even 0
	sixDigits                            // 20384 is 020384
	yearFirst                            // 20050312 is 2005-03-12, whatever the column's order
	easternMidnights                     // 1984-03-11T23:00:00Z is 1984-03-12
)

// NumbersOf works out the Numbers of a column of dates from its filled cells.
func NumbersOf(cells []string) (n Numbers) {
	var serials, short, late, years, early, instants, six, padded, forward, backward int
	for _, cell := range cells {
		switch c, ok := readCount([]byte(cell)); {
		case !ok:
		case c.width > 8 || c.width == 8 && c.value < 0:
			if c.value%1000 == 0 && fromMilliseconds(c.value).Plausible() && fromHL7(c) == (Parts{}) {
				instants++
			}
		case c.isYear():
			if years++; c.value < 1900 {
				early++
			}
		case c.isShortSerial():
			if short++; c.value > 3112 { // past any day and month
				late++
			}
		case c.width == serialWidth && fromSerial(c.value).Plausible() && !c.fitsSixDigits():
			serials++
		case c.width == serialWidth && c.fitsSixDigits():
			padded++
		case c.width == 6 && c.fitsSixDigits():
			six++
		case c.isYearFirst():
			forward++
		case c.width >= 7 && (split(c.value, 4, DMY).Plausible() || split(c.value, 4, MDY).Plausible()):
			backward++
		}
	}
	if 2*(serials+padded) > len(cells) { // in a column of serials, 1573 is not a year
		years, short = years-early, short+early
	}
	typos := len(cells) / 50
	if areEasternMidnights(cells) {
		n = easternMidnights
	}
	switch {
	case 2*instants > len(cells):
		return n | milliseconds
	case six > typos && 10*serials <= padded && padded > 0:
		n |= sixDigits
	case serials+padded > typos || 5*late > len(cells) && short >= years:
		// Short serials are births before 1927. Only 18 months of them look like years, so those are a minority.
		if n |= shortSerials; 0 < short && years <= short {
			n |= yearlikeSerials
		}
	}
	if forward > typos && (backward > typos || len(cells)-forward > len(cells)/10) {
		n |= yearFirst
	}
	return n
}

// Spell rewrites an ambiguous number so that [Parse] can read it alone. The result
// may be in the scratch space. It returns any other cell as it is.
func (n Numbers) Spell(scratch, cell []byte) []byte {
	if n == 0 {
		return cell
	}
	return n.spell(scratch[:0], cell)
}

func (n Numbers) spell(dst, cell []byte) []byte {
	var p Parts
	if n&easternMidnights != 0 {
		p = nearestDay(cell)
	}
	switch c, ok := readCount(cell); {
	case !ok || p != Parts{}:
	case n&milliseconds != 0 && (c.width > 8 || c.value%dayMilliseconds == 0 && c.width != 8):
		if c.value%1000 == 0 {
			p = fromMilliseconds(c.value)
		}
	case n&sixDigits != 0 && c.width == serialWidth && c.value >= 10000:
		return strconv.AppendInt(append(dst, '0'), int64(c.value), 10)
	case n&shortSerials != 0 && c.isShortSerial() && (!c.isYear() || n&yearlikeSerials != 0):
		p = fromSerial(c.value)
	case n&yearFirst != 0 && c.isYearFirst():
		p = split(c.value, 4, YMD)
	}
	if !p.Plausible() {
		return cell
	}
	return time.Date(p.Year, time.Month(p.Month), p.Day, 0, 0, 0, 0, time.UTC).AppendFormat(dst, time.DateOnly)
}

// readCount reads a cell that is one number, with its sign and without its fraction.
func readCount(cell []byte) (n number, ok bool) {
	digits, negative := bytes.CutPrefix(text.Trim(cell), []byte("-"))
	if n = wholeNumber(digits); n.width == 0 {
		var rest []byte
		n, rest = cutNumber(digits)
		// 3.1984 and 1984.03 are months.
		month := n.width <= 2 || n.isYear() && len(rest) == 3 && wholeNumber(rest[1:]).value <= 12
		if month || len(rest) < 2 || rest[0] != '.' && rest[0] != ',' || !text.AllDigits(rest[1:]) {
			return number{}, false
		}
	}
	if negative {
		n.value = -n.value
	}
	return n, true
}

func (n number) isYear() bool { return n.width == 4 && plausibleYear(n.value) }

func (n number) isYearFirst() bool { return n.width == 8 && split(n.value, 4, YMD).Plausible() }

// isShortSerial leaves out the numbers that stand for an unknown date.
func (n number) isShortSerial() bool {
	switch max(n.value, -n.value) {
	case 0, 1, 2, 9, 99, 999, 9999, 99999:
		return false
	}
	return n.width < serialWidth || n.width == serialWidth && n.value < 0
}

func (n number) fitsSixDigits() bool {
	return split(n.value, 2, DMY).Valid() || split(n.value, 2, MDY).Valid() || split(n.value, 2, YMD).Valid()
}
