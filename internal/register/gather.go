package register

import (
	"maps"
	"slices"

	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/register/people"
	"github.com/bloomlink/bloomlink/internal/resolve"
)

// rowAt returns a row with the person that it had before the change. It must run within the Guard.
func (c *change) rowAt(place people.Place) people.Row {
	if place.Serial >= c.firstNew[place.Source] {
		return people.Row{Place: place, Person: c.heirs[place]}
	}
	return c.people().Find(place)
}

// rowNamed returns nil for a row that the register lacks.
func (c *change) rowNamed(name rowName, readers []*index.Reader) (row *people.Row, _ error) {
	number := c.sourceNamed(name.Source)
	if number < 0 {
		return nil, nil
	}
	serial, found, err := readers[number].Serial([]byte(name.ID))
	if found && err == nil {
		err = c.read(func() { row = new(c.rowAt(people.Place{Source: uint32(number), Serial: serial})) })
	}
	return row, err
}

// bond is a decision about two rows that the register has.
type bond struct {
	decision
	rows [2]people.Row
}

// bonds returns what the decisions say of the rows that are there.
func (c *change) bonds() (bonds []bond, err error) {
	readers, rows := c.readers(), map[rowName]*people.Row{}
	for _, d := range c.decisions {
		for _, name := range d.Rows {
			if rows[name], err = c.rowNamed(name, readers); err != nil {
				return nil, err
			}
		}
	}
	for _, d := range c.decisions.among(func(name rowName) bool { return rows[name] != nil }) {
		bonds = append(bonds, bond{d, [2]people.Row{*rows[d.Rows[0]], *rows[d.Rows[1]]}})
	}
	return bonds, nil
}

// unitOf tells apart what moves as a whole: a person, or a row that has none.
func unitOf(row people.Row) people.Row {
	if row.Person != 0 {
		return people.Row{Person: row.Person}
	}
	return people.Row{Place: row.Place}
}

// heed returns the people whom the bonds are about to join. If that would break a decision, or give one person
// two rows of a source that allows one, then some link of the model's was wrong, so it makes those people loose.
func (c *change) heed(bonds []bond) (joining map[people.ID]bool, err error) {
	same, units := classes[people.Row]{}, map[people.Row]bool{}
	for _, b := range bonds {
		if x, y := unitOf(b.rows[0]), unitOf(b.rows[1]); b.Match && x != y {
			same.join(x, y)
			units[x], units[y] = true, true
		}
	}
	broken := map[people.Row]bool{}
	for _, b := range bonds {
		if x := same.of(unitOf(b.rows[0])); !b.Match && x == same.of(unitOf(b.rows[1])) {
			broken[x], units[x] = true, true
		}
	}
	type seat struct {
		class  people.Row
		source uint32
	}
	taken := map[seat]bool{}
	for unit := range units {
		rows := []people.Row{unit}
		if unit.Person != 0 {
			if rows, err = c.RowsOf(unit.Person); err != nil {
				return nil, err
			}
		}
		for _, row := range rows {
			s := seat{same.of(unit), row.Source}
			if taken[s] && c.oneRowSource(row.Source) != "" {
				broken[s.class] = true
			}
			taken[s] = true
		}
	}
	joining = map[people.ID]bool{}
	for unit := range units {
		if unit.Person == 0 {
			continue
		}
		if joining[unit.Person] = true; broken[same.of(unit)] {
			c.loose[unit.Person] = true
		}
	}
	return joining, nil
}

// decisionsAmong returns the bonds whose rows are both among some, which are in order.
func decisionsAmong(rows []people.Row, bonds []bond) (among []resolve.Decision) {
	for _, b := range bonds {
		x, hasX := slices.BinarySearchFunc(rows, b.rows[0].Place, people.Row.Compare)
		y, hasY := slices.BinarySearchFunc(rows, b.rows[1].Place, people.Row.Compare)
		if hasX && hasY {
			pair := [2]uint32{uint32(x), uint32(y)}
			among = append(among, resolve.Decision{Rows: pair, Match: b.Match, Where: b.Where})
		}
	}
	return among
}

// gatherAll returns every row, in order.
func (c *change) gatherAll() ([]people.Row, error) {
	rows, err := c.allRows()
	for place, person := range c.heirs {
		if i, found := slices.BinarySearchFunc(rows, place, people.Row.Compare); found {
			rows[i].Person = person
		}
	}
	return rows, err
}

// gather returns, in order, the new rows and all the rows of some people:
// those given, those who are loose, and those who have a candidate for a new row.
func (c *change) gather(concerned map[people.ID]bool, m *saved) (rows []people.Row, _ error) {
	maps.Copy(concerned, c.loose)
	added := c.newSerials()
	candidates, err := c.lookUp(added, m)
	if err != nil {
		return nil, err
	}
	err = c.read(func() {
		for _, place := range candidates {
			concerned[c.people().Find(place).Person] = true
		}
		for person := range concerned {
			rows = c.people().AppendRows(rows, person)
		}
		for number, serials := range added {
			for _, serial := range serials {
				rows = append(rows, c.rowAt(people.Place{Source: uint32(number), Serial: serial}))
			}
		}
	})
	rows = slices.DeleteFunc(rows, func(row people.Row) bool { return !c.stores(row.Place) })
	people.Sort(rows)
	return rows, err
}

// stores reports whether a row is still there.
func (c *change) stores(place people.Place) bool {
	_, _, found := c.files.Sources[place.Source].Locate(place.Serial)
	return found
}

// newSerials returns those of the change's rows, by source.
func (c *change) newSerials() [][]uint32 {
	added := make([][]uint32, len(c.files.Sources))
	for number, t := range c.files.Sources {
		for serial := c.firstNew[number]; serial < t.NextSerial; serial++ {
			if c.stores(people.Place{Source: uint32(number), Serial: serial}) {
				added[number] = append(added[number], serial)
			}
		}
	}
	return added
}

// lookUp returns the older rows that are candidates for the new ones.
func (c *change) lookUp(added [][]uint32, m *saved) (candidates []people.Place, _ error) {
	pool := c.job.Pool
	var records []clean.Record
	for side, number := range c.Training.Sources {
		if len(added[number]) == 0 {
			continue
		}
		view, err := index.View(c.files, c.files.Sources[number])
		if err != nil {
			return nil, err
		}
		own, err := view.Records(pool, m.schema, side, added[number])
		if err != nil {
			return nil, err
		}
		records = append(records, own...)
	}
	if len(records) == 0 {
		return nil, nil
	}
	advance := c.job.Step("looking up", "rows", len(records)*len(c.Training.Sources))
	for side, number := range c.Training.Sources {
		// The new rows find each other when they are grouped.
		older := c.files.Sources[number].Snapshot()
		older.Segments = slices.DeleteFunc(older.Segments, func(s *store.Segment) bool {
			return s.First >= c.firstNew[number]
		})
		view, err := index.View(c.files, older)
		if err != nil {
			return nil, err
		}
		pairs, err := view.LookUp(pool, m.schema, side, records)
		if err != nil {
			return nil, err
		}
		for _, pair := range pairs {
			if pair.Serial < c.firstNew[number] {
				candidates = append(candidates, people.Place{Source: uint32(number), Serial: pair.Serial})
			}
		}
		advance(len(records))
	}
	return candidates, nil
}
