package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Value is what one row has in one field.
type Value struct {
	// text is as the file has it, unless it is a code or a date, which have one spelling here.
	text string
	// cleaned is empty for a missing value or a placeholder.
	cleaned []uint64
	// fromAge marks a year of birth that may be one out.
	fromAge bool
}

// maxShown bounds the characters of a value, since marking them takes quadratic time.
const maxShown = 200

// Values returns a row's value in each field. The cleaner is for the same file of the schema.
func Values(s *schema.Schema, file int, cleaner *clean.Cleaner, cells [][]byte) []Value {
	record := clean.Record(cleaner.Append(nil, cells))
	values := make([]Value, len(s.Fields))
	for f, field := range s.Fields {
		v := Value{text: written(s.Files[file], field.Name, cells), cleaned: record.Field(f)}
		switch {
		case len(v.cleaned) == 0:
		case field.Kind == kind.BirthDate:
			d := clean.Date(v.cleaned[0])
			v.text, v.fromAge = (d &^ clean.FromAge).String(), d&clean.FromAge != 0
		case field.Kind == kind.Sex || field.Kind == kind.Municipality:
			v.text = string(clean.Text(v.cleaned))
		}
		if cut := fmt.Sprintf("%.*s", maxShown, v.text); len(cut) < len(v.text) {
			v.text = cut + "…"
		}
		values[f] = v
	}
	return values
}

var nameParts = []schema.Role{schema.RoleGivenName, schema.RoleMiddleName, schema.RoleSurname, schema.RoleSuffix}

// written joins the cells that feed a field. The parts of a name serve where the whole is empty.
func written(layout schema.Layout, field string, cells [][]byte) string {
	var whole []string
	parts := make([][]string, len(nameParts))
	for i, column := range layout.Columns {
		if column.Field != field || len(cells[i]) == 0 {
			continue
		}
		if part := slices.Index(nameParts, column.Role); part >= 0 {
			parts[part] = append(parts[part], string(cells[i]))
		} else {
			whole = append(whole, string(cells[i]))
		}
	}
	return cmp.Or(strings.Join(whole, " "), strings.Join(slices.Concat(parts...), " "))
}
