package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Value is what one row has in one field.
type Value struct {
	// texts are the first value and any further ones as the file has them, but codes and dates have one spelling.
	texts []string
	// cleaned is empty for a missing value or a placeholder.
	cleaned [][]uint64
	// fromAge marks a year of birth that may be one out.
	fromAge bool
}

// Values returns a row's value in each field. The cleaner is for the same file of the schema.
func Values(s *schema.Schema, file int, cleaner *clean.Cleaner, cells [][]byte) []Value {
	record := clean.Record(cleaner.Append(nil, cells))
	values := make([]Value, len(s.Fields))
	for f, field := range s.Fields {
		v := &values[f]
		v.cleaned = record.AppendValues(nil, f, len(s.Fields))
		v.texts = written(s.Files[file], field.Name, cells)
		if len(v.cleaned) > 0 && (len(v.texts) == 0 || hasOneSpelling(field.Kind)) {
			v.texts = nil
			for _, cleaned := range v.cleaned {
				v.texts = append(v.texts, spell(field.Kind, cleaned))
			}
			v.fromAge = field.Kind == kind.BirthDate && clean.Date(v.cleaned[0][0])&clean.FromAge != 0
		}
	}
	dropRelatives(s.Fields, values)
	return values
}

func isDate(k kind.Kind) bool { return k == kind.BirthDate || k == kind.OtherDate }

func hasOneSpelling(k kind.Kind) bool {
	return isDate(k) || k == kind.Sex || k == kind.Municipality || k == kind.Amount
}

// spell writes a cleaned value. That is also how a name shows that has no column, as a father's after S/O.
func spell(k kind.Kind, cleaned []uint64) string {
	switch k.Spec().Cleaning {
	case kind.AsName:
		return strings.Trim(clean.Name(cleaned).String(), "_ ")
	case kind.AsDate:
		return (clean.Date(cleaned[0]) &^ clean.FromAge).String()
	case kind.AsDay:
		digits := string(clean.Text(cleaned))
		year := len(digits) - len("mmdd")
		return digits[:year] + "-" + digits[year:year+2] + "-" + digits[year+2:]
	}
	return string(clean.Text(cleaned))
}

// dropRelatives takes a father or a husband out of the person's own name, if he shows in a field of his own.
func dropRelatives(fields []schema.Field, values []Value) {
	for f, field := range fields {
		for i := 0; field.Kind == kind.Name && i < len(values[f].texts); i++ {
			own, relation, _ := names.CutRelative([]byte(values[f].texts[i]))
			if slices.ContainsFunc(fields, func(other schema.Field) bool { return other.Name == string(relation) }) {
				values[f].texts[i] = strings.TrimRight(string(own), " ,(")
			}
		}
	}
}

var nameParts = []schema.Role{schema.RoleGivenName, schema.RoleMiddleName, schema.RoleSurname, schema.RoleSuffix}

// pieces holds the cells of one value: those of each of the nameParts, and last those of the whole.
type pieces [5]string

// String returns the whole, or its parts where that is empty.
func (p pieces) String() string {
	return cmp.Or(p[len(nameParts)], strings.Join(strings.Fields(strings.Join(p[:len(nameParts)], " ")), " "))
}

// written returns the different values that a row's cells give a field, the first value first.
func written(layout schema.Layout, field string, cells [][]byte) (texts []string) {
	// A value is known by the number of its columns and by its place in their lists.
	values := map[[2]int]pieces{}
	var keys [][2]int
	for i, column := range layout.Columns {
		if column.Field != field {
			continue
		}
		items, part := [][]byte{cells[i]}, slices.Index(nameParts, column.Role)
		if column.List {
			items = schema.AppendItems(nil, cells[i], column.Role, clean.MaxValues)
		}
		if part < 0 {
			part = len(nameParts)
		}
		for k, item := range items {
			if key := [2]int{column.Further, k}; len(item) > 0 {
				value := values[key]
				value[part] = strings.TrimSpace(value[part] + " " + string(item))
				values[key], keys = value, append(keys, key)
			}
		}
	}
	slices.SortFunc(keys, func(x, y [2]int) int { return slices.Compare(x[:], y[:]) })
	for _, key := range keys {
		value := values[key]
		for part := range nameParts { // a former surname goes with the given name
			value[part] = cmp.Or(value[part], values[[2]int{}][part])
		}
		if text := value.String(); !slices.Contains(texts, text) && len(texts) < clean.MaxValues {
			texts = append(texts, text)
		}
	}
	return texts
}
