package schema

import "slices"

const eventDate = "the date or time of an event"

// wellFilled is the share of birth dates past which an age adds nothing.
const wellFilled = 0.9

// birthRole returns the part of a birth date that the column holds, or "".
func (c *column) birthRole() Role {
	switch {
	case c.holdsDates():
		return RoleBirthDate
	case c.has(tYear) || c.mostly(isYear):
		return RoleBirthYear
	case c.has(tMonth) && c.allows(isMonth) || !c.has(tDay) && c.filled >= enoughRows && c.mostly(isMonth):
		return RoleBirthMonth
	case c.has(tDay) && c.allows(isDay) || c.mostly(isDay):
		return RoleBirthDay
	case c.allows(isDated) || c.has(tDate):
		return RoleBirthDate
	}
	return ""
}

// findBirth looks for a birth date under headers that do not speak of birth.
func (f *file) findBirth() {
	// The births in a register of people span a generation or more.
	const generation = 20
	if len(f.with(RoleBirthDate, RoleBirthYear)) > 0 {
		return
	}
	unexplained := f.where(func(c *column) bool {
		mayBeBirth := c.vague && !c.has(tEvent) || c.only(timeTags) || c.mayBeCutBirth()
		return c.Reason == eventDate && mayBeBirth && c.mostly(isDated) && !c.has(tMonth|tDay)
	})
	// Of several dates, birth comes first.
	c := best(unexplained, func(c *column) float64 { return -c.meanYear() })
	if c == nil || len(f.with(RoleAge)) > 0 && !c.mayBeCutBirth() {
		return
	}
	if tooFew := c.filled < someRows && len(unexplained) == 1; !tooFew && c.yearSpan() < generation {
		return
	}
	if !c.mostly(isYear) {
		c.take(RoleBirthDate, "a date that no header explains, taken for birth")
		return
	}
	c.take(RoleBirthYear, "a year that no header explains, taken for birth")
	for _, part := range f.columns {
		near := part.open() && part.distance(c) <= 2
		switch {
		case part.only(tMonth) && part.has(tMonth) ||
			near && part.mostly(isMonth) && len(part.counts) >= 10 && part.even():
			part.take(RoleBirthMonth, "goes with the year of birth")
		case part.only(tDay) && part.has(tDay) || near && part.mostly(isDay) && len(part.counts) >= 25 && part.even():
			part.take(RoleBirthDay, "goes with the year of birth")
		}
	}
}

func (c *column) meanYear() float64 {
	total, dated := 0, 0
	for _, value := range c.values {
		if year := yearOf(value); year != 0 {
			total, dated = total+year, dated+1
		}
	}
	return ratio(total, dated)
}

// findAge looks for an unexplained number that is the years from birth to a
// date, in the rows that have all three.
func (f *file) findAge() {
	births := f.with(RoleBirthDate, RoleBirthYear)
	if len(births) == 0 || births[0].fill() > wellFilled || len(f.with(RoleAge, RoleAgeDate)) > 0 {
		return
	}
	for _, age := range f.searched(func(c *column) bool { return c.open() && c.mostly(isAge) }) {
		for _, when := range f.searched(func(c *column) bool { return c.Reason == eventDate }) {
			tried, fitted := 0, 0
			for r, cell := range age.cells {
				bothDated := births[0].cells[r] != "" && when.cells[r] != ""
				if years, ok := integer(cell); ok && bothDated && tried < enoughRows {
					tried++
					if gap := yearOf(when.cells[r]) - yearOf(births[0].cells[r]) - years; gap == 0 || gap == 1 {
						fitted++
					}
				}
			}
			if fitted >= someRows && 2*fitted > tried {
				age.take(RoleAge, "the years from birth to "+when.label())
				when.take(RoleAgeDate, "dates the age in "+age.label())
				return
			}
		}
	}
}

// arrangeBirth keeps one column for each part of the birth date, and an age
// only where it is needed and has a date to go with it.
func (f *file) arrangeBirth() {
	for _, role := range birthRoles {
		keepBest(f.with(role), (*column).fill)
	}
	ages := f.with(RoleAge)
	if len(ages) == 0 {
		for _, c := range f.with(RoleAgeDate) {
			c.drop("no column holds an age")
		}
		return
	}
	age := ages[0]
	if len(f.with(RoleAgeDate)) > 0 {
		return
	}
	filled := func(c *column) bool { return c.fill() > wellFilled }
	if !age.fixed() && slices.ContainsFunc(f.with(RoleBirthDate, RoleBirthYear), filled) {
		age.leaveOut("the birth date says more")
		return
	}
	related := func(c *column) bool {
		shared := func(word string) bool { return len(word) > 2 && slices.Contains(age.words, word) }
		return slices.ContainsFunc(c.words, shared)
	}
	dates := f.where(func(c *column) bool {
		return c.Reason == eventDate && c.mostly(isDated) && !c.has(tMonth|tDay) && (related(c) || !c.has(tUpkeep))
	})
	if when := best(dates, func(c *column) float64 { return 2*bit(related(c)) + bit(c.fill() > 0.8) }); when != nil {
		when.take(RoleAgeDate, "dates the age in "+age.label())
	} else {
		age.drop("an age with no date for it")
	}
}
