package resolve

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Constraints is what is known of a Set's rows beforehand. No evidence overrules it. The zero value knows nothing.
type Constraints struct {
	// Person, if set, returns the number of the person that a row belongs to already, or 0 if there is none.
	// Such a person is never split, but may be joined to another.
	Person func(row uint32) uint32
	// OnlyThroughOthers lets two such people be joined only by way of a row that has no person, or by a decision.
	OnlyThroughOthers bool
	// Prior, if set, is the odds that a pair is one person, which the rows at hand would not show.
	Prior float64
	// Decisions bind the whole people of their rows.
	Decisions []Decision
	// OneRowSource, if set, returns the name of a row's source if that has one row for each person, or else "".
	OneRowSource func(row uint32) string
}

// Decision says that two rows are one person, or are not.
type Decision struct {
	Rows  [2]uint32
	Match bool
	// Where names the decision in a message, as in "labels.csv: line 7".
	Where string
}

func (k *Constraints) none() bool {
	return k.Person == nil && k.OneRowSource == nil && len(k.Decisions) == 0
}

func (k *Constraints) personOf(row uint32) uint32 {
	if k.Person == nil {
		return 0
	}
	return k.Person(row)
}

func (k *Constraints) oneRowSource(row uint32) string {
	if k.OneRowSource == nil {
		return ""
	}
	return k.OneRowSource(row)
}

// mostParts is how many parts of a separated record inherit its edges, so that the work is bounded.
const mostParts = 8

// separate gives identical rows records of their own where the constraints may treat them differently,
// and gives those records the edges of the one that they were.
func (k *Constraints) separate(judge *model.Judge, set *rows.Set, edges []model.Edge) (*rows.Set, []model.Edge) {
	if k.none() {
		return set, edges
	}
	decided := map[uint32]bool{}
	for _, d := range k.Decisions {
		decided[d.Rows[0]], decided[d.Rows[1]] = true, true
	}
	set, parts := set.Separate(func(row uint32) uint64 {
		if decided[row] || k.oneRowSource(row) != "" {
			return 1<<32 | uint64(row)
		}
		return uint64(k.personOf(row))
	})
	if len(parts) == 0 {
		return set, edges
	}
	leading := func(d uint32) []uint32 { return append([]uint32{d}, parts[d][:min(len(parts[d]), mostParts-1)]...) }
	var added []model.Edge
	for _, edge := range edges {
		if parts[edge.X] == nil && parts[edge.Y] == nil {
			continue
		}
		for _, x := range leading(edge.X) {
			for _, y := range leading(edge.Y) {
				if inherited := edge; x != edge.X || y != edge.Y {
					inherited.X, inherited.Y = min(x, y), max(x, y)
					added = append(added, inherited)
				}
			}
		}
	}
	for _, d := range slices.Sorted(maps.Keys(parts)) {
		net := model.Narrow(judge.Pair(set.Record(d), set.Record(d)).Net)
		for _, x := range leading(d) {
			for _, y := range parts[d] {
				if x < y {
					added = append(added, model.Edge{X: x, Y: y, Net: net})
				}
			}
		}
	}
	all := memory.Make[model.Edge](set.Space, len(edges)+len(added))[:0]
	return set, append(append(all, edges...), added...)
}

// bonds holds constraints by record.
type bonds struct {
	*Constraints
	set *rows.Set
	// units groups the records that are one person whatever the evidence.
	units *People
	// joins lists the pairs of records that make the units.
	joins [][2]uint32
	// apart holds the decision that keeps two records apart, the lower one first.
	apart map[[2]uint32]*Decision
	// exclusive lists the records that cannot be one person with some other.
	exclusive []uint32
}

// bind returns the constraints of a separated set by record, or nil if there are none.
// It refuses a decision that contradicts the others, or a source with one row for each person.
func (k *Constraints) bind(set *rows.Set) (*bonds, error) {
	if k.none() {
		return nil, nil
	}
	b := &bonds{Constraints: k, set: set, apart: map[[2]uint32]*Decision{}}
	firstOf := map[uint32]uint32{}
	for row := range uint32(set.RowCount()) {
		record := set.RecordOf(row)
		if k.oneRowSource(row) != "" {
			b.exclusive = append(b.exclusive, record)
		}
		if person := k.personOf(row); person != 0 {
			if first, seen := firstOf[person]; seen {
				b.joins = append(b.joins, [2]uint32{first, record})
			} else {
				firstOf[person] = record
			}
		}
	}
	for i, d := range k.Decisions {
		if pair := b.records(d); !d.Match {
			b.apart[pair], b.exclusive = &k.Decisions[i], append(b.exclusive, pair[:]...)
		}
	}
	b.units = NewPeople(set)
	barriers := b.start(b.units)
	for _, d := range k.Decisions {
		if pair := b.records(d); !d.Match && b.units.Of(pair[0]) == b.units.Of(pair[1]) {
			return nil, fmt.Errorf("%s: says that two rows are different people, but they are one person already; "+
				"correct the decision, or the person id that they share", d.Where)
		}
	}
	for _, d := range k.Decisions {
		pair := b.records(d)
		x, y := b.units.Of(pair[0]), b.units.Of(pair[1])
		if !d.Match || x == y {
			continue
		}
		if barred, is := barriers.between(x, y); is {
			return nil, b.contradiction(d, barred)
		}
		barriers.join(b.units, x, y)
		b.joins = append(b.joins, pair)
	}
	return b, nil
}

func (b *bonds) records(d Decision) [2]uint32 {
	return ordered(b.set.RecordOf(d.Rows[0]), b.set.RecordOf(d.Rows[1]))
}

func ordered(x, y uint32) [2]uint32 { return [2]uint32{min(x, y), max(x, y)} }

// contradiction describes a match that would make one person of two records that are barred from it.
func (b *bonds) contradiction(match Decision, barred [2]uint32) error {
	if other := b.apart[ordered(barred[0], barred[1])]; other != nil {
		return fmt.Errorf("%s: this match makes one person of two rows that are different people according to %s; "+
			"correct one of the decisions", match.Where, other.Where)
	}
	return fmt.Errorf("%s: this match makes one person of two rows of %s, which has one row for each person; "+
		"correct the decision, or take one_row_per_person out of the config", match.Where, b.sourceOf(barred[0]))
}

func (b *bonds) sourceOf(record uint32) string { return b.oneRowSource(b.set.Rows(record)[0]) }

// exclude reports whether two records cannot be one person.
func (b *bonds) exclude(x, y uint32) bool {
	source := b.sourceOf(x)
	return source != "" && source == b.sourceOf(y) || b.apart[ordered(x, y)] != nil
}

// settled reports whether the identical rows of a record are known to be one person.
func (b *bonds) settled(record uint32) bool {
	return b != nil && b.personOf(b.set.Rows(record)[0]) != 0
}

// closed reports whether an edge is no reason to join its people.
func (b *bonds) closed(edge model.Edge) bool {
	return b != nil && b.OnlyThroughOthers && b.settled(edge.X) && b.settled(edge.Y)
}

// bound reports whether a record is known to be one person with another.
func (b *bonds) bound(record uint32) bool { return b != nil && b.units.grouped(record) }

// tie joins the units among some people who may have been joined in other ways too.
func (b *bonds) tie(p *People) {
	for i := 0; b != nil && i < len(b.joins); i++ {
		p.Unite(b.joins[i][0], b.joins[i][1])
	}
}

// start joins the units among people who are each still one record, and returns what keeps people apart.
func (b *bonds) start(p *People) *barriers {
	if b.tie(p); b == nil || len(b.exclusive) == 0 {
		return nil
	}
	column := func() []uint32 { return memory.Make[uint32](b.set.Space, b.set.Len()) }
	r := &barriers{bonds: b, first: column(), next: column()}
	slices.Sort(b.exclusive)
	b.exclusive = slices.Compact(b.exclusive)
	for _, record := range b.exclusive {
		person := p.Of(record)
		r.first[person], r.next[record] = record+1, r.first[person]
	}
	return r
}

// barriers follows the exclusive records of people as they are joined. If nil, nothing keeps people apart.
type barriers struct {
	*bonds
	// first starts each person's list of exclusive records, and next goes on. They count from 1, and 0 is the end.
	first, next []uint32
}

// between returns a record of each of two people, if those cannot be one person.
func (r *barriers) between(x, y uint32) (records [2]uint32, barred bool) {
	if r == nil {
		return records, false
	}
	for a := r.first[x]; a != 0; a = r.next[a-1] {
		for b := r.first[y]; b != 0; b = r.next[b-1] {
			if r.exclude(a-1, b-1) {
				return [2]uint32{a - 1, b - 1}, true
			}
		}
	}
	return records, false
}

// join joins two people, and their lists.
func (r *barriers) join(p *People, x, y uint32) {
	person := p.join(x, y)
	if r == nil {
		return
	}
	end := &r.first[person]
	for *end != 0 {
		end = &r.next[*end-1]
	}
	*end = r.first[x+y-person]
}
