package clean

import (
	"strconv"

	"github.com/bloomlink/bloomlink/internal/schema"
)

// Event is the year of an event, with its place in the order of events. The rest of the date is dropped: a clerk's
// delay says nothing, and a person's many visits in a year then stay one record, which is searched for once.
type Event uint64

// The marks of an Event.
const (
	// Second marks the event that is taken to come after the other file's.
	Second Event = 1 << 16
	// Stated marks an order that the headers or the config give, and training need not find.
	Stated Event = 1 << 17
)

// Year returns the year.
func (e Event) Year() int { return int(e & 0xffff) }

func (e Event) String() string { return strconv.Itoa(e.Year()) }

// eventMarks returns the marks of a column in one of two files.
func eventMarks(role schema.Role, file int) Event {
	switch {
	case role == schema.RoleEarlierDate:
		return Stated
	case role == schema.RoleLaterDate:
		return Stated | Second
	case role == schema.RoleEventDate && file > 0:
		return Second
	}
	return 0
}

func (c *Cleaner) appendEvent(dst []uint64, f *field, cells [][]byte) []uint64 {
	if year := c.firstDate(f.whole, cells).Year(); year != 0 {
		return append(dst, uint64(Event(year)|f.marks))
	}
	return dst
}
