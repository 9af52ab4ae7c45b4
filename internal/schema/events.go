package schema

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

const fieldEventOrder = "event_order"

var eventRoles = []Role{RoleEventDate, RoleEarlierDate, RoleLaterDate}

//go:embed events.txt
var deathWords string

func (c *column) datesDeath() bool {
	key := text.Key(c.Header)
	for _, words := range names.Entries(deathWords) {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) }) {
			return true
		}
	}
	return false
}

// eventColumn returns the file's date that says most of when the person was alive, or nil.
// A row may be updated long after a death, so the date of that will not do.
func (f *file) eventColumn() *column {
	if stated := f.with(eventRoles...); len(stated) > 0 {
		return stated[0]
	}
	dates := f.searched(func(c *column) bool {
		return !c.fixed() && c.Reason == eventDate && !c.has(tUpkeep|tBirth|tMonth|tDay) && c.mostly(isDated) &&
			(c.holdsDates() || c.has(tYear))
	})
	// A file that has few deaths is still one of the living.
	return best(dates, func(c *column) float64 { return 1e4*bit(c.datesDeath() && c.fill() > 0.5) + c.meanYear() })
}

// orderEvents pairs a date in each of two files, so that their order is evidence.
// A death comes last. Of other dates, training finds the order, which takes more than a few rows.
func orderEvents(files []*file, config *Config) {
	if len(files) == 1 || config.Pooled {
		for _, f := range files {
			for _, c := range f.with(eventRoles...) {
				c.drop("the order of events is compared only between two files")
			}
		}
		return
	}
	a, b := files[0].eventColumn(), files[1].eventColumn()
	if a == nil || b == nil || len(config.Fields) > 0 && !(a.fixed() && b.fixed()) {
		return
	}
	if b.Role == RoleEarlierDate || a.Role == RoleLaterDate || !a.fixed() && !b.fixed() && a.datesDeath() {
		a, b = b, a
	}
	switch {
	case a.Role == RoleEarlierDate || b.Role == RoleLaterDate || !a.fixed() && !b.fixed() && b.datesDeath():
		if a.fixed() || b.fixed() || !a.datesDeath() {
			a.take(RoleEarlierDate, "cannot be long after "+b.label()+" in the other file")
			b.take(RoleLaterDate, "cannot be long before "+a.label()+" in the other file")
		}
	case a.fixed() || b.fixed() || min(a.filled, b.filled) >= enoughRows && min(a.yearSpan(), b.yearSpan()) > 1:
		a.take(RoleEventDate, "its order with "+b.label()+" in the other file is learned")
		b.take(RoleEventDate, "its order with "+a.label()+" in the other file is learned")
	}
}
