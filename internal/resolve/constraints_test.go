package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// The constraints are drawn from people who cut across the ones that the evidence shows.
func TestNoEvidenceOverrulesAConstraint(t *testing.T) {
	table, _ := invent.Plan{Seed: 1, People: 40, Repeats: [2]float64{0.7}}.Tables()
	j := job.New(t.Context(), 2, 1<<30)
	openers := map[string]source.Opener{"a": source.FromRows(table.Header, table.Rows)}
	tables, err := source.Open(j, source.Spec{Paths: []string{"a"}, Openers: openers, Config: new(schema.Config)})
	if err != nil {
		t.Fatal(err)
	}
	defer tables.Close()
	cutoff := resolve.Cutoff{Threshold: 0.5}
	check := func(r *engine.Result) error {
		c := r.Candidates
		for seed := range uint64(200) {
			known := drawConstraints(seed, table.IDs())
			judges := c.Model.Judges(j.Pool, c.Held.Usable)
			clustering, err := resolve.Cluster(j.Pool, judges, c.Held.Set, c.Edges, cutoff, known)
			if err == nil {
				err = obeys(clustering, known)
			}
			if err != nil {
				return fmt.Errorf("seed %d: %w", seed, err)
			}
		}
		return nil
	}
	decider := &probabilistic.Decider{Job: j, Cutoff: cutoff}
	if _, err := engine.Run(j, pairing.Supplier{Tables: tables}, decider, check); err != nil {
		t.Error(err)
	}
}

// drawConstraints returns some that agree with each other.
func drawConstraints(seed uint64, ids []string) (known resolve.Constraints) {
	random, n := rand.New(rand.NewPCG(seed, 1)), len(ids)
	whose, existing, single := make([]uint32, n), make([]uint32, n), make([]string, n)
	numbers, hasSingle := map[string]uint32{}, map[uint32]bool{}
	for row, id := range ids {
		if numbers[invent.PersonOf(id)] == 0 {
			numbers[invent.PersonOf(id)] = uint32(len(numbers) + 1)
		}
		if whose[row] = numbers[invent.PersonOf(id)]; random.IntN(4) == 0 {
			whose[row] = 1 + random.Uint32N(50)
		}
		if random.IntN(4) == 0 {
			existing[row] = 2*whose[row] + random.Uint32N(2)
		}
		if !hasSingle[whose[row]] && random.IntN(2) == 0 {
			hasSingle[whose[row]], single[row] = true, "births"
		}
	}
	known.Person = func(row uint32) uint32 { return existing[row] }
	known.OneRowSource = func(row uint32) string { return single[row] }
	for range 20 * n {
		x, y := random.Uint32N(uint32(n)), random.Uint32N(uint32(n))
		if match := whose[x] == whose[y]; match || invent.SamePerson(ids[x], ids[y]) {
			known.Decisions = append(known.Decisions, resolve.Decision{Rows: [2]uint32{x, y}, Match: match})
		}
	}
	return known
}

func obeys(c *resolve.Clustering, known resolve.Constraints) error {
	together := func(x, y uint32) bool {
		a, b := c.Set.RecordOf(x), c.Set.RecordOf(y)
		return x == y || c.Of(a) == c.Of(b) && !(a == b && c.Vague[a])
	}
	for _, d := range known.Decisions {
		if together(d.Rows[0], d.Rows[1]) != d.Match {
			return fmt.Errorf("the decision %v was overruled", d)
		}
	}
	for x := range uint32(c.Set.RowCount()) {
		if p := c.Probability(c.Set.RecordOf(x)); !(p >= 0 && p <= 1) {
			return fmt.Errorf("row %d has the probability %v", x, p)
		}
		for y := range x {
			if known.Person(x) != 0 && known.Person(x) == known.Person(y) && !together(x, y) {
				return fmt.Errorf("the person of rows %d and %d was split", x, y)
			}
			if known.OneRowSource(x) != "" && known.OneRowSource(y) != "" && together(x, y) {
				return fmt.Errorf("the births %d and %d were joined", x, y)
			}
		}
	}
	return nil
}
