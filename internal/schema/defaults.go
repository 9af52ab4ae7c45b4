package schema

import (
	"cmp"
	"slices"
)

// keyOf returns the key under which the config names a column, or "".
func (c *Config) keyOf(file int, header []string, column int) string {
	for _, exact := range []string{positionKey(column), header[column]} {
		if _, found := c.settingsOf(file)[exact]; found {
			return exact
		}
	}
	for key := range c.settingsOf(file) {
		if matches(key, header[column]) {
			return key
		}
	}
	return ""
}

// Settings returns what the config says of each column of a file.
func (c *Config) Settings(file int, header []string) []Setting {
	settings := make([]Setting, len(header))
	for i := range header {
		if key := c.keyOf(file, header, i); key != "" {
			settings[i] = c.settingsOf(file)[key]
		}
	}
	return settings
}

// Fill gives the columns of a file the default settings that the config does not contradict.
func (c *Config) Fill(file int, header []string, defaults []Setting) {
	table := c.Table(file)
	given := c.Settings(file, header)
	for i, d := range defaults {
		own := given[i]
		sameRole := func(s Setting) bool { return s.Role == d.Role }
		taken := d.Role.single() && d.Further == 0 && slices.ContainsFunc(given, sameRole)
		if d == (Setting{}) || own.Role != d.Role && (taken || own.Role != "" && d.Role != "") {
			continue
		}
		table[cmp.Or(c.keyOf(file, header, i), positionKey(i))] = Setting{
			Role:         cmp.Or(own.Role, d.Role),
			Field:        cmp.Or(own.Field, d.Field),
			DateOrder:    cmp.Or(own.DateOrder, d.DateOrder),
			SurnameFirst: cmp.Or(own.SurnameFirst, d.SurnameFirst),
			Female:       cmp.Or(own.Female, d.Female),
			Further:      cmp.Or(own.Further, d.Further),
			List:         cmp.Or(own.List, d.List),
			Reading:      own.Reading.or(d.Reading),
		}
	}
}

// single reports whether only one column of a file may have the role.
func (r Role) single() bool {
	return r == RoleID || r == RolePersonID || r == RoleSex || slices.Contains(birthRoles, r)
}
