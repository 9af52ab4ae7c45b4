package blocking

import (
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
)

// Reach says how little a key of a stored index asks of a query.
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

// storedKeys is how many of a plan's keys are worth their space on a disk.
const storedKeys = 14

// catalogue returns the keys that serve queries with little in them. A plan's
// keys refuse those, since they would return a crowd. These end early, and the
// atoms after the end sort the crowd by what else the query may have.
func (p *Plan) catalogue() (named, worded []Key) {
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
