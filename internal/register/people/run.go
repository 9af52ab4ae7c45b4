package people

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"

	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/order"
)

// The sections of a run. Their order is part of the format.
const (
	rowsSection     = iota // the rows, in the order of their places
	byPersonSection        // the numbers of those, in the order of their people
	retiredSection         // the retirements, in the order of the people
	logSection             // the changes, oldest first
	sections
)

// retirement says whom an id stands for now, which may be nobody.
type retirement struct{ person, into ID }

// run is a segment that holds some people whole.
type run struct{ *store.Segment }

func all[T any](r run, section int) []T { return memory.Cast[T](r.Verified(r.Section(section))) }

func at[T any](r run, section, i int) T {
	size := int(unsafe.Sizeof(*new(T)))
	return memory.Cast[T](r.Verified(r.Section(section)[i*size:][:size]))[0]
}

func (r run) row(i int) Row { return at[Row](r, rowsSection, i) }

func (r run) byPerson(i int) Row { return r.row(int(at[uint32](r, byPersonSection, i))) }

func (r run) find(place Place) (Row, bool) {
	if r.Rows == 0 || place.Compare(r.row(0).Place) < 0 || place.Compare(r.row(r.Rows-1).Place) > 0 {
		return Row{}, false
	}
	row := r.row(sort.Search(r.Rows, func(i int) bool { return r.row(i).Compare(place) >= 0 }))
	return row, row.Place == place
}

func (r run) appendRows(rows []Row, person ID) []Row {
	if r.Rows == 0 || person < r.byPerson(0).Person || person > r.byPerson(r.Rows-1).Person {
		return rows
	}
	i := sort.Search(r.Rows, func(i int) bool { return r.byPerson(i).Person >= person })
	for ; i < r.Rows && r.byPerson(i).Person == person; i++ {
		rows = append(rows, r.byPerson(i))
	}
	return rows
}

func (r run) retirementOf(person ID) (into ID, retired bool) {
	n := r.Sizes[retiredSection] / int(unsafe.Sizeof(retirement{}))
	i := sort.Search(n, func(i int) bool { return at[retirement](r, retiredSection, i).person >= person })
	if i == n {
		return 0, false
	}
	found := at[retirement](r, retiredSection, i)
	return found.into, found.person == person
}

// layOut returns the sections of a run, whose rows are in the order of their places.
func layOut(rows []Row, log []Change) [][]byte {
	keys, byPerson := make([]uint64, len(rows)), make([]uint32, len(rows))
	for i, row := range rows {
		keys[i] = uint64(row.Person)<<32 | uint64(i)
	}
	for i, key := range order.ByHighHalf(nil, keys) {
		byPerson[i] = uint32(key)
	}
	var retired []retirement
	for _, change := range log {
		if change.Kind != Split {
			retired = append(retired, retirement{change.Person, change.Into})
		}
	}
	slices.SortFunc(retired, func(x, y retirement) int { return cmp.Compare(x.person, y.person) })
	return [][]byte{memory.Bytes(rows), memory.Bytes(byPerson), memory.Bytes(retired), memory.Bytes(log)}
}
