package people

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/order"
)

// Inherit gives ids to rows that were grouped anew. Each has its old person, or none, and row i is now in the
// cluster that goes by the row leaderOf(i). Each old person must have all their rows there.
//
// The oldest id chooses first, and takes the free cluster that has most of its rows. So an id is retired
// only if all its rows went to older ones. The other clusters get the ids after last, in the order of the rows.
// The changes come back with only their kinds and people set.
func Inherit(rows []Row, leaderOf func(i int) uint32, last ID) (now []ID, changes []Change, newLast ID) {
	var byPerson []uint64
	oldRows := make([]uint32, len(rows))
	for i, row := range rows {
		if row.Person != 0 {
			byPerson = append(byPerson, uint64(row.Person)<<32|uint64(leaderOf(i)))
			oldRows[leaderOf(i)]++
		}
	}
	now = make([]ID, len(rows))
	byPerson = order.ByHighHalf(nil, byPerson)
	var shares []share
	for len(byPerson) > 0 {
		person := ID(byPerson[0] >> 32)
		shares, byPerson = cutShares(shares[:0], byPerson)
		// Of equal shares, the one with fewer rows of others leaves more ids a cluster to take.
		slices.SortStableFunc(shares, func(x, y share) int {
			return cmp.Or(y.rows-x.rows, cmp.Compare(oldRows[x.leader], oldRows[y.leader]))
		})
		heir, kept := slices.IndexFunc(shares, func(s share) bool { return now[s.leader] == 0 }), true
		if heir >= 0 {
			now[shares[heir].leader] = person
		} else {
			heir, kept = 0, false
		}
		// Into holds a leader until every cluster has its id.
		for i, s := range shares {
			if i != heir {
				changes = append(changes, Change{Kind: Split, Person: person, Into: ID(s.leader)})
			}
		}
		if !kept {
			changes = append(changes, Change{Kind: Merged, Person: person, Into: ID(shares[heir].leader)})
		}
	}
	for row := range rows {
		leader := leaderOf(row)
		if now[leader] == 0 {
			last++
			now[leader] = last
		}
		now[row] = now[leader]
	}
	for i := range changes {
		changes[i].Into = now[changes[i].Into]
	}
	return now, changes, last
}

// share is so many of a person's rows, which are in one cluster.
type share struct {
	leader uint32
	rows   int
}

// cutShares appends the shares of the first person among some sorted rows, and returns the other people's rows.
func cutShares(shares []share, byPerson []uint64) ([]share, []uint64) {
	n := 1
	for n < len(byPerson) && byPerson[n]>>32 == byPerson[0]>>32 {
		n++
	}
	slices.Sort(byPerson[:n])
	for i, row := range byPerson[:n] {
		if i == 0 || row != byPerson[i-1] {
			shares = append(shares, share{leader: uint32(row)})
		}
		shares[len(shares)-1].rows++
	}
	return shares, byPerson[n:]
}
