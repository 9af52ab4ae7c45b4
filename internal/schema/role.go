package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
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
	fieldBirthplace   = "birth_municipality"
	fieldPostcode     = "postcode"
	fieldEmail        = "email"
)

// ByConfig is the reason of a column whose role the config set.
const ByConfig = "set in the config"

const (
	byHeader  = "from the header"
	otherName = "another name of the person"
	byValues  = "from the values"
)

var (
	nameRoles  = []Role{RoleFullName, RoleGivenName, RoleMiddleName, RoleSurname, RoleSuffix}
	birthRoles = []Role{RoleBirthDate, RoleBirthYear, RoleBirthMonth, RoleBirthDay, RoleAge, RoleAgeDate}
	nameFields = []string{fieldName, fieldMother, fieldFather}
	// otherKinds has the roles that are a kind of field by themselves.
	otherKinds = func() map[Role]kind.Kind {
		kinds := map[Role]kind.Kind{}
		for k := range kind.All {
			if role := k.Spec().Role; role != "" {
				kinds[Role(role)] = k
			}
		}
		return kinds
	}()
)

// kindOf returns the kind of the field that a role feeds, if it feeds one.
func kindOf(role Role, field string) (kind.Kind, bool) {
	switch {
	case slices.Contains(nameRoles, role) && field == fieldName:
		return kind.Name, true
	case slices.Contains(nameRoles, role):
		return kind.ParentName, true
	case slices.Contains(birthRoles, role):
		return kind.BirthDate, true
	case slices.Contains(eventRoles, role):
		return kind.Event, true
	}
	k, ok := otherKinds[role]
	return k, ok
}

func (c *column) kind() kind.Kind {
	k, _ := kindOf(c.Role, c.Field)
	return k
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
	case slices.Contains(eventRoles, role):
		return fieldEventOrder
	case role == RoleMunicipality && c.has(tBirth):
		return fieldBirthplace
	case role == RoleSex || role == RoleAddress || role == RoleMunicipality || role == RolePostcode:
		return string(role)
	case role == RoleSharedNumber && c.has(tMother|tFather):
		return c.fieldFor(RoleFullName) + "_number"
	case role == RoleDate && c.has(tBirth) && c.has(tMother|tFather):
		return c.fieldFor(RoleFullName) + "_" + fieldBirthDate
	case role == RoleContact && c.mostly(isEmail):
		return fieldEmail
	case role == RoleContact:
		return cmp.Or(c.topic, "phone")
	}
	spelt := strings.Join(fieldWord.FindAllString(string(text.Fold(nil, []byte(c.Header))), -1), "_")
	field := cmp.Or(c.subject(), strings.ToLower(spelt), fmt.Sprint("column_", c.index+1))
	others := []string{fieldBirthDate, fieldSex, fieldAddress, fieldMunicipality, fieldPostcode}
	if slices.Contains(nameFields, field) || slices.Contains(others, field) {
		return field + "_" + string(role)
	}
	return field
}

func (c *column) take(role Role, reason string) { c.assign(role, c.fieldFor(role), reason) }

// feeds reports whether a column in the role feeds a field.
func (r Role) feeds() bool {
	_, feeds := kindOf(r, "")
	return feeds
}
