package resolve

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/model"
)

// Cause is what put two rows together, or kept them apart.
type Cause uint8

// The causes. Those from Barred on keep rows apart.
const (
	// SharedID rows have one person id.
	SharedID Cause = iota
	// Decided rows are joined by a chain of decisions.
	Decided
	Identical
	// Direct rows would be one person on their own evidence, and Indirect ones only through their other rows.
	Direct
	Indirect
	// Kept rows were one person already, and would not be on their own evidence.
	Kept

	// Barred rows belong to people whom a constraint keeps apart.
	Barred
	// Vague is for a row that has identical ones, and says too little to be one person even with those.
	Vague
	// Torn is for a row that fits two people about equally well.
	Torn
	// Unfound rows have evidence enough, but were no candidates.
	Unfound
	// Outweighed rows have evidence enough, but their people as wholes do not.
	Outweighed
	// Settled rows have evidence enough, but are of two people who are joined only through others.
	Settled
	// Rivalled rows have evidence enough, and so have their people, but stronger claims or ties came first.
	Rivalled
	Weak
)

// Together reports whether the cause makes two rows one person.
func (c Cause) Together() bool { return c < Barred }

// Reason says why two rows are one person, or are not.
type Reason struct {
	Cause
	// Alone is the probability that they are, on their own evidence, and Wholes that on all their people's.
	Alone, Wholes float64
	// Rows are the two that are Barred. The first is the one that is Vague or Torn.
	Rows [2]uint32
	// Decision bars them, unless they share a Source that has one row for each person.
	Decision *Decision
	Source   string
}

// Why explains what became of two rows. Found says whether they were candidates.
func (c *Clustering) Why(judge *model.Judge, rows [2]uint32, found bool) Reason {
	x, y := c.Set.RecordOf(rows[0]), c.Set.RecordOf(rows[1])
	pair := claim{x: x, y: y, net: model.Narrow(judge.Witnesses(c.witness(x), c.witness(y)).Net)}
	r := Reason{Alone: probability(c.prior * float64(pair.net))}
	if c.Of(x) == c.Of(y) && !c.Vague[x] {
		r.Cause = c.whyTogether(x, y, r.Alone)
		return r
	}
	if records, barred := c.barred(x, y); barred {
		r.Cause, r.Rows = Barred, [2]uint32{c.Set.Rows(records[0])[0], c.Set.Rows(records[1])[0]}
		r.Decision, r.Source = c.bonds.apart[ordered(records[0], records[1])], c.bonds.sourceOf(records[0])
		return r
	}
	g := newGrouper(c.Side, judge, 0)
	r.Wholes = probability(c.prior * g.evidence(pair, c.size(c.Of(x))+c.size(c.Of(y))))
	likely := r.Alone >= max(c.Threshold, leastConsidered)
	for _, row := range rows {
		switch record := c.Set.RecordOf(row); {
		case c.Vague[record] && (likely || x == y):
			r.Cause, r.Rows[0] = Vague, row
			return r
		case c.Torn[record] && likely:
			r.Cause, r.Rows[0] = Torn, row
			return r
		}
	}
	switch {
	case !likely:
		r.Cause = Weak
	case r.Wholes < c.Threshold:
		r.Cause = Outweighed
	case c.bonds.closed(model.Edge{X: x, Y: y}):
		r.Cause = Settled
	case !found:
		r.Cause = Unfound
	default:
		r.Cause = Rivalled
	}
	return r
}

func (c *Clustering) whyTogether(x, y uint32, alone float64) Cause {
	switch {
	case x == y && c.Set.OnePerson(x):
		return SharedID
	case x != y && c.decided(x, y):
		return Decided
	case c.bonds.settled(x) && alone < c.Threshold:
		return Kept
	case x == y:
		return Identical
	case alone >= c.Threshold:
		return Direct
	}
	return Indirect
}

// decided reports whether matches lead from one record to another.
func (c *Clustering) decided(x, y uint32) bool {
	if c.bonds == nil {
		return false
	}
	matched := NewPeople(c.Set)
	for _, d := range c.bonds.Decisions {
		if pair := c.bonds.records(d); d.Match {
			matched.Unite(pair[0], pair[1])
		}
	}
	return matched.Of(x) == matched.Of(y)
}

// barred returns a record of the person of each of two records, if those cannot be one person.
// The barriers cannot tell any more, since the release of torn records numbers the people anew.
func (c *Clustering) barred(x, y uint32) (records [2]uint32, barred bool) {
	if c.bonds == nil || c.Of(x) == c.Of(y) {
		return records, false
	}
	others := slices.Collect(c.Records(y))
	for a := range c.Records(x) {
		for _, b := range others {
			if c.bonds.exclude(a, b) {
				return [2]uint32{a, b}, true
			}
		}
	}
	return records, false
}
