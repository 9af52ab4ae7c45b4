package schema

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

// AppendItems appends at most so many items of a cell that holds a list for a role. An item may be
// empty, so that the lists of one row stay in step.
func AppendItems(items [][]byte, cell []byte, role Role, most int) [][]byte {
	for found := true; found && most > 0; most-- {
		var item []byte
		item, cell, found = cutItem(cell, role)
		items = append(items, bytes.TrimSpace(item))
	}
	return items
}

func cutItem(cell []byte, role Role) (item, rest []byte, found bool) {
	item = cell
	if at := bytes.IndexAny(cell, ";|"); at >= 0 {
		item, rest, found = cell[:at], cell[at+1:], true
	}
	switch role {
	case RoleContact, RoleNumber:
		// These marks also stand within one number, as in 030/1234567.
		if at := bytes.IndexAny(item, ",/\n"); at >= 0 && isWholeContact(item[:at]) && isWholeContact(item[at+1:]) {
			return cell[:at], cell[at+1:], true
		}
	case RoleFullName:
		if start, end := findJoint(item); start > 0 {
			return bytes.TrimRight(cell[:start], ", "), cell[end:], true
		}
	}
	return item, rest, found
}

// findJoint returns the place of a word such as "aka" between a whole name and another, or zeros.
func findJoint(name []byte) (start, end int) {
	var key [16]byte
	for words := 0; ; words++ {
		length := bytes.IndexByte(name[start:], ' ')
		if length < 0 || name[start] == '(' || name[start] == '[' {
			return 0, 0
		}
		if words >= 2 && length <= len(key)/2 {
			if _, inline := names.AsideWord(text.AppendKey(key[:0], name[start:][:length])); inline {
				return start, start + length
			}
		}
		start += length + 1
	}
}

func isWholeContact(item []byte) bool {
	const fewestDigits = 7
	digits := 0
	for _, c := range item {
		if text.IsDigit(c) {
			digits++
		}
	}
	return digits >= fewestDigits || bytes.ContainsRune(item, '@')
}

// items returns the items of row r, as if the column held lists.
func (c *column) items(r int) [][]byte {
	const enough = 4
	return AppendItems(nil, []byte(c.cells[r]), c.Role, enough)
}

// findLists marks the columns whose cells may hold several values. Unless it may guess, only the config does.
func (f *file) findLists(guess bool) {
	for _, c := range f.where(func(c *column) bool { return c.Field != "" }) {
		if c.setting.List != nil {
			c.List = *c.setting.List
		} else if c.Further > 0 && c.Role != RoleAddress { // its few lists may lie outside the sample
			c.List = true
		} else if c.List = guess && f.holdsLists(c); c.List {
			c.Reason += "; holds lists"
		}
	}
}

// holdsLists tells a list of values from the words of one value, which a JSON array may hold too.
func (f *file) holdsLists(c *column) bool {
	listed, whole := 0, 0
	for r := range c.cells {
		if items := c.items(r); len(items) > 1 {
			listed++
			if f.standAlone(c, r, items) {
				whole++
			}
		}
	}
	return 2*whole > listed
}

// standAlone reports whether each item in row r of a column is a value by itself.
func (f *file) standAlone(c *column, r int, items [][]byte) bool {
	inStep := func(other *column) bool {
		return other != c && other.Further == c.Further && len(other.items(r)) == len(items)
	}
	switch {
	case c.Role == RoleFullName:
		return len(strings.Fields(string(items[0]))) > 1
	case c.Role == RoleAddress:
		isPart := func(item []byte) bool { return !isStreet(string(item)) }
		return !slices.ContainsFunc(items, isPart) || slices.ContainsFunc(f.feeding(c.Field), inStep)
	case slices.Contains(nameRoles, c.Role):
		surname := c.Role == RoleSurname
		return slices.ContainsFunc(f.feeding(c.Field), func(other *column) bool {
			return (other.Role == RoleSurname) != surname && inStep(other)
		})
	}
	return true
}
