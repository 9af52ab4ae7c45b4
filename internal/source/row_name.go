package source

import (
	"fmt"
	"slices"
	"strings"
)

// FindRow returns the row that a user named among some sources: as source:id, or by an id that only one of them has.
// Find looks an id up in one source.
func FindRow[Row any](name string, sources []string, find func(source int, id string) (Row, bool, error)) (Row, error) {
	var none Row
	prefix, id, _ := strings.Cut(name, Separator)
	named := slices.Index(sources, prefix)
	// The ids of a lone source need no prefix, and may have a colon of their own.
	if named >= 0 && len(sources) > 1 {
		if row, found, err := find(named, id); found || err != nil {
			return row, err
		}
	}
	var rows []Row
	var having []string
	for number, source := range sources {
		row, found, err := find(number, name)
		if err != nil {
			return none, err
		}
		if found {
			rows, having = append(rows, row), append(having, source+Separator+name)
		}
	}
	switch {
	case len(rows) == 1:
		return rows[0], nil
	case len(rows) > 1:
		return none, fmt.Errorf("several sources have a row with the id %q; name one of %s",
			name, strings.Join(having, ", "))
	case named >= 0 && id != "":
		if row, found, err := find(named, id); found || err != nil {
			return row, err
		}
		return none, fmt.Errorf("%s has no row with the id %q; check the id", prefix, id)
	case len(sources) == 1:
		return none, fmt.Errorf("%s has no row with the id %q; check the id", sources[0], name)
	}
	return none, fmt.Errorf("no source has a row %q; name a row as source:id, where the source is one of %s",
		name, strings.Join(sources, ", "))
}
