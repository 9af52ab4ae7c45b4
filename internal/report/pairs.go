package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Pairs tallies how the rows of some links agree.
type Pairs struct {
	fields     []schema.Field
	features   []compare.Feature
	scorer     *model.Scorer
	n, inexact int
	weights    [][agreements]mean
	patterns   map[[schema.MaxFields]agreement]int
}

// agreement is a compare.Level, made coarse enough for a table.
type agreement uint8

const (
	missing agreement = iota
	same
	partly
	different
	agreements
)

func agreementOf(level compare.Level) agreement {
	switch level {
	case compare.Missing, compare.Neither:
		return missing
	case compare.Exact:
		return same
	case compare.Different, compare.Faint:
		return different
	}
	return partly
}

type mean struct {
	sum float64
	n   int
}

// NewPairs returns an empty tally.
func NewPairs(fields []schema.Field, features []compare.Feature, scorer *model.Scorer) *Pairs {
	return &Pairs{
		fields: fields, features: features, scorer: scorer, weights: make([][agreements]mean, len(features)),
		patterns: map[[schema.MaxFields]agreement]int{},
	}
}

// Add counts a link. Values can differ though all their features agree, as when one lacks a middle name,
// so unequal lists the fields that do, if they can be seen.
func (p *Pairs) Add(pattern compare.Vector, stage compare.Stage, unequal []int) {
	var byField [schema.MaxFields]agreement
	for i, outcome := range pattern {
		a, field := agreementOf(outcome.Level), &byField[p.features[i].Field]
		if a == missing {
			continue
		}
		if ratio := p.scorer.FeatureRatio(i, outcome); ratio > 0 {
			p.weights[i][a].sum += math.Log2(ratio)
			p.weights[i][a].n++
		}
		if *field != missing && *field != a {
			a = partly
		}
		*field = a
	}
	for _, field := range unequal {
		if byField[field] == same {
			byField[field] = partly
		}
	}
	if p.n++; stage != compare.StageExact {
		p.inexact++
		p.patterns[byField]++
	}
}

// weight returns a feature's mean weight at an agreement. If few links differ in it, it returns the model's own.
func (p *Pairs) weight(feature int, a agreement) (bits float64, known bool) {
	if m := p.weights[feature][a]; m.n >= Least {
		return m.sum / float64(m.n), true
	}
	chance := p.features[feature].U[compare.Different]
	if a != different || chance <= 0 {
		return 0, false
	}
	ratio := p.scorer.FeatureRatio(feature, compare.Outcome{Level: compare.Different, U: chance})
	return math.Log2(ratio), ratio > 0
}

func (p *Pairs) weightTable() Table {
	kinds := [...]ShapeKind{same: Gain, partly: Partial, different: Loss}
	t := Table{Header: []string{"Compared", "Same", "Partly", "Different"}, WidePlot: true}
	for i, feature := range p.features {
		cells, seen := []string{feature.Label(p.fields)}, 0
		var bars []Shape
		for a := same; a < agreements; a++ {
			cell := "–"
			if bits, known := p.weight(i, a); known {
				cell, bars = signed(bits, 1), append(bars, Shape{kinds[a], 0, bits})
			}
			cells, seen = append(cells, cell), seen+p.weights[i][a].n
		}
		// The shorter bars go on top.
		slices.SortStableFunc(bars, func(x, y Shape) int { return cmp.Compare(math.Abs(y.To), math.Abs(x.To)) })
		if seen >= Least {
			t.Add(Plain, cells...)
			t.Draw(bars...)
		}
	}
	t.fitAxis("Weight (bits)")
	return t
}

func (p *Pairs) patternTable() Table {
	const most = 10
	commonest := slices.SortedFunc(maps.Keys(p.patterns), func(x, y [schema.MaxFields]agreement) int {
		return cmp.Or(p.patterns[y]-p.patterns[x], slices.Compare(x[:], y[:]))
	})
	t, rest := Table{Header: []string{"Fields that are not the same", "Share of inexact links"}}, p.inexact
	// Counts are rounded, since the patterns of one field add up to the semi-exact links.
	share := func(n int) string { return roughly(n).of(roughly(p.inexact).n) }
	for _, pattern := range commonest[:min(len(commonest), most)] {
		n := p.patterns[pattern]
		if Small(n) || Small(rest-n) {
			break
		}
		var words []string
		for f, field := range p.fields {
			if a := pattern[f]; a != same {
				suffixes := [...]string{missing: " missing", partly: " partly the same", different: " different"}
				words = append(words, field.Name+suffixes[a])
			}
		}
		t.Add(Plain, cmp.Or(strings.Join(words, "; "), "Too slight for the encoding to show"), share(n))
		rest -= n
	}
	if rest > 0 && len(t.Rows) > 0 {
		t.Add(Plain, "All other patterns", share(rest))
	}
	return t
}
