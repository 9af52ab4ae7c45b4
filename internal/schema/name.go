package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/names"
)

// nameRole returns the part of a name that the header speaks of.
func (c *column) nameRole() Role {
	switch {
	case c.has(tSuffix):
		return RoleSuffix
	case c.has(tGiven) && c.has(tSurname) && c.meanWords() > 1.5:
		return RoleFullName
	case c.has(tSurname) || c.has(tAlias) && c.meanWords() < 1.5:
		return RoleSurname
	case c.has(tGiven):
		return RoleGivenName
	case c.has(tMiddle):
		return RoleMiddleName
	}
	return RoleFullName
}

func isNameWord(word string) bool { return names.IsGiven(word) || names.IsSurname(word) }

func isKnownName(value string) bool {
	words := wordsOf(value)
	return len(words) > 0 && isWords(value) && isNameWord(words[0]) && isNameWord(words[len(words)-1])
}

// nameLikeness returns the share of values that hold a common name.
func (c *column) nameLikeness() float64 {
	return share(c.values, func(value string) bool { return slices.ContainsFunc(wordsOf(value), isNameWord) })
}

// ends returns the first and the last word of each value.
func (c *column) ends(values []string) (firsts, lasts []string) {
	for _, value := range values {
		if before, after, ok := strings.Cut(value, ","); ok && c.SurnameFirst {
			value = after + " " + before
		} else if words := strings.Fields(value); c.SurnameFirst {
			slices.Reverse(words)
			value = strings.Join(words, " ")
		}
		if words := wordsOf(value); len(words) > 0 {
			firsts, lasts = append(firsts, words[0]), append(lasts, words[len(words)-1])
		}
	}
	return firsts, lasts
}

// givenness runs from -1 for a list of surnames to 1 for given names.
func givenness(words []string) float64 {
	return share(words, names.IsGiven) - share(words, names.IsSurname)
}

func (c *column) givenness() float64 {
	firsts, _ := c.ends(c.values)
	return givenness(firsts)
}

// womenOnly reports whether the values start with women's names.
func (c *column) womenOnly() bool { return c.shareOfSex('F') > 0.9 }

func (c *column) shareOfSex(sex byte) float64 {
	firsts, _ := c.ends(c.values)
	firsts = slices.DeleteFunc(firsts, func(word string) bool { return names.Sex(word) == 0 })
	if len(firsts) < someRows {
		return 0
	}
	return share(firsts, func(word string) bool { return names.Sex(word) == sex })
}

// findNames looks for names in the columns whose headers do not tell, if no
// header does.
func (f *file) findNames() {
	wordy := f.where(func(c *column) bool { return c.open() && c.mostly(isWords) })
	if own := f.feeding(fieldName); len(own) > 0 {
		f.findMother(own[0], wordy)
		return
	}
	var full, given, surnames []*column
	for _, c := range wordy {
		switch {
		case c.Role != RoleText || c.filled >= enoughRows && len(c.counts) < 20 || c.nameLikeness() < 0.05:
		case c.meanWords() > 1.7 && c.nameLikeness() > 0.4:
			full = append(full, c)
		case c.givenness() > 0:
			given = append(given, c)
		case c.nameLikeness() > 0.15:
			surnames = append(surnames, c)
		}
	}
	assignFullNames(full)

	first := best(given, func(c *column) float64 { return -bit(c.womenOnly()) })
	if first != nil && first.fill() < 0.5 {
		first = nil
	}
	last := best(surnames, func(c *column) float64 { return c.fill() * c.variety() * c.nameLikeness() })
	// Names from elsewhere are in no list, but stand near the part that is.
	beside := func(known *column) *column {
		near := slices.DeleteFunc(slices.Clone(wordy), func(c *column) bool {
			return c == known || c.distance(known) > 2 || c.fill() < 0.8 || c.variety() < 0.2 || c.meanWords() > 1.3
		})
		return best(near, (*column).variety)
	}
	if full == nil && first != nil && last == nil {
		last = beside(first)
	} else if full == nil && first == nil && last != nil {
		first = beside(last)
	}
	if last != nil {
		last.take(RoleSurname, byValues)
	}
	if first == nil {
		return
	}
	first.take(RoleGivenName, byValues)
	for _, c := range wordy {
		if c.open() && slices.Contains(given, c) && c.womenOnly() && !first.womenOnly() {
			c.assign(RoleGivenName, fieldMother, byValues)
		} else if c.open() && c.index == first.index+1 && (slices.Contains(given, c) || last != nil && c.index+1 == last.index) {
			c.take(RoleMiddleName, "follows the given name")
		}
	}
}

// findMother looks for the mother's name under a header that says nothing.
func (f *file) findMother(own *column, wordy []*column) {
	for _, c := range wordy {
		if len(f.feeding(fieldMother)) == 0 && c.Role == RoleText && c.meanWords() > 1.7 && c.womenOnly() && together(own, c, sameStart) < 0.5 {
			c.assign(RoleFullName, fieldMother, "holds only women's names")
		}
	}
}

// assignFullNames tells the person's own name from those of the parents.
func assignFullNames(columns []*column) {
	own := best(columns, func(c *column) float64 { return -bit(c.womenOnly()) })
	for _, c := range columns {
		switch {
		case together(own, c, sameStart) > 0.5:
			c.assign(RoleFullName, fieldName, byValues)
		case c.womenOnly():
			c.assign(RoleFullName, fieldMother, "holds only women's names")
		case c.shareOfSex('M') > 0.9:
			c.assign(RoleFullName, fieldFather, "holds only men's names")
		}
	}
}

func sameStart(a, b string) bool { return a[:min(len(a), 4)] == b[:min(len(b), 4)] }

// arrangeName settles which column is which part of one person's name.
func (f *file) arrangeName(field string) {
	parts := func(role Role) []*column { return f.feeding(field, role) }
	retake := func(c *column, role Role, reason string) { c.assign(role, field, reason) }

	// "ward_name" is a name only where no plainer header offers one.
	plain := slices.ContainsFunc(f.feeding(field), func(c *column) bool { return !c.unknown || c.has(tGiven|tSurname) })
	for _, c := range parts(RoleFullName) {
		if plain && c.unknown && !c.vague && !c.has(tGiven|tSurname) && !slices.ContainsFunc(f.feeding(field), func(part *column) bool { return part != c && c.contains(part) }) {
			c.take(c.plainRole(), byValues)
		}
	}

	numbered := slices.DeleteFunc(parts(RoleFullName), func(c *column) bool { return c.number == 0 || c.meanWords() > 1.7 })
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
	if middle := parts(RoleMiddleName); len(middle) > 0 && len(parts(RoleSurname))+len(parts(RoleFullName)) == 0 && middle[0].givenness() < 0 {
		retake(middle[0], RoleSurname, "holds surnames")
	}
	for _, c := range f.columns {
		if field == fieldName && c.Reason == otherName && len(f.feeding(field, RoleFullName, RoleSurname)) == 0 && len(parts(RoleGivenName)) > 0 {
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
		} else if share(c.values, func(value string) bool { return strings.Contains(value, ",") }) > 0.5 {
			c.SurnameFirst = true
			c.Reason += "; surname before a comma"
		}
	}
	if given, surnames := f.nameWords(field); len(given) >= 2*someRows && givenness(surnames) > 0.1 && givenness(given) < -0.1 {
		f.turnName(field, "its values are the other way round")
	}
}

// complements reports whether the column holds the rest of a name, beside a part.
func (c *column) complements(part *column) bool {
	return part.fill() >= c.fill()/2 && !c.contains(part)
}

// nameWords returns the words that serve as given names and as surnames.
func (f *file) nameWords(field string) (given, surnames []string) {
	if full := f.feeding(field, RoleFullName); len(full) > 0 {
		if full[0].meanWords() < 1.5 {
			return nil, nil
		}
		return full[0].ends(full[0].values)
	}
	first, last := f.feeding(field, RoleGivenName), f.feeding(field, RoleSurname)
	if len(first) == 0 || len(last) == 0 {
		return nil, nil
	}
	given, _ = first[0].ends(first[0].values)
	_, surnames = last[0].ends(last[0].values)
	return given, surnames
}

// turnName exchanges given names and surnames, unless the config placed them.
func (f *file) turnName(field, reason string) {
	if full := f.feeding(field, RoleFullName); len(full) > 0 {
		if c := full[0]; c.setting.SurnameFirst == nil {
			c.SurnameFirst = !c.SurnameFirst
			c.Reason += "; " + reason
		}
		return
	}
	parts := f.feeding(field, RoleGivenName, RoleSurname)
	if slices.ContainsFunc(parts, (*column).fixed) {
		return
	}
	opposite := map[Role]Role{RoleGivenName: RoleSurname, RoleSurname: RoleGivenName}
	for _, c := range parts {
		c.assign(opposite[c.Role], field, reason)
	}
}

// alignNames turns one file's names round if its given names are the other
// file's surnames. This works for names that are in no list.
func alignNames(a, b *file, field string) {
	givenA, surnamesA := a.nameWords(field)
	givenB, surnamesB := b.nameWords(field)
	if min(len(givenA), len(givenB)) < someRows {
		return
	}
	ga, sa, gb, sb := tally(givenA), tally(surnamesA), tally(givenB), tally(surnamesB)
	if overlap(ga, sb)+overlap(sa, gb) < 0.1+2*(overlap(ga, gb)+overlap(sa, sb)) {
		return
	}
	wrong := b
	if givenness(givenA)-givenness(surnamesA) < givenness(givenB)-givenness(surnamesB) {
		wrong = a
	}
	wrong.turnName(field, "the other file has given names and surnames the other way round")
}
