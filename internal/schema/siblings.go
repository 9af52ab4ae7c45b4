package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
)

// CheckTellsSiblingsApart returns an error if the fields point to a family and none points to one of its members.
// Siblings would then be taken for one person, with nothing to show it. Codes alone point to no family, and pass.
func (s *Schema) CheckTellsSiblingsApart() error {
	var names []string
	family := false
	for _, field := range s.Fields {
		if s.tellsSiblingsApart(field) {
			return nil
		}
		family = family || field.Kind.Spec().Identifies
		if field.Kind == kind.Name {
			names = append(names, "surname")
		} else {
			names = append(names, field.Name)
		}
	}
	if !family {
		return nil
	}
	return fmt.Errorf("siblings cannot be told apart by what is compared (%s); "+
		"add a column with the given name, the birth date or a personal number, or, to link mothers or households, "+
		`give their column the role of the person's own name with Options.Config, in a line such as `+
		`COLUMN = { role = "name", field = "name" }`, strings.Join(names, ", "))
}

func (s *Schema) tellsSiblingsApart(field Field) bool {
	switch field.Kind {
	case kind.Name:
		return !slices.ContainsFunc(s.Files, Layout.lacksGivenName)
	case kind.BirthDate, kind.Text: // a text may hold anything
		return true
	case kind.Contact:
		return field.Name == fieldEmail
	}
	return field.Kind.Spec().Personal
}

func (l Layout) lacksGivenName() bool {
	return !slices.ContainsFunc(l.Columns, func(c Column) bool {
		return c.Field == fieldName && c.Role != RoleSurname && c.Role != RoleSuffix
	})
}
