package clean

import (
	"bytes"
	"slices"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

// Unread calls each for the columns of a field whose cells hold a value that could not be read.
// It is for a field that is missing in the row's record. A cell that says "unknown" was read.
func (c *Cleaner) Unread(field int, cells [][]byte, each func(column int)) {
	f := &c.fields[field]
	cells = c.present(cells)
	for _, columns := range [...][]column{f.whole, f.given, f.surname, f.year, f.age} {
		for i := range columns {
			if cell := cells[columns[i].index]; len(cell) > 0 && c.isUnreadable(f, &columns[i], cell) {
				each(columns[i].index)
			}
		}
	}
}

var unknownSex = names.ReadLabels("unknown_sex.txt")

func (c *Cleaner) isUnreadable(f *field, col *column, cell []byte) bool {
	c.buffer = text.AppendKey(c.buffer[:0], cell)
	key := c.buffer
	zerosOrNines := len(bytes.Trim(key, "09")) == 0
	if text.IsPlaceholder(key) || isShortPlaceholder(key) || zerosOrNines {
		return false
	}
	switch f.Cleaning {
	case kind.AsName:
		return !slices.ContainsFunc(key, text.IsLetter)
	case kind.AsSex:
		return !unknownSex.Has(key)
	case kind.AsMunicipality:
		return len(key) < 6 || !text.AllDigits(key[:6])
	case kind.AsDate, kind.AsEvent:
		if _, isAge := parseAge(cell); isAge && len(f.age) > 0 {
			return false
		}
		parts, _ := date.Parse(col.numbers.Spell(c.digits[:], cell), col.order)
		return parts == date.Parts{}
	}
	return len(text.WholeNumber(c.digits[:], cell)) == 0 || f.Personal && isRounded(key)
}

// Expected says in words what the cells of a field must hold.
func (c *Cleaner) Expected(field int) string {
	switch c.fields[field].Cleaning {
	case kind.AsName:
		return "a name"
	case kind.AsSex:
		return "a sex, such as F or M"
	case kind.AsMunicipality:
		return "an IBGE code of 6 or 7 digits"
	case kind.AsDate, kind.AsEvent:
		return "a date, such as 1984-03-12"
	}
	return "a number with all its digits, which a spreadsheet may have rounded"
}
