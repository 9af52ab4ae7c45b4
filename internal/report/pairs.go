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
	fields   []schema.Field
	features []compare.Feature
	scorer   *model.Scorer
	n        int
	weights  [][agreements]mean
	patterns map[[schema.MaxFields]agreement]int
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

// Add counts a link.
func (p *Pairs) Add(pattern compare.Vector) {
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
	p.n++
	p.patterns[byField]++
}

func (p *Pairs) weightTable() Table {
	t := Table{Header: []string{"Compared", "Same", "Partly the same", "Different"}}
	for i, feature := range p.features {
		cells, seen := []string{feature.Label(p.fields)}, 0
		for a := same; a < agreements; a++ {
			m, cell := p.weights[i][a], "–"
			if seen += m.n; m.n >= Least {
				cell = signed(m.sum/float64(m.n), 1)
			} else if chance := feature.U[compare.Different]; a == different && chance > 0 {
				if ratio := p.scorer.FeatureRatio(i, compare.Outcome{Level: compare.Different, U: chance}); ratio > 0 {
					cell = signed(math.Log2(ratio), 1)
				}
			}
			cells = append(cells, cell)
		}
		if seen >= Least {
			t.Add(Plain, cells...)
		}
	}
	return t
}

func (p *Pairs) patternTable() Table {
	const most = 10
	commonest := slices.SortedFunc(maps.Keys(p.patterns), func(x, y [schema.MaxFields]agreement) int {
		return cmp.Or(p.patterns[y]-p.patterns[x], slices.Compare(x[:], y[:]))
	})
	t, rest := Table{Header: []string{"Fields that are not the same", "Share of links"}}, p.n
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
		t.Add(Plain, cmp.Or(strings.Join(words, "; "), "None: every field is the same"), Percent(n, p.n))
		rest -= n
	}
	if rest > 0 {
		t.Add(Plain, "All other patterns", Percent(rest, p.n))
	}
	return t
}
