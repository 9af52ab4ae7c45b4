package schema

import (
	"bytes"
	"slices"

	"github.com/bloomlink/bloomlink/internal/text"
)

// PersonID returns the index of the column that says which rows are one person, or -1.
func (l Layout) PersonID() int {
	return slices.IndexFunc(l.Columns, func(c Column) bool { return c.Role == RolePersonID })
}

// NamesSomebody reports whether a person id, which has the key, is more than a placeholder such as 0, -1 or NA.
func NamesSomebody(id, key []byte) bool {
	const fewestNines = 5 // 999 is as likely to be the person after 998
	nines := len(key) >= fewestNines && len(bytes.Trim(key, "9")) == 0
	negative := bytes.HasPrefix(text.Trim(id), []byte("-")) && len(key) <= 2
	return len(bytes.Trim(key, "0")) > 0 && !nines && !negative && !text.IsPlaceholder(key)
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
		if lastRow[key] = r; !seen || !NamesSomebody([]byte(id.cells[r]), []byte(key)) {
			continue
		}
		pairs++
		agrees := func(c *column) bool { return c.keys[r] != "" && c.keys[r] == c.keys[before] }
		if slices.ContainsFunc(personal, agrees) {
			agreeing++
		}
	}
	return 2*agreeing >= pairs
}
