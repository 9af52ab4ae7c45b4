package trained

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
)

// Contribution is what one feature adds to the weight of a pair.
type Contribution struct {
	Feature string
	Level   string
	Bits    float64
}

// Explainer splits the weight of a comparison vector by feature.
type Explainer struct {
	judge  *model.Judge
	labels []string
}

// NewExplainer returns an Explainer of a judge's weights.
func NewExplainer(judge *model.Judge) Explainer {
	e := Explainer{judge: judge}
	for i := range judge.Features {
		e.labels = append(e.labels, judge.Features[i].Label(judge.Fields))
	}
	return e
}

// Contribution returns what the outcome of one feature adds.
func (e Explainer) Contribution(feature int, outcome compare.Outcome) Contribution {
	return Contribution{e.labels[feature], outcome.Level.String(), math.Log2(e.judge.FeatureRatio(feature, outcome))}
}

// Append appends a contribution for each feature that both rows have.
func (e Explainer) Append(contributions []Contribution, vector compare.Vector) []Contribution {
	for feature, outcome := range vector {
		if outcome.Level != compare.Missing {
			contributions = append(contributions, e.Contribution(feature, outcome))
		}
	}
	return contributions
}
