package compare

import "github.com/bloomlink/bloomlink/internal/record/clean"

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
