package schema

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

// IsMother reports whether the field holds the mother's name.
func (f Field) IsMother() bool { return f.Kind == kind.ParentName && f.Name == fieldMother }

// namesMothers reports whether one name in a hundred, or more, is such as "RN DE MARIA SILVA".
func (f *file) namesMothers() bool {
	var d names.Description
	for _, c := range f.feeding(fieldName, RoleFullName, RoleGivenName) {
		mothers := 0
		for _, cell := range c.cells {
			d.Cells = [names.Parts][]byte{names.Whole: text.Fold(nil, []byte(cell))}
			if d.Read() && len(d.Mother) > 0 {
				mothers++
			}
		}
		if mothers > 0 && 100*mothers >= c.filled {
			return true
		}
	}
	return false
}

// impliesMother reports whether the mother's name can be compared though some file has no column for it.
func impliesMother(files []*file, config *Config) bool {
	lacking := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return len(f.feeding(fieldMother)) > 0 })
	unnamed := func(f *file) bool { return len(f.feeding(fieldName)) == 0 }
	if config.EncodedAlone || len(config.Fields) > 0 || len(lacking) == 0 || slices.ContainsFunc(files, unnamed) {
		return false
	}
	return !slices.ContainsFunc(lacking, func(f *file) bool { return !f.namesMothers() })
}

func byKindAndName(a, b Field) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
}

// FitTo gives the schema the incidental fields of a saved model, and no others.
// A field that no column feeds is missing in every row.
func (s *Schema) FitTo(model []Field) {
	has := func(fields []Field, f Field) bool {
		return slices.ContainsFunc(fields, func(g Field) bool { return byKindAndName(f, g) == 0 })
	}
	var fields []Field
	for i, f := range s.Fields {
		if f.Incidental && !has(model, f) {
			s.LeaveOut(i, "the model does not compare it")
		} else {
			fields = append(fields, f)
		}
	}
	for _, f := range model {
		if !has(fields, f) && f.Incidental {
			fields = append(fields, f)
		}
	}
	slices.SortFunc(fields, byKindAndName)
	s.Fields = fields
}
