package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/text"
)

// orders lists the date orders, the likeliest first.
var orders = []date.Order{date.DMY, date.MDY, date.YMD}

// dates returns the valid dates among the cells, read in an order.
func (c *column) dates(order date.Order) (valid []date.Parts) {
	for _, cell := range c.cells {
		if parts, ok := date.Parse([]byte(cell), order); ok && parts.Valid() {
			valid = append(valid, parts)
		}
	}
	return valid
}

// spellNumbers rewrites the dates that only the column as a whole can explain.
func (c *column) spellNumbers() {
	if c.Epoch != "" {
		c.Numbers = 0
		for r, cell := range c.cells {
			c.cells[r] = string(c.Epoch.Spell(nil, []byte(cell)))
		}
	}
	if c.Numbers != 0 {
		return
	}
	c.Numbers = date.NumbersOf(c.filledCells())
	for r, cell := range c.cells {
		c.cells[r] = string(c.Numbers.Spell(nil, []byte(cell)))
	}
	c.pickValues()
}

// orderedPart returns a column of only the cells whose meaning depends on the order.
func (c *column) orderedPart() *column {
	part := &column{}
	bare := 0
	for _, cell := range c.filledCells() {
		one, _ := date.Parse([]byte(cell), date.DMY)
		other, _ := date.Parse([]byte(cell), date.MDY)
		if !fullYearFirst(cell) && (one != other && (one.Plausible() || other.Plausible()) || shortYearFirst(cell)) {
			part.cells = append(part.cells, cell)
			bare += int(bit(text.AllDigits([]byte(cell))))
		}
	}
	// A typing error can make 19840312 look like a date in another order.
	if bare == len(part.cells) && bare <= c.filled/50 {
		part.cells = nil
	}
	part.pickValues()
	return part
}

// plainDates returns the dates that show day from month by their spelling, as 1984-03-12 does.
func (c *column) plainDates() (dates []date.Parts) {
	for _, cell := range c.cells {
		one, _ := date.Parse([]byte(cell), date.DMY)
		if other, _ := date.Parse([]byte(cell), date.MDY); one == other && one.Plausible() && one.Day != one.Month {
			dates = append(dates, one)
		}
	}
	return dates
}

// possibleOrders returns the orders that fit the column about as well as any,
// leaving one of those that read it alike.
func (c *column) possibleOrders() []date.Order {
	if c.setting.DateOrder != "" {
		return []date.Order{c.setting.DateOrder}
	}
	if c.Epoch != "" {
		return []date.Order{date.YMD}
	}
	part, tried := c.orderedPart(), orders
	if len(part.cells) == 0 && share(c.values, fullYearFirst) > 0.5 {
		return []date.Order{date.YMD}
	}
	if share(part.values, shortYearFirst) < 0.8 {
		tried = orders[:2]
	}
	valid := map[date.Order]int{}
	most := 0
	for _, order := range tried {
		valid[order] = len(part.dates(order))
		most = max(most, valid[order])
	}
	typos := most / 50
	var possible []date.Order
	for _, order := range tried {
		alike := func(other date.Order) bool { return len(part.ambiguous(order, other)) <= typos }
		if valid[order] >= most-typos && !slices.ContainsFunc(possible, alike) {
			possible = append(possible, order)
		}
	}
	return possible
}

// shortYearFirst reports whether a date can start with a year of two digits.
func shortYearFirst(value string) bool {
	parts, _ := date.Parse([]byte(value), date.YMD)
	if !parts.Valid() || len(value) > len("84-03-12") || hasLetter(value) {
		return false
	}
	longNumber := between(1e6, 1e8)(value)
	dayCount := len(plainNumber(value)) == len("30753")
	return !longNumber && !dayCount && strings.HasPrefix(value, fmt.Sprintf("%02d", parts.Year%100))
}

// ambiguous returns the cells that two orders read as different dates.
func (c *column) ambiguous(one, other date.Order) []string {
	return slices.DeleteFunc(slices.Clone(c.cells), func(cell string) bool {
		a, _ := date.Parse([]byte(cell), one)
		b, _ := date.Parse([]byte(cell), other)
		return a == b
	})
}

var (
	fullYearFirst = regexp.MustCompile(`^(\d{4}\D|(18|19|20)\d\d(0\d|1[012])\d\d)`).MatchString
	dayOrMonth    = regexp.MustCompile(`\b\d\d?\b`)
	digit         = regexp.MustCompile(`\d`)
)

// spelling returns the form of the column's dates, such as "n/n/9999".
func (c *column) spelling() (commonest string) {
	counts := map[string]int{}
	values := c.orderedPart().values
	if len(values) == 0 {
		values = c.values
	}
	for _, value := range values {
		form := digit.ReplaceAllString(dayOrMonth.ReplaceAllString(value, "n"), "9")
		if counts[form]++; counts[form] > counts[commonest] {
			commonest = form
		}
	}
	return commonest
}

// births returns the whole birth dates of a file whose order is settled.
func (f *file) births() (dates []date.Parts) {
	if whole := f.with(RoleBirthDate); len(whole) > 0 {
		return whole[0].dates(whole[0].DateOrder)
	}
	years, months, days := f.with(RoleBirthYear), f.with(RoleBirthMonth), f.with(RoleBirthDay)
	if len(years) == 0 || len(months) == 0 || len(days) == 0 {
		return nil
	}
	for r, cell := range years[0].cells {
		year, _ := integer(cell)
		day, _ := integer(days[0].cells[r])
		dates = append(dates, date.Parts{Year: year, Month: date.Month([]byte(months[0].cells[r])), Day: day})
	}
	return dates
}

// orderByOverlap returns the order under which the column clearly shares most
// dates with another file, or "".
func (c *column) orderByOverlap(possible []date.Order, known []date.Parts, spelledAlike bool) date.Order {
	counts := tally(known)
	var winner date.Order
	most, next := 0, 0
	for _, order := range possible {
		shared := len(slices.DeleteFunc(c.dates(order), func(parts date.Parts) bool { return counts[parts] == 0 }))
		if shared > most {
			winner, most, next = order, shared, most
		} else {
			next = max(next, shared)
		}
	}
	// Among many dates, a few are shared by chance. And it takes more than one
	// swapped date to show that files spelt alike differ in order.
	chance := min(len(known)/100, 4)
	if spelledAlike {
		chance = max(chance, 2)
	}
	if most <= 2*next+chance {
		return ""
	}
	return winner
}

// settleDates gives each column of dates its order.
func settleDates(files []*file) error {
	possible := map[*column][]date.Order{}
	for _, f := range files {
		for _, c := range f.with(append([]Role{RoleBirthDate, RoleAgeDate, RoleDate}, eventRoles...)...) {
			c.spellNumbers()
			possible[c] = c.possibleOrders()
			c.DateOrder = possible[c][0]
		}
	}
	for i, f := range files {
		other := f.partner(files, func(other *file) float64 {
			whole := other.with(RoleBirthDate)
			settled := len(whole) == 0 || len(possible[whole[0]]) == 1
			return bit(other.with(RoleBirthDate, RoleBirthDay) != nil) * (1 + bit(settled))
		})
		for _, c := range f.with(RoleBirthDate) {
			if len(possible[c]) == 1 {
				continue
			}
			twins := other.with(RoleBirthDate)
			sameSpelling := len(twins) > 0 && twins[0].spelling() == c.spelling()
			alike := sameSpelling && slices.Contains(possible[c], twins[0].DateOrder)
			known, untold := other.births(), len(twins) > 0 && len(possible[twins[0]]) > 1
			// Where neither column is settled, only dates in some plainer spelling make the order matter.
			mixed := untold && len(c.plainDates())+len(twins[0].plainDates()) > 0
			if mixed {
				known, alike = twins[0].plainDates(), false
			}
			if len(other.with(RoleBirthDate, RoleBirthMonth, RoleBirthDay)) == 0 || alike && i == 0 && untold {
				c.Reason += "; day and month cannot be told apart, and either order gives the same links"
			} else if order := c.orderedPart().orderByOverlap(possible[c], known, alike); order != "" {
				c.DateOrder = order
				if mixed {
					possible[c] = []date.Order{order}
				}
				c.Reason += "; in this order it shares dates with the other file"
			} else if alike {
				c.DateOrder = twins[0].DateOrder
				c.Reason += "; spelt like the other file's dates, so read in the same order"
			} else {
				return f.askOrder(c, possible[c])
			}
		}
	}
	return nil
}

func (f *file) askOrder(c *column, possible []date.Order) error {
	return fmt.Errorf("%s: cannot tell day from month in column %s, as in %q; "+
		"set date_order to %q or %q for it in a file for Options.Config "+
		"(run inspect on each file alone for one to start from)",
		f.path, c.label(), c.orderedPart().ambiguous(possible[0], possible[1])[0], possible[0], possible[1])
}
