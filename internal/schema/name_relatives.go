package schema

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/names"
)

// relativeFields can be fed from within the person's own name, as by "Sita W/O Manoj".
var relativeFields = []string{string(names.Father), string(names.Husband)}

// Paternal reports whether the field is the name of a father or a husband.
func (f Field) Paternal() bool {
	return f.Kind == kind.ParentName && slices.Contains(relativeFields, f.Name)
}

// mentions reports whether the file's names often go on to name the relative that a field is for.
func (f *file) mentions(field string) bool {
	const often = 0.05
	return slices.Contains(relativeFields, field) && slices.ContainsFunc(f.feeding(fieldName), func(c *column) bool {
		return share(c.values, func(value string) bool {
			_, relation, _ := names.CutRelative([]byte(value))
			return string(relation) == field
		}) >= often
	})
}

// addRelatives adds the fields that no column feeds, and that the names of two files, or of a lone one, mention.
func addRelatives(kept []candidate, files []*file) []candidate {
	for _, field := range relativeFields {
		fed := slices.ContainsFunc(kept, func(c candidate) bool { return c.Name == field })
		offering := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return !f.offers(field) })
		lacking := len(offering) < min(len(files), 2)
		if !fed && !lacking && len(kept) < MaxFields {
			kept = append(kept, candidate{Field: Field{Name: field, Kind: kind.ParentName, Incidental: true}})
		}
	}
	return kept
}

// offers is mentions, unless the config's list of fields leaves the field out.
func (f *file) offers(field string) bool {
	listed := slices.ContainsFunc(f.listed, func(name string) bool { return matches(name, field) })
	return (listed || len(f.listed) == 0) && f.mentions(field)
}
