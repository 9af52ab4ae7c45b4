package compare

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
)

// A parent's name is evidence because it stands for the parent. If both that parent's number and
// birth date are wholly different, the rows name two people, and that they are namesakes shows nothing.

// parentFeatures lists the features that describe one parent.
type parentFeatures struct {
	name          []int
	number, birth int
}

// describedParents returns the parents who have a name, a number and a birth date.
func (r *Rules) describedParents() (parents []parentFeatures) {
	featureOf := func(field string) int {
		return slices.IndexFunc(r.Features, func(f Feature) bool { return r.Fields[f.Field].Name == field })
	}
	for f, field := range r.Fields {
		if field.Kind != kind.ParentName {
			continue
		}
		var parent parentFeatures
		parent.number, parent.birth = featureOf(field.Name+"_number"), featureOf(field.Name+"_birth_date")
		for i := range r.Features {
			if r.Features[i].Field == f {
				parent.name = append(parent.name, i)
			}
		}
		if parent.number >= 0 && parent.birth >= 0 {
			parents = append(parents, parent)
		}
	}
	return parents
}

// discountNamesake takes the agreeing parts of another parent's name for missing.
func (p parentFeatures) discountNamesake(vector Vector) {
	if vector[p.number].Level != Different || vector[p.birth].Level != Different {
		return
	}
	for _, i := range p.name {
		if vector[i].Level.Agrees() {
			vector[i] = Outcome{}
		}
	}
}
