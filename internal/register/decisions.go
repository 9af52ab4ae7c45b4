package register

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/bloomlink/bloomlink/internal/resolve"
)

// rowName names a row, which need not be in the register yet.
type rowName struct {
	Source string `json:"Source"`
	ID     string `json:"ID"`
}

func (r rowName) compare(other rowName) int {
	return cmp.Or(cmp.Compare(r.Source, other.Source), cmp.Compare(r.ID, other.ID))
}

// decision says that two rows are one person, or are not.
type decision struct {
	// Rows are in order, so that a pair has one form.
	Rows  [2]rowName `json:"Rows"`
	Match bool       `json:"Match"`
	// Where is the file and the line that it came from.
	Where string `json:"Where"`
}

func pairOf(x, y rowName) [2]rowName {
	if x.compare(y) > 0 {
		return [2]rowName{y, x}
	}
	return [2]rowName{x, y}
}

// decisions are those that stand, oldest first.
type decisions []decision

// classes is a union-find forest. What it has not seen is a class by itself.
type classes[T comparable] map[T]T

func (c classes[T]) of(member T) T {
	for parent, has := c[member]; has; parent, has = c[member] {
		if grandparent, has := c[parent]; has {
			c[member] = grandparent
		}
		member = parent
	}
	return member
}

func (c classes[T]) join(x, y T) {
	if x, y = c.of(x), c.of(y); x != y {
		c[y] = x
	}
}

// matched returns the classes of rows that the matches make one person.
func (ds decisions) matched() classes[rowName] {
	same := classes[rowName]{}
	for _, d := range ds {
		if d.Match {
			same.join(d.Rows[0], d.Rows[1])
		}
	}
	return same
}

// check refuses the first decision that contradicts those before it.
func (ds decisions) check() error {
	broken := func(n int) int {
		same := ds[:n].matched()
		return slices.IndexFunc(ds[:n], func(d decision) bool {
			return !d.Match && same.of(d.Rows[0]) == same.of(d.Rows[1])
		})
	}
	if broken(len(ds)) < 0 {
		return nil
	}
	last := sort.Search(len(ds), func(i int) bool { return broken(i+1) >= 0 })
	const remedy = "correct one of the decisions; to change one that the register has, use DecideOptions.Replace"
	if d := ds[last]; d.Match {
		return fmt.Errorf("%s: this match makes one person of two rows that are different people according to %s; %s",
			d.Where, ds[broken(last+1)].Where, remedy)
	}
	chain := ds[:last].chain(ds[last].Rows)
	if len(chain) == 0 {
		return fmt.Errorf("%s: says that a row is not itself; correct one of its ids", ds[last].Where)
	}
	return fmt.Errorf("%s: says that two rows are different people, but they are one according to %s; %s",
		ds[last].Where, strings.Join(chain, " and "), remedy)
}

// chain says where the matches stand that lead from one row to another.
func (ds decisions) chain(ends [2]rowName) (wheres []string) {
	matches := map[rowName][]*decision{}
	for i, d := range ds {
		for _, row := range d.Rows {
			if d.Match {
				matches[row] = append(matches[row], &ds[i])
			}
		}
	}
	reachedBy := map[rowName]*decision{ends[1]: nil}
	for queue := []rowName{ends[1]}; len(queue) > 0; queue = queue[1:] {
		for _, d := range matches[queue[0]] {
			next := d.other(queue[0])
			if _, seen := reachedBy[next]; !seen {
				reachedBy[next], queue = d, append(queue, next)
			}
		}
	}
	for row := ends[0]; reachedBy[row] != nil; row = reachedBy[row].other(row) {
		wheres = append(wheres, reachedBy[row].Where)
	}
	return wheres
}

func (d *decision) other(row rowName) rowName {
	if d.Rows[0] == row {
		return d.Rows[1]
	}
	return d.Rows[0]
}

// pairs yields the rows of each decision, and whether they match.
func (ds decisions) pairs(yield func([2]rowName, bool) bool) {
	for _, d := range ds {
		if !yield(d.Rows, d.Match) {
			return
		}
	}
}

// among returns what the decisions imply of the rows that are kept.
func (ds decisions) among(kept func(rowName) bool) (implied decisions) {
	standIn := resolve.StandIns(ds.pairs, kept)
	for _, d := range ds {
		x, hasX := standIn[d.Rows[0]]
		y, hasY := standIn[d.Rows[1]]
		if hasX && hasY && x != y {
			implied = append(implied, decision{pairOf(x, y), d.Match, d.Where})
		}
	}
	return implied
}
