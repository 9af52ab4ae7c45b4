package audit

import (
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Source is the table that a CLK file was made from.
type Source struct {
	Fields []schema.Field
	Record func(row int) clean.Record
}

// part is something that a CLK may encode. The file does not say which parts it does.
type part struct {
	field int
	label string
	// text is empty for a missing value.
	text func(row int) string
}

func (s Source) parts() (parts []part) {
	for f, field := range s.Fields {
		add := func(label string, spell func(value []uint64) string) {
			parts = append(parts, part{f, field.Name + label, func(row int) string {
				if value := s.Record(row).Field(f); len(value) > 0 {
					return spell(value)
				}
				return ""
			}})
		}
		switch {
		case field.Kind.IsName():
			add(" (given name)", func(value []uint64) string { return clean.Name(value).Given().String() })
			add(" (other words)", func(value []uint64) string {
				_, rest, _ := strings.Cut(clean.Name(value).String(), " ")
				return strings.TrimSuffix(rest, "_")
			})
		case field.Kind == kind.BirthDate:
			add("", func(value []uint64) string { return clean.Date(value[0]).String() })
		default:
			add("", func(value []uint64) string { return string(clean.Text(value)) })
		}
	}
	return parts
}
