package clean

import (
	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/text"
)

const maxAge = 125

// birthDate returns the best date that the row offers, or zero.
func (c *Cleaner) birthDate(f *field, cells [][]byte) Date {
	if d := c.firstDate(f.whole, cells); d != 0 {
		return d
	}
	if d := packDate(date.Join(firstCell(f.year, cells), firstCell(f.month, cells), firstCell(f.day, cells))); d != 0 {
		return d
	}
	if age, ok := parseAge(firstCell(f.age, cells)); ok {
		if year := c.firstDate(f.ageDate, cells).Year(); year > age {
			return NewDate(year-age, 0, 0) | FromAge
		}
	}
	return 0
}

func (c *Cleaner) firstDate(columns []column, cells [][]byte) Date {
	for i := range columns {
		col := &columns[i]
		cell := cells[col.index]
		if col.epoch != "" {
			cell = col.epoch.Spell(c.digits[:], cell)
		}
		parts, _ := date.Parse(col.numbers.Spell(c.digits[:], cell), col.order)
		if d := packDate(parts); d != 0 {
			return d
		}
	}
	return 0
}

func firstCell(columns []column, cells [][]byte) []byte {
	for _, col := range columns {
		if cell := text.Trim(cells[col.index]); len(cell) > 0 {
			return cell
		}
	}
	return nil
}

// packDate returns zero for the dates that software writes when it has none.
func packDate(p date.Parts) Date {
	d := NewDate(p.Year, p.Month, p.Day)
	if p.Year == 9999 || d == NewDate(1900, 1, 1) || d == NewDate(1899, 12, 30) || d == NewDate(1, 1, 1) {
		return 0
	}
	return d
}

// parseAge reads the completed years in "34" or "34.5".
func parseAge(cell []byte) (age int, ok bool) {
	for _, c := range cell {
		if c == '.' || c == ',' {
			break
		}
		if age = age*10 + int(c-'0'); !text.IsDigit(c) || age > maxAge {
			return 0, false
		}
		ok = true
	}
	return age, ok
}
