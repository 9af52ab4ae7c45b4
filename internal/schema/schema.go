// Package schema works out what each column of a table means and which columns
// of several tables describe the same thing.
//
// A column has a role. One or more columns of each file feed a field, which is
// what gets compared: "given_name" and "surname" in one file and "name" in the
// other all feed the field "name".
package schema

import (
	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// MaxFields is the most fields that a linkage compares.
const MaxFields = 24

// Role says what a column holds. The values are the words used in a config.
type Role string

// The roles of columns.
const (
	RoleIgnore Role = "ignore"
	RoleID     Role = "id"
	// RolePersonID is for a column whose equal values mark the rows of one person.
	RolePersonID Role = "person_id"

	// Columns of a name feed the field "name", "mother" or "father".
	RoleFullName   Role = "name"
	RoleGivenName  Role = "given_name"
	RoleMiddleName Role = "middle_name"
	RoleSurname    Role = "surname"
	RoleSuffix     Role = "name_suffix"

	RoleBirthDate  Role = "birth_date"
	RoleBirthYear  Role = "birth_year"
	RoleBirthMonth Role = "birth_month"
	RoleBirthDay   Role = "birth_day"
	RoleAge        Role = "age"      // in years, on the date in the RoleAgeDate column
	RoleAgeDate    Role = "age_date" // a date or a year; used only to turn an age into a birth year

	// A date in each of two files feeds the field "event_order". The config may say which comes first.
	RoleEventDate   Role = "event_date"
	RoleEarlierDate Role = "earlier_date" // such as an admission
	RoleLaterDate   Role = "later_date"   // such as a death

	RoleSex          Role = "sex"
	RoleMunicipality Role = "municipality" // an IBGE code of 6 or 7 digits
	RoleAddress      Role = "address"
	RolePostcode     Role = "postcode"
	RoleNumber       Role = "personal_number"
	RoleSharedNumber Role = "shared_number" // a parent's or a household's
	RoleContact      Role = "contact"       // a telephone or e-mail, which a household may share
	RoleCategory     Role = "category"
	RoleText         Role = "text"
	RoleAmount       Role = "amount"     // a measurement, which agrees within a tolerance
	RoleDate         Role = "other_date" // a date that one person's rows share, such as that of death
)

// Field is one thing compared between two rows.
type Field struct {
	Name string    `json:"Name"`
	Kind kind.Kind `json:"Kind"`
	// OptionalMiddle is true for a name whose middle words have a column of their
	// own in some file. There an empty one is missing; it does not say that there are none.
	OptionalMiddle bool `json:"OptionalMiddle"`
	// ListsChanges is true if every file has columns for further values, such as former surnames.
	ListsChanges bool `json:"ListsChanges,omitzero"`
	// Incidental is true of a field that only some files of a layout give rise to, so that a model may lack or add it.
	Incidental bool `json:"Incidental,omitzero"`
	// Tolerance is the gap within which two amounts agree.
	Tolerance float64 `json:"Tolerance,omitzero"`
}

// Column is what was made of one column of a file.
type Column struct {
	Header string `json:"Header"`
	Role   Role   `json:"Role"`
	// Field names the field that the column feeds. It is empty for the id and
	// for a column that is left out.
	Field string `json:"Field"`
	// DateOrder settles dates such as 03/04/1984.
	DateOrder date.Order `json:"DateOrder"`
	// Numbers settles dates such as 1984, which may be a year or a count of days.
	Numbers date.Numbers `json:"Numbers,omitzero"`
	// SurnameFirst marks full names written as "SILVA, Maria" or "SILVA Maria".
	SurnameFirst bool `json:"SurnameFirst"`
	// Female is the numeric code for women in a sex column, if it is not 2.
	Female string `json:"Female"`
	Reading
	// Further is zero for a column of the field's first value. The columns of a further value, such as
	// a former name, share a higher number.
	Further int `json:"Further,omitzero"`
	// List marks a column whose cells may hold several values.
	List bool `json:"List,omitzero"`
	// Reason tells the user why the column got its role or was left out.
	Reason string `json:"Reason"`
}

// Layout describes one file. Columns is in the order of the file's header.
//
// Several columns that feed one field in the same role are joined in that
// order: two surnames, or a house number and a street. Where a field has both
// a whole and its parts (a full name and a surname; a date and a year), the
// parts serve for the rows in which the whole is empty.
type Layout struct {
	// Source names a pooled file, and OneRowPerPerson says that no person has two rows in it.
	Source          string   `json:"Source,omitzero"`
	OneRowPerPerson bool     `json:"OneRowPerPerson,omitzero"`
	Columns         []Column `json:"Columns"`
}

// Schema describes a whole job: the fields that its files have in common, and one
// layout for each file.
type Schema struct {
	// Fields come in the order of their kinds, then of their names.
	Fields []Field  `json:"Fields"`
	Files  []Layout `json:"Files"`
	// Nicknames holds the config's additions to the built-in list. Each group
	// is a name followed by its short forms.
	Nicknames [][]string `json:"Nicknames"`
	// Missing holds the config's additions to the built-in placeholders.
	Missing []string `json:"Missing"`
	// KeepsRelatives leaves the words of "Sita W/O Manoj" in one name, for an index that has no field for him.
	KeepsRelatives bool    `json:"-"`
	Learned        Learned `json:"-"`
}

// ID returns the index of the id column, or -1 if rows go by their numbers.
func (l Layout) ID() int {
	for i, column := range l.Columns {
		if column.Role == RoleID {
			return i
		}
	}
	return -1
}

// LeaveOut ignores the columns that feed a field, which is then missing in every row.
func (s *Schema) LeaveOut(field int, reason string) {
	for _, layout := range s.Files {
		for i, column := range layout.Columns {
			if column.Field == s.Fields[field].Name {
				layout.Columns[i] = Column{Header: column.Header, Role: RoleIgnore, Reason: reason}
			}
		}
	}
}
