package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/text"
)

// The fields that have set names.
const (
	fieldName         = "name"
	fieldMother       = "mother"
	fieldFather       = "father"
	fieldBirthDate    = "birth_date"
	fieldSex          = "sex"
	fieldAddress      = "address"
	fieldMunicipality = "municipality"
	fieldPostcode     = "postcode"
)

const (
	byHeader  = "from the header"
	otherName = "another name of the person"
	byValues  = "from the values"
)

var (
	nameRoles  = []Role{RoleFullName, RoleGivenName, RoleMiddleName, RoleSurname, RoleSuffix}
	birthRoles = []Role{RoleBirthDate, RoleBirthYear, RoleBirthMonth, RoleBirthDay, RoleAge, RoleAgeDate}
	nameFields = []string{fieldName, fieldMother, fieldFather}
	otherKinds = map[Role]Kind{
		RoleSex: Sex, RoleMunicipality: Municipality, RoleAddress: Address, RolePostcode: Postcode,
		RoleNumber: Number, RoleContact: Contact, RoleCategory: Category, RoleText: Text,
	}
)

// kindOf returns the kind of the field that a role feeds, if it feeds one.
func kindOf(role Role, field string) (Kind, bool) {
	switch {
	case slices.Contains(nameRoles, role) && field == fieldName:
		return Name, true
	case slices.Contains(nameRoles, role):
		return ParentName, true
	case slices.Contains(birthRoles, role):
		return BirthDate, true
	}
	kind, ok := otherKinds[role]
	return kind, ok
}

func (c *column) kind() Kind {
	kind, _ := kindOf(c.Role, c.Field)
	return kind
}

// String returns the kind in words.
func (k Kind) String() string {
	words := [...]string{"name", "parent's name", "birth date", "sex", "municipality", "address",
		"postcode", "personal number", "contact", "category", "text"}
	if int(k) >= len(words) {
		return fmt.Sprintf("kind %d", k)
	}
	return words[k]
}

// fieldFor returns the field that the column feeds in a role, before the other
// file has a say.
func (c *column) fieldFor(role Role) string {
	switch {
	case slices.Contains(nameRoles, role) && c.has(tMother):
		return fieldMother
	case slices.Contains(nameRoles, role) && c.has(tFather):
		return fieldFather
	case slices.Contains(nameRoles, role):
		return fieldName
	case slices.Contains(birthRoles, role):
		return fieldBirthDate
	case role == RoleMunicipality && c.has(tBirth):
		return "birth_" + fieldMunicipality
	case role == RoleSex || role == RoleAddress || role == RoleMunicipality || role == RolePostcode:
		return string(role)
	case role == RoleContact && c.mostly(isEmail):
		return "email"
	case role == RoleContact:
		return cmp.Or(c.topic, "phone")
	}
	spelt := strings.Join(fieldWord.FindAllString(string(text.Fold(nil, []byte(c.Header))), -1), "_")
	field := cmp.Or(c.subject(), strings.ToLower(spelt), fmt.Sprint("column_", c.index+1))
	if slices.Contains(nameFields, field) || slices.Contains([]string{fieldBirthDate, fieldSex, fieldAddress, fieldMunicipality, fieldPostcode}, field) {
		return field + "_" + string(role)
	}
	return field
}

func (c *column) take(role Role, reason string) { c.assign(role, c.fieldFor(role), reason) }

// guess gives the column the role that it suggests by itself.
func (c *column) guess() {
	switch {
	case c.fixed():
		c.Role, c.Reason = c.setting.Role, "set in the config"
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
	case parent:
		return RoleIgnore, "describes a parent"
	case c.has(tSex):
		return RoleSex, ""
	case c.has(tContact) && (c.topic == "email" || c.allows(hasDigit)):
		return RoleContact, ""
	case (c.has(tPersonal) || slices.Contains(c.words, "TAX") && c.has(tID|tNumber)) && !c.has(timeTags) && c.allows(hasDigit):
		return RoleNumber, ""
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
	case c.has(nameTags) && c.allows(isWords) && (!c.unknown || c.filled == 0 || c.variety() > 0.5 || c.nameLikeness() > 0.2):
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

// chooseID picks the column that names the rows.
func (f *file) chooseID() {
	if len(f.with(RoleID)) > 0 {
		return
	}
	rank := func(c *column) float64 {
		unique := len(c.counts) == len(c.cells)
		named := c.has(tID) && !c.has(tGroup|tOther|tMother|tFather|tPlace) && c.Role == RoleIgnore
		switch {
		case c.fixed() || c.fill() < 0.5:
			return 0
		case text.Key(c.Header) == "ID":
			return 6
		case named && unique && c.only(tID|tNumber):
			return 5
		case named && unique && c.meanWords() < 2:
			return 4
		case named && c.only(tID|tNumber) && !c.has(tFiller) && c.variety() > 0.5:
			return 3
		case c.vague && c.Role == RoleIgnore && c.sequential():
			return 2
		case c.Header == "" && c.index == 0 && unique && c.mostly(isSerial):
			return 1
		}
		return 0
	}
	if c := best(f.columns, rank); c != nil && rank(c) > 0 {
		c.take(RoleID, "names the rows")
	}
}

// chooseMunicipality prefers the place of residence to any other.
func (f *file) chooseMunicipality() {
	keepBest(f.feeding(fieldMunicipality), func(c *column) float64 {
		if c.has(tHome) {
			return 1 + c.fill()
		}
		return c.fill()
	})
}

// checkHeader refuses a file whose first row is plainly data.
func (f *file) checkHeader() error {
	var data []string
	headers := 0
	for _, c := range f.columns {
		key := text.Key(c.Header)
		_, numeric := integer(key)
		switch {
		case c.setting != Setting{} || c.tags != 0 && !c.unknown || c.mute && len(key) > 1 && !numeric && c.counts[key] == 0 && !c.sequential():
			headers++
		case isDate(c.Header) || isEmail(c.Header) || numeric && len(key) > 4 || !numeric && c.counts[key] > 0 || isKnownName(c.Header):
			data = append(data, c.Header)
		}
	}
	if len(data) > headers && len(data) >= min(2, len(f.columns)) {
		return fmt.Errorf("%s: the first row holds data, such as %q, and not the names of the columns; add a header row", f.path, data[0])
	}
	return nil
}
