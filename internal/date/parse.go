package date

// Parse reads a whole or partial date, and reports false if the cell holds none.
//
// The order settles only what the cell leaves open; in a YMD column, a date that
// ends with its year is read as DMY. A mistyped month or day is kept as it is;
// 00 and 99 stand for an unknown one. A two-digit year is never in the future.
// Five digits are a spreadsheet's count of days, and a long number may be a
// midnight in milliseconds since 1970. See [Numbers] for those that a cell leaves open.
func Parse(cell []byte, order Order) (Parts, bool) {
	date, ok := parseISO(cell)
	if !ok {
		date = parseOther(cell, order)
	}
	return date, date != Parts{}
}

func parseOther(cell []byte, order Order) Parts {
	if n, rest := cutNumber(cell); len(rest) == 0 {
		return readDigits(n, order)
	}
	if len(cell) > 1 && cell[0] == '-' {
		if n := wholeNumber(cell[1:]); n.width >= serialWidth {
			return fromMidnight(-n.value)
		}
	}
	if p, ok := scan(cell); ok {
		if date := p.read(order); date != (Parts{}) {
			return date
		}
	}
	return readDigits(wholeNumber(cell), order)
}

func parseISO(cell []byte) (Parts, bool) {
	if len(cell) != 10 || cell[4] != '-' || cell[7] != '-' {
		return Parts{}, false
	}
	digit := func(i int) int { return int(cell[i] - '0') }
	if max(digit(0), digit(1), digit(2), digit(3), digit(5), digit(6), digit(8), digit(9)) > 9 {
		return Parts{}, false
	}
	year := digit(0)*1000 + digit(1)*100 + digit(2)*10 + digit(3)
	return Parts{year, known(digit(5)*10 + digit(6)), known(digit(8)*10 + digit(9))}, true
}

// read returns the date that the pieces spell, or zero.
func (p *pieces) read(order Order) Parts {
	a, b, c := p.numbers[0], p.numbers[1], p.numbers[2]
	switch {
	case p.month != 0:
		return readNamed(p.month, a, b)
	case p.count == 1:
		return readDigits(a, order)
	case p.count == 3:
		return readThree(a, b, c, order)
	case a.width == 4 && b.width <= 2 && plausibleYear(a.value):
		return assemble(a, b.value, 0)
	case b.width == 4 && a.width <= 2 && plausibleYear(b.value):
		return assemble(b, a.value, 0)
	}
	return Parts{}
}

// readNamed reads the numbers that go with the name of a month.
func readNamed(month int, a, b number) Parts {
	day, year := a, b
	if a.width == 4 || a.value > 31 && b.width < 4 {
		day, year = b, a
	}
	if day.width > 2 || year.width != 2 && year.width != 4 {
		return Parts{}
	}
	return assemble(year, month, day.value)
}

func readThree(a, b, c number, order Order) Parts {
	switch {
	case b.width > 2:
		return Parts{}
	case a.width == 4 && c.width <= 2:
		return assemble(a, b.value, c.value)
	case a.width > 2 || c.width == 3 || c.width > 4:
		return Parts{}
	case order == MDY:
		return assemble(c, a.value, b.value)
	case order == DMY, c.width == 4, c.value > 31:
		return assemble(c, b.value, a.value)
	}
	return assemble(a, b.value, c.value)
}

// readDigits reads a date written without separators.
func readDigits(n number, order Order) Parts {
	switch n.width {
	case 4:
		if plausibleYear(n.value) {
			return Parts{Year: n.value}
		}
	case serialWidth:
		if p := fromSerial(n.value); n.value >= 10000 && p.Plausible() {
			return p
		}
	case 6:
		p := split(n.value, 2, order)
		if month := (Parts{n.value / 100, n.value % 100, 0}); !p.Valid() && month.Year != 0 && month.faults() == 0 {
			return month
		}
		return p
	case 7: // a leading zero was lost
		if p := readEight(n.value, order); plausibleYear(p.Year) {
			return p
		}
	case 8:
		if n.value == dayMilliseconds {
			return fromMidnight(n.value)
		}
		return readEight(n.value, order)
	case 9, 10, 11, 12, 13:
		if p := fromHL7(n); p != (Parts{}) {
			return p
		}
		return fromMidnight(n.value)
	case 14: // a timestamp
		if p := split(n.value/1e6, 4, YMD); p.Plausible() {
			return p
		}
	}
	return Parts{}
}

// readEight departs from the column's order only if two parts are wrong in it, which
// one mistyped digit cannot cause.
func readEight(digits int, order Order) Parts {
	p := split(digits, 4, order)
	if p.faults() < 2 {
		return p
	}
	other := DMY
	if order == DMY || order == MDY {
		other = YMD
	}
	if q := split(digits, 4, other); plausibleYear(q.Year) && q.faults() < 2 {
		return q
	}
	return p
}

func split(digits, yearWidth int, order Order) Parts {
	if order != DMY && order != MDY {
		return assemble(number{digits / 10000, yearWidth}, digits/100%100, digits%100)
	}
	year, rest := digits%10000, digits/10000
	if yearWidth == 2 {
		year, rest = digits%100, digits/100
	}
	day, month := rest/100, rest%100
	if order == MDY {
		day, month = month, day
	}
	return assemble(number{year, yearWidth}, month, day)
}
