package date

import "time"

const (
	serialWidth     = 5
	dayMilliseconds = 24 * 60 * 60 * 1000
)

// fromSerial counts days from the spreadsheets' day zero, 1899-12-30.
func fromSerial(days int) Parts {
	// Excel believes in 29 February 1900, so its count is one less until then.
	if 0 < days && days < 60 {
		days++
	}
	return partsOf(time.Date(1899, time.December, 30+days, 0, 0, 0, 0, time.UTC))
}

// fromMilliseconds counts from 1970 in UTC, as pandas does in JSON.
func fromMilliseconds(count int) Parts { return partsOf(time.UnixMilli(int64(count)).UTC()) }

// fromMidnight accepts milliseconds only if they make whole days, which other long numbers seldom do.
func fromMidnight(milliseconds int) Parts {
	if milliseconds != 0 && milliseconds%dayMilliseconds == 0 {
		if p := fromMilliseconds(milliseconds); p.Plausible() {
			return p
		}
	}
	return Parts{}
}

// fromHL7 reads a date that is followed by an hour, or by an hour and a minute, as in 198611110000.
// A few of those are also midnights in milliseconds, which only a whole column can show.
func fromHL7(n number) Parts {
	day, clock := n.value/10000, n.value%10000
	if n.width == 10 {
		day, clock = n.value/100, n.value%100*100
	}
	if p := split(day, 4, YMD); n.width%2 == 0 && p.Valid() && p.Plausible() && clock < 2400 && clock%100 < 60 {
		return p
	}
	return Parts{}
}
