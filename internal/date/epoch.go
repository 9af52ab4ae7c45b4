package date

import "time"

// Epoch names the day from which a column counts days. The zero value is for a column that does not say.
type Epoch string

// The epochs.
const (
	Excel Epoch = "excel"
	SAS   Epoch = "sas"  // and Stata
	Unix  Epoch = "unix" // and R
	Mac   Epoch = "excel1904"
)

// Epochs lists the epochs, the likeliest first.
var Epochs = []Epoch{Excel, SAS, Unix, Mac}

// IsCount reports whether a cell could be a count of days.
func IsCount(cell []byte) bool {
	c, ok := readCount(cell)
	return ok && c.width <= serialWidth
}

// Spell rewrites a count of days so that [Parse] can read it. The result may be
// in the scratch space. It returns any other cell as it is.
func (e Epoch) Spell(scratch, cell []byte) []byte {
	if e == "" || !IsCount(cell) {
		return cell
	}
	c, _ := readCount(cell)
	year, month, day := 1970, time.January, 1+c.value
	switch e {
	case Excel:
		p := fromSerial(c.value)
		year, month, day = p.Year, time.Month(p.Month), p.Day
	case SAS:
		year = 1960
	case Mac:
		year = 1904
	}
	t := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	if !partsOf(t).Plausible() {
		return nil
	}
	return t.AppendFormat(scratch[:0], time.DateOnly)
}
