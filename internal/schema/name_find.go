package schema

import "slices"

// findNames looks for names in the columns whose headers do not tell, if no
// header does.
func (f *file) findNames() {
	wordy := f.searched(func(c *column) bool { return c.open() && c.mostly(isWords) })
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
	// A column of unlisted names is found by its nearness to a column of listed ones.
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
		beforeLast := last != nil && c.index+1 == last.index
		if c.open() && slices.Contains(given, c) && c.womenOnly() && !first.womenOnly() {
			c.assign(RoleGivenName, fieldMother, byValues)
		} else if c.open() && c.index == first.index+1 && (slices.Contains(given, c) || beforeLast) {
			c.take(RoleMiddleName, "follows the given name")
		}
	}
}

// findCutParents knows CadÚnico's NOM_COMPLETO_MAE_PESSOA and NOM_COMPLETO_PAI_PESSOA
// once a DBF has cut them to ten characters: they follow the person's name, in that order.
func (f *file) findCutParents() {
	full := f.feeding(fieldName, RoleFullName)
	for _, c := range full[min(1, len(full)):] {
		if !c.cut || !slices.Contains(c.words, "COMPLETO") || together(full[0], c, sameStart) > 0.5 {
			continue
		}
		if len(f.feeding(fieldMother)) == 0 && c.shareOfSex('M') < 0.5 {
			c.assign(RoleFullName, fieldMother, "a header cut short, taken for the mother's name")
		} else if len(f.feeding(fieldFather)) == 0 && c.shareOfSex('F') < 0.5 {
			c.assign(RoleFullName, fieldFather, "a header cut short, taken for the father's name")
		}
	}
}

// findMother looks for the mother's name under a header that says nothing.
func (f *file) findMother(own *column, wordy []*column) {
	if len(f.feeding(fieldMother)) > 0 {
		return
	}
	for _, c := range wordy {
		if c.Role == RoleText && c.meanWords() > 1.7 && c.womenOnly() && together(own, c, sameStart) < 0.5 {
			c.assign(RoleFullName, fieldMother, "holds only women's names")
			return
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
