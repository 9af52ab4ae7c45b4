package compare

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// sameBirthOrderU is how often two twins, taken at random, were born in the same place in their order.
const sameBirthOrderU = 0.5

// compareBirthOrders weighs marks such as Twin B. On one side only, a mark says nothing: it goes once the baby
// has a name. Two marks that differ do what twins' given names would, so they count as those as well.
func (n *nameComparison) compareBirthOrders(a, b clean.Suffix) {
	switch {
	case min(a, b) < clean.FirstBorn:
	case a == b:
		n.out[Suffix] = Outcome{Level: Exact, U: sameBirthOrderU}
	default:
		n.out[Suffix] = n.features[Suffix].plain(Different)
		n.out[GivenName] = n.features[GivenName].plain(Different)
	}
}

// compareChildWithParent is for two rows of which one names only a parent and the other only the child,
// as a birth and a death may. It looks for the parent's surname among the child's.
func (c *Comparer) compareChildWithParent(i int, x, y clean.Record) {
	// Without the same birthday, the other row is as likely the parent's own, or a sibling's.
	if c.birth < 0 || len(x.Field(c.birth)) == 0 || !slices.Equal(x.Field(c.birth), y.Field(c.birth)) {
		return
	}
	field := c.Features[i].Field
	if len(x.Field(field)) == 0 {
		x, y = y, x
	}
	parent, child := clean.Name(x.Field(field)), clean.Name(y.Field(c.name))
	if len(parent) == 0 || len(child) == 0 || len(x.Field(c.name)) > 0 {
		return
	}
	if surname := parent.Surname(); surname.Len() > 1 && slices.Contains(child[1:], uint64(surname)) {
		names := c.namesAt(i)
		u := float32(len(child)-1) * names.anywhere(surname, surname)
		c.vector[i+int(Surname)] = Outcome{Level: Moved, U: min(u, 1)}
	}
}
