package schema

import (
	"cmp"
	"slices"
)

// guess gives the column the role that it suggests by itself.
func (c *column) guess() {
	if c.setting.Role == RoleBirthDate || !c.fixed() && c.has(tBirth) && (c.has(tDate) || c.only(tBirth)) {
		c.spellNumbers()
	}
	switch {
	case c.fixed():
		c.Role, c.Reason = c.setting.Role, ByConfig
		c.rename(c.fieldFor(c.Role))
	case c.filled == 0 && len(c.cells) >= enoughRows:
		c.leaveOut("empty")
	case c.guessFromHeader():
	case c.filled == 0:
		c.leaveOut("empty")
	default:
		c.vague = true
		c.guessFromValues()
	}
}

// guessFromHeader reports whether the header names a role that the values allow.
func (c *column) guessFromHeader() bool {
	role, reason := c.headerRole()
	if role != "" {
		c.take(role, cmp.Or(reason, byHeader))
	}
	return role != ""
}

const (
	nameTags = tName | tGiven | tMiddle | tSurname | tSuffix
	timeTags = tDate | tYear | tMonth | tDay
)

func (c *column) headerRole() (role Role, reason string) {
	parent := c.has(tMother | tFather)
	personal := c.has(tPersonal) || slices.Contains(c.words, "TAX") && c.has(tID|tNumber)
	located := c.has(tPlace | tAddress | tStreet | tHouse | tUnit | tPostcode)
	switch {
	case c.has(tOther):
		return RoleIgnore, "describes someone or something else"
	case c.has(tDerived):
		return RoleIgnore, "a title, or derived from another column"
	case c.has(tNotes):
		return RoleIgnore, "free text"
	case c.has(tAmount):
		return RoleIgnore, "an amount"
	case parent && (c.has(nameTags) || c.only(tMother|tFather)) && !located && c.allows(isWords):
		return c.nameRole(), ""
	case parent && personal && !c.has(timeTags) && c.allows(hasDigit):
		return RoleSharedNumber, "a parent's number, which siblings share"
	case parent && c.has(tBirth) && c.holdsDates():
		return RoleDate, "a parent's birth date"
	case parent:
		return RoleIgnore, "describes a parent"
	case c.has(tSex):
		return RoleSex, ""
	case c.has(tContact) && (c.topic == "email" || c.allows(hasDigit)):
		return RoleContact, ""
	case personal && !c.has(timeTags) && c.allows(hasDigit):
		return RoleNumber, ""
	case located && c.has(tDate) && !c.has(tBirth) && c.holdsDates(): // DTATESTADO is no ESTADO
		return RoleIgnore, eventDate
	case located && c.has(tEvent):
		return RoleIgnore, "the place of an event"
	case c.has(tPostcode):
		return RolePostcode, ""
	case c.topic == "city" && c.mostly(isIBGE):
		return RoleMunicipality, "from the header and the values"
	case c.has(tPlace):
		return c.plainRole(), ""
	case c.has(tID|tGroup) && c.subject() == "":
		return RoleIgnore, "an identifier, which is never evidence"
	case c.has(tAddress|tStreet|tUnit) || c.has(tHouse) && c.has(tNumber|tName):
		return RoleAddress, ""
	case c.has(tAge) && c.allows(isAge):
		return RoleAge, ""
	case c.has(tAge):
		return RoleIgnore, "not an age in years"
	case c.has(tBirth) && (c.has(timeTags) || c.only(tBirth)) && c.birthRole() != "":
		return c.birthRole(), ""
	case c.has(timeTags|tUpkeep) && !c.has(nameTags) && (c.allows(isDated) || c.has(tMonth|tDay|tUpkeep)):
		return RoleIgnore, eventDate
	case c.subject() != "":
		return c.plainRole(), ""
	case c.has(nameTags) && c.has(tAlias|tBirth) && c.allows(isWords):
		return RoleText, otherName
	case c.has(nameTags) && c.allows(isWords) && c.mayNamePeople():
		return c.nameRole(), ""
	}
	return "", ""
}

func (c *column) guessFromValues() {
	width, uniform := c.width()
	numeric := !c.mostly(hasLetter) && c.mostly(hasDigit)
	switch {
	case c.mostly(isEmail) || c.mostly(isPhone):
		c.take(RoleContact, byValues)
	case c.mostly(isSexLabel) && len(c.counts) > 1:
		c.take(RoleSex, byValues)
	case c.holdsDates() || c.mostly(isYear) && c.variety() < 1 || c.mostly(isTime):
		c.leaveOut(eventDate)
	case c.sequential():
		c.leaveOut("an identifier, which is never evidence")
	case c.has(tEvent) && c.has(tNumber) && numeric:
		c.leaveOut("the number of an event")
	case c.mostly(isIBGE) && (width == 7 || c.filled >= someRows && c.variety() < 1):
		c.take(RoleMunicipality, byValues)
	case c.mostly(isPostcode):
		c.take(RolePostcode, byValues)
	case c.meanWords() > 8:
		c.leaveOut("free text")
	case share(c.values, isStreet) > 0.4:
		c.take(RoleAddress, byValues)
	case c.mostly(isAmount):
		c.leaveOut("an amount")
	case c.mostly(hasDigit) && c.meanWords() < 4 && width >= 6 && uniform > 0.8 && c.variety() > 0.5:
		c.take(RoleNumber, byValues)
	case numeric && uniform < 0.8 && c.filled >= enoughRows && c.variety() > 0.7:
		c.leaveOut("an amount or an identifier")
	default:
		c.take(c.plainRole(), byValues)
	}
}

// plainRole tells words, which can be mistyped, from codes and short lists.
func (c *column) plainRole() Role {
	few := c.filled >= enoughRows && len(c.counts) <= 12
	if few || c.mostly(func(value string) bool {
		return len(value) <= 3 || !hasLetter(value) || len(value) <= 6 && hasDigit(value)
	}) {
		return RoleCategory
	}
	return RoleText
}

// open reports whether nothing better than text or category was made of a column.
func (c *column) open() bool { return c.vague && (c.Role == RoleText || c.Role == RoleCategory) }

// mayNamePeople reports whether a column headed as a name may hold people's names. If the header has
// an unknown word, as "ward_name" does, the values must be varied or look like names.
func (c *column) mayNamePeople() bool {
	return !c.unknown || c.filled == 0 || c.variety() > 0.5 || c.nameLikeness() > 0.2
}
