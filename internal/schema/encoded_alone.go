package schema

import (
	"fmt"
	"reflect"
)

// refuseGuesses reports what Infer chose for a lone file because it makes no
// difference within it. The owner of another file could choose otherwise.
func (c *Config) refuseGuesses(f *file) error {
	if f.fits(c.Files[0]) && f.fits(c.Files[1]) && !reflect.DeepEqual(c.Files[0], c.Files[1]) {
		return fmt.Errorf("%s: [a] and [b] differ, and both fit the columns of %s; "+
			"keep only your own table in your copy of the config", c.path, f.path)
	}
	for _, column := range f.with(RoleBirthDate) {
		if possible := column.possibleOrders(); len(possible) > 1 {
			return f.askOrder(column, possible)
		}
	}
	for _, column := range f.with(RoleSex) {
		if column.setting.Female == "" && f.femaleByNames(column) == "" && unusual(column.sexCodes()) {
			return fmt.Errorf("%s: cannot tell which code means women in column %s; "+
				"set female for it in a file for Options.Config", f.path, column.label())
		}
	}
	return nil
}

// LeavesOrderOpen reports whether a column of dates would do in more than one order.
func (s Sample) LeavesOrderOpen(column int) bool {
	c := newFile(s, nil).columns[column]
	c.spellNumbers()
	return len(c.possibleOrders()) > 1
}
