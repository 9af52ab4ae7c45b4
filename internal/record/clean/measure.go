package clean

import (
	"strconv"

	"github.com/bloomlink/bloomlink/internal/text"
)

// amount returns a number in one spelling. Zero is what forms hold where nothing was measured.
func (c *Cleaner) amount(f *field, cells [][]byte) []byte {
	amount, _ := text.Amount(firstCell(f.whole, cells))
	if amount == 0 {
		return nil
	}
	return strconv.AppendFloat(c.digits[:0], amount, 'f', -1, 64)
}

// day returns a date other than the person's birth as eight digits, or nothing if it is not whole.
func (c *Cleaner) day(f *field, cells [][]byte) []byte {
	d := c.firstDate(f.whole, cells)
	if !d.Whole() {
		return nil
	}
	return strconv.AppendInt(c.digits[:0], int64(d.Year()*10000+d.Month()*100+d.Day()), 10)
}
