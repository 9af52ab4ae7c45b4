package jsonl

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// Keys is the columns of JSON Lines, which all the parts of a table share.
type Keys struct {
	Names []string
	// columns gives the place of each name, and noColumn for one whose values come from the names of folders.
	columns map[string]int
}

const noColumn = -1

// Index makes the names ready for parsing. A partition's value comes from its folder, even if an object has it too.
func (k *Keys) Index(partition []string) {
	k.Names = slices.DeleteFunc(slices.Clone(k.Names), func(name string) bool {
		return slices.Contains(partition, name)
	})
	k.columns = map[string]int{}
	for column, name := range k.Names {
		k.columns[name] = column
	}
	for _, name := range partition {
		k.columns[name] = noColumn
	}
}

func (k *Keys) columnOf(name string) (int, error) {
	column, known := k.columns[name]
	if !known {
		return 0, fmt.Errorf("the key %.60q was not there before, so the file has changed; run or train again", name)
	}
	return column, nil
}

// keySighting is where a goroutine first met a key, or first met it with a value that is no object.
type keySighting struct {
	name     string
	isColumn bool
	block    int
	line     input.Line
}

// keyFinder is the work of one goroutine, which gets its blocks in file order.
type keyFinder struct {
	reader    *objectReader
	sightings []keySighting
	now       keySighting
	failedAt  int
}

func newKeyFinder() *keyFinder {
	k := &keyFinder{failedAt: math.MaxInt}
	k.reader = newObjectReader(func(name string) (int, error) {
		k.sight(name, true)
		return noColumn, nil
	})
	k.reader.onNewKey = func(name string) { k.sight(name, false) }
	return k
}

func (k *keyFinder) sight(name string, isColumn bool) {
	k.sightings = append(k.sightings, keySighting{name, isColumn, k.now.block, k.now.line})
}

func (k *keyFinder) search(f format.Format, b *format.Block) error {
	j, is := f.(*Table)
	if !is {
		return b.Input.Fault(0, "it is not JSON Lines, as the files before it are; move it out of the folder")
	}
	k.reader.patients = j.patients
	misfit := j.Decode(b, lastLineEnd)
	err := eachLine(b.Text, b.FirstLine, func(text []byte, line int) error {
		k.now.block, k.now.line = b.Index, j.Input.Line(line)
		if err := k.reader.read(text); err != nil {
			return j.Fault(line, "%v", err)
		}
		return nil
	})
	if err = cmp.Or(err, misfit); err != nil {
		k.failedAt = b.Index
	}
	return err
}

// blockWalk calls work for every block of a table, unparsed, on so many goroutines.
type blockWalk func(workers int, work func(worker int, f format.Format, b *format.Block) error) error

// ReadKeys returns the keys that have values, in the order in which they first do.
func ReadKeys(walk blockWalk) (names []string, err error) {
	finders := make([]*keyFinder, runtime.GOMAXPROCS(0))
	for i := range finders {
		finders[i] = newKeyFinder()
	}
	err = walk(len(finders), func(worker int, f format.Format, b *format.Block) error {
		return finders[worker].search(f, b)
	})
	var sightings []keySighting
	failedAt := math.MaxInt
	for _, k := range finders {
		sightings, failedAt = append(sightings, k.sightings...), min(failedAt, k.failedAt)
	}
	slices.SortStableFunc(sightings, func(a, b keySighting) int { return cmp.Compare(a.block, b.block) })
	// The limits are checked again on all the keys, so that the line does not depend on who read what.
	var tally keyTally
	isColumn := map[string]bool{}
	for _, s := range sightings {
		was, seen := isColumn[s.name]
		if s.block > failedAt {
			break
		}
		if !seen {
			if err := tally.count(s.name); err != nil {
				return nil, fmt.Errorf("%s: %w", s.line, err)
			}
		}
		if isColumn[s.name] = was || s.isColumn; s.isColumn && !was {
			names = append(names, s.name)
		}
	}
	return names, err
}

// keyTally holds the different keys of a table to the limits of a header.
type keyTally struct{ keys, bytes int }

func (t *keyTally) count(name string) error {
	const remedy = "write one object for each person, with only the keys that describe them"
	switch t.keys, t.bytes = t.keys+1, t.bytes+len(name); {
	case t.keys > format.MaxColumns:
		return fmt.Errorf("the objects have more different keys than the limit of %d columns; %s",
			format.MaxColumns, remedy)
	case t.bytes > format.MaxHeaderBytes:
		return fmt.Errorf("the different keys together are longer than the limit of %d MiB; %s",
			format.MaxHeaderBytes>>20, remedy)
	}
	return nil
}
