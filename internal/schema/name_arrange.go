package schema

import (
	"cmp"
	"slices"
	"strings"
)

// arrangeName settles which column is which part of one person's name.
func (f *file) arrangeName(field string) {
	parts := func(role Role) []*column { return f.feeding(field, role) }
	retake := func(c *column, role Role, reason string) { c.assign(role, field, reason) }

	// "ward_name" is a name only where no plainer header offers one.
	plain := slices.ContainsFunc(f.feeding(field), func(c *column) bool { return !c.unknown || c.has(tGiven|tSurname) })
	for _, c := range parts(RoleFullName) {
		isPart := func(part *column) bool { return part != c && c.contains(part) }
		otherSubject := c.unknown && !c.vague && !c.has(tGiven|tSurname)
		if plain && otherSubject && !slices.ContainsFunc(f.feeding(field), isPart) {
			c.take(c.plainRole(), byValues)
		}
	}

	unnumbered := func(c *column) bool { return c.number == 0 || c.meanWords() > 1.7 }
	numbered := slices.DeleteFunc(parts(RoleFullName), unnumbered)
	slices.SortStableFunc(numbered, func(a, b *column) int { return cmp.Compare(a.number, b.number) })
	if len(numbered) > 1 {
		lacksSurname := len(parts(RoleSurname)) == 0
		for i, c := range numbered {
			role := RoleGivenName
			if i > 0 && lacksSurname && (i == len(numbered)-1 || c.fill() > 0.5 && c.givenness() < 0) {
				role = RoleSurname
			}
			retake(c, role, "a numbered part of the name")
		}
	}

	// "Apelido" is a surname in Portugal, but in Brazil a nickname, which stands beside a whole name.
	for _, c := range parts(RoleSurname) {
		full := parts(RoleFullName)
		hasWholeName := len(full) > 0 && full[0].meanWords() > 2.2
		if slices.Contains(c.words, "APELIDO") && hasWholeName && !full[0].contains(c) {
			c.leaveOut("a nickname")
		}
	}

	// "Name" is the surname beside "Vorname", and "nome" the given name beside "sobrenome".
	for _, c := range parts(RoleFullName) {
		given, surnames := parts(RoleGivenName), parts(RoleSurname)
		switch {
		case c.vague:
		case len(given) > 0 && len(surnames) == 0 && c.complements(given[0]):
			retake(c, RoleSurname, "the name beside a given name")
		case len(surnames) > 0 && len(given) == 0 && c.complements(surnames[0]):
			retake(c, RoleGivenName, "the name beside a surname")
		}
	}
	keepBest(parts(RoleFullName), func(c *column) float64 { return c.meanWords() * c.fill() })

	// "sname" is a second name where the surname has a column of its own.
	for _, c := range parts(RoleSurname) {
		if slices.Contains(c.words, "SNAME") && c.number == 0 && len(parts(RoleSurname)) > 1 {
			retake(c, RoleMiddleName, "a second name")
		}
	}
	noSurname := len(parts(RoleSurname))+len(parts(RoleFullName)) == 0
	if middle := parts(RoleMiddleName); len(middle) > 0 && noSurname && middle[0].givenness() < 0 {
		retake(middle[0], RoleSurname, "holds surnames")
	}
	for _, c := range f.columns {
		noSurname := len(f.feeding(field, RoleFullName, RoleSurname)) == 0
		if field == fieldName && c.Reason == otherName && noSurname && len(parts(RoleGivenName)) > 0 {
			retake(c, RoleSurname, "the only surname")
		}
	}
	for _, role := range []Role{RoleGivenName, RoleMiddleName, RoleSurname} {
		columns := parts(role)
		for i := 1; i < len(columns); i++ {
			if c := columns[i]; columns[0].contains(c) || c.contains(columns[0]) {
				keepBest([]*column{columns[0], c}, (*column).information)
			} else if role == RoleGivenName && c.fill() < 0.5 {
				retake(c, RoleMiddleName, "a second given name")
			}
		}
	}

	for _, c := range parts(RoleFullName) {
		if c.setting.SurnameFirst != nil {
			c.SurnameFirst = *c.setting.SurnameFirst
		} else if c.mostlyHas(",") {
			c.SurnameFirst = true
			c.Reason += "; surname before a comma"
		} else if c.mostlyHas("^") {
			c.SurnameFirst = true
			c.Reason += "; surname before a caret, as in HL7 and DICOM"
		}
	}
}

func (c *column) mostlyHas(mark string) bool {
	return share(c.values, func(value string) bool { return strings.Contains(value, mark) }) > 0.5
}

// complements reports whether the column holds the rest of a name, beside a part.
func (c *column) complements(part *column) bool {
	return part.fill() >= c.fill()/2 && !c.contains(part)
}
