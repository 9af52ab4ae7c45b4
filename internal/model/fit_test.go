package model_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// candidates returns what the search finds between two tables, or within one.
func candidates(t *testing.T, tables ...invent.Table) (sample *model.Sample) {
	spec := source.Spec{Paths: []string{"a", "b"}[:len(tables)], Openers: map[string]source.Opener{}}
	spec.Config = new(schema.Config)
	for i, table := range tables {
		spec.Openers[spec.Paths[i]] = source.FromReader(bytes.NewReader(table.CSV()))
	}
	j := job.New(t.Context(), 1, 1<<30)
	opened, err := source.Open(j, spec)
	must(t, err)
	defer opened.Close()
	must(t, engine.Supply(j, pairing.Supplier{Tables: opened}, engine.Request{}, func(c *engine.Candidates) error {
		sizes := model.Sizes{X: c.Held.Set.Len(), Y: c.Probing.Usable, Within: c.Within()}
		sample = &model.Sample{Features: c.Model.Rules.Features, Sizes: sizes, Population: sizes.Y}
		comparer := compare.NewComparer(c.Model.Rules)
		for _, edge := range c.Edges {
			sample.Edges = append(sample.Edges, edge)
			sample.Outcomes = append(sample.Outcomes, comparer.Compare(c.Records(edge))...)
		}
		return nil
	}))
	return sample
}

func pool(t *testing.T) parallel.Pool { return parallel.Pool{Context: t.Context(), Workers: 1} }

func TestObjectiveRisesInEveryRound(t *testing.T) {
	a, b := invent.Plan{Seed: 1, People: 2000, Overlap: 0.5, Noise: 2, Twins: 0.2}.Tables()
	repeated := invent.Duplicated(1, 2000).Table()
	for layout, change := range map[string]func(invent.Table) invent.Table{
		"every column":     func(t invent.Table) invent.Table { return t },
		"names alone":      func(t invent.Table) invent.Table { return t.Select("name") },
		"no own name":      func(t invent.Table) invent.Table { return t.Drop("name") },
		"borrowed numbers": func(t invent.Table) invent.Table { return t.Numbers("cpf", 0.2) },
	} {
		for stage, samples := range map[string][]*model.Sample{
			"link":             {candidates(t, change(a), change(b))},
			"dedupe":           {candidates(t, change(repeated))},
			"within each file": {candidates(t, change(a)), candidates(t, change(b))},
		} {
			objectives, err := model.Objectives(pool(t), 25, len(samples) == 2, samples...)
			must(t, err)
			// The parameters have seven digits, and each pair adds their rounding error.
			rounding := 1e-5 * float64(len(samples[0].Edges)+1000)
			for round, objective := range objectives[1:] {
				if before := objectives[round]; !(objective >= before-rounding) {
					t.Errorf("%s, %s: round %d goes from %.4f to %.4f", layout, stage, round, before, objective)
				}
			}
			if !(objectives[len(objectives)-1] > objectives[0]+1) {
				t.Errorf("%s, %s: the objective hardly moves: %v", layout, stage, objectives)
			}
		}
	}
}

func TestTrainingRecoversTheOverlapAndTheClerksErrors(t *testing.T) {
	for _, plan := range []invent.Plan{{Overlap: 0.3, Noise: 1}, {Overlap: 0.8, Noise: 3}} {
		plan.Seed, plan.People = 2, 4000
		a, b := plan.Tables()
		sample := candidates(t, a, b)
		m, err := model.Train(pool(t), sample)
		must(t, err)
		if math.Abs(m.Matches-plan.Overlap) > 0.01 {
			t.Errorf("the overlap is %v, and was learned as %v", plan.Overlap, m.Matches)
		}
		// The last feature is the town, which is drawn anew for 5% of the rows at a noise of 1.
		kept := 1 - 0.05*plan.Noise
		if got := m.M[len(m.M)-1][compare.Plain][compare.Exact]; math.Abs(float64(got)-kept*kept) > 0.03 {
			t.Errorf("%.3f of the pairs have one town, which was learned as %.3f", kept*kept, got)
		}
	}
}
