// Package cidacs scores and chooses pairs as CIDACS-RL does (Barbosa et al. 2020).
//
// A Speller gives each row the strings that the original program would compare,
// a Scorer rates two such rows, and Link picks among the candidates of a search.
package cidacs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Threshold is the published cut-off.
const Threshold = 0.896

// attribute is a field that takes part in the method.
type attribute struct {
	schema.Field
	// index is the field's place in a record.
	index  int
	weight float64
}

// Scorer rates pairs of rows. It is safe for concurrent use.
type Scorer struct {
	attributes []attribute
	unscored   []string
}

// NewScorer returns a Scorer with the given weights by field, and the original's for the rest.
func NewScorer(fields []schema.Field, weights map[string]float64) (*Scorer, error) {
	s := new(Scorer)
	for f, field := range fields {
		weight, ok := weights[field.Name]
		if !ok {
			weight, ok = shippedWeight(field)
		}
		if ok {
			s.attributes = append(s.attributes, attribute{field, f, weight})
		} else {
			s.unscored = append(s.unscored, field.Name)
		}
	}
	if !slices.ContainsFunc(s.attributes, func(a attribute) bool { return a.weight > 0 }) {
		return nil, errors.New("no field has a weight above 0, so there is nothing to score; " +
			"give weights in the [cidacs] table of a config")
	}
	return s, nil
}

func shippedWeight(field schema.Field) (weight float64, ok bool) {
	switch {
	case field.Kind == kind.Name, field.Kind == kind.BirthDate, field.Kind == kind.ParentName && field.Name == "mother":
		return 1, true
	case field.Kind == kind.Sex:
		return 0.5, true
	case field.Kind == kind.Municipality:
		return 0.12, true
	}
	return 0, false
}

// String lists the weights.
func (s *Scorer) String() string {
	var weights []string
	for _, a := range s.attributes {
		weights = append(weights, fmt.Sprintf("%s %g", a.Name, a.weight))
	}
	text := "CIDACS-RL, weighing " + strings.Join(weights, ", ")
	if len(s.unscored) > 0 {
		text += "; not scored: " + strings.Join(s.unscored, ", ")
	}
	return text
}
