package blocking

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
)

// Reach groups the blocking keys of a stored index by how much of a row a query must give.
type Reach uint8

// The reaches, in the order that a search tries them.
const (
	// Planned keys need most of a row.
	Planned Reach = iota
	// Named keys need a given name and a surname, one of which may be misspelt, or a personal number.
	Named
	// Worded keys need a given name or a surname.
	Worded
)

// shortQueryKeys returns blocking keys for queries that give only a name or a number. A plan's keys
// skip such queries, whose blocks would be too large. Each of these has an atom that ends it early,
// and the atoms after that one sort its large block by whatever else the query may give.
func (p *Plan) shortQueryKeys() (named, worded []Key) {
	atom := func(k kind.Kind, part Part) Key {
		lane := slices.IndexFunc(p.Lanes, func(l Lane) bool { return l.Kind == k && l.Part == part })
		if lane < 0 {
			return nil
		}
		return Key{{Lane: uint32(lane), Mask: math.MaxUint32}}
	}
	head := func(of Key) Key { return Key{{Lane: of[0].Lane, Mask: headByte, Worth: 1}} }
	end := func(of Key) Key { return Key{{Lane: of[0].Lane, Worth: rarityByte}} }

	if first := atom(kind.Number, firstHalf); first != nil {
		named = append(named, slices.Concat(first, atom(kind.Number, secondHalf), end(first)))
	}
	given, last := atom(kind.Name, givenName), atom(kind.Name, surname)
	birth := slices.Concat(atom(kind.BirthDate, birthYear), atom(kind.BirthDate, birthday))
	if given != nil && last != nil {
		named = append(named,
			slices.Concat(given, last, end(given), atom(kind.Name, secondName)),
			slices.Concat(given, last, end(given), birth),
			slices.Concat(head(given), last, end(last), birth),
			slices.Concat(head(last), given, end(given), birth))
	}
	for _, word := range []Key{given, last} {
		if word != nil {
			worded = append(worded, slices.Concat(word, end(word), birth))
		}
	}
	return named, worded
}
