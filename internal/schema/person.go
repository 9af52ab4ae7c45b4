package schema

import "slices"

// PersonID returns the index of the column that says which rows are one person, or -1.
func (l Layout) PersonID() int {
	return slices.IndexFunc(l.Columns, func(c Column) bool { return c.Role == RolePersonID })
}

// findPersonID looks for a column such as "person_id" beside the one that names the rows.
func (f *file) findPersonID() {
	for _, c := range f.columns {
		named := c.has(tPerson) && c.has(tID) && c.only(tID|tNumber)
		if named && c.Role == RoleIgnore && c.filled > 0 && len(f.with(RolePersonID)) == 0 && f.groupsPeople(c) {
			c.take(RolePersonID, "rows with one value are one person")
		}
	}
}

// groupsPeople reports whether the rows that share a value mostly agree on a given name or a birth
// date. A census numbers the people of each household from 1, under the same header.
func (f *file) groupsPeople(id *column) bool {
	personal := slices.Concat(f.feeding(fieldName, RoleFullName, RoleGivenName), f.with(RoleBirthDate, RoleNumber))
	lastRow := map[string]int{}
	pairs, agreeing := 0, 0
	for r, key := range id.keys {
		before, seen := lastRow[key]
		if lastRow[key] = r; !seen || key == "" {
			continue
		}
		pairs++
		if slices.ContainsFunc(personal, func(c *column) bool { return c.keys[r] != "" && c.keys[r] == c.keys[before] }) {
			agreeing++
		}
	}
	return 2*agreeing >= pairs
}
