package evaluate

import (
	"context"
	"fmt"
	"strings"

	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/table"
)

// truth knows every true pair.
type truth struct {
	pairs int
	has   func(key [2]int32) bool
	// partnered marks the rows of the smaller file that are in one, and rows counts them.
	partnered byID[bool]
	rows      int
}

// add counts true pairs of a row of the smaller file.
func (t *truth) add(row int32, pairs int) {
	if t.pairs += pairs; !t.partnered.get(row) {
		t.partnered.set(row, true)
		t.rows++
	}
}

// AgainstTruth measures the links against a file of all true pairs, or of each id's entity.
func (l *Links) AgainstTruth(ctx context.Context, path string) (*Result, error) {
	t, err := l.readTruth(ctx, path)
	if err != nil {
		return nil, err
	}
	if t.pairs == 0 {
		return nil, fmt.Errorf("%s: no row of %s is paired with a row of %s; list the true pairs, or give rows of both files their entities", path, l.files[0].Path, l.files[1].Path)
	}
	return l.judge(t), nil
}

func (l *Links) judge(t *truth) *Result {
	unlisted, crossed := Unlisted{Matches: t.pairs, Partnered: t.rows, Alone: l.files[l.smaller].Rows - t.rows}, 0
	for i, key := range l.listed.keys {
		pair, partnered := &l.pairs[i], t.partnered.get(key[l.smaller])
		if pair.Match = t.has(key); pair.Match {
			unlisted.Matches--
		}
		switch {
		case !pair.Best:
		case !partnered:
			unlisted.Alone--
		case pair.Match:
			unlisted.Partnered--
		case pair.Linked:
			unlisted.Partnered--
			crossed++
		default:
			pair.Best = false // no true non-link, as the row's partner was missed
		}
	}
	r := census(l.pairs, unlisted, crossed)
	if t.rows == l.files[l.smaller].Rows {
		r.drop("Every row of the smaller file has a true partner, so there are no true non-links for specificity and AUC to count.", Specificity, AUC)
	}
	if !l.Candidates {
		r.note("The links were written without --candidates, so every unlinked row scores zero. The AUC is likely to be understated, and no cut-off below the lowest link can be tried.")
	}
	return r
}

func (l *Links) readTruth(ctx context.Context, path string) (*truth, error) {
	file, err := table.Open(path, l.options)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	a, b, id, entity := file.Column("id_a"), file.Column("id_b"), file.Column("id"), file.Column("entity")
	switch {
	case min(a, b) >= 0 && file.Column("label") >= 0:
		return nil, fmt.Errorf("%s: has a column of labels, and a truth file lists only true pairs; give it as --labels", file.Path)
	case min(a, b) >= 0:
		return l.readPairs(ctx, file, a, b)
	case min(id, entity) >= 0:
		return l.readEntities(ctx, file, id, entity)
	}
	return nil, fmt.Errorf("%s: has the columns %s; a truth file needs id_a and id_b, or id and entity", file.Path, strings.Join(file.Header, ", "))
}

func (l *Links) readPairs(ctx context.Context, file *table.File, a, b int) (*truth, error) {
	pairs := new(pairSet)
	t := &truth{has: pairs.has}
	err := intern.EachRow(ctx, file, l.numbers.Columns(a, b), func(cells [][]byte, line table.Line) error {
		if len(cells[a]) > 0 && len(cells[b]) > 0 {
			if key := l.mentionPair(cells[a], cells[b], line); !pairs.has(key) {
				pairs.add(key)
				t.add(key[l.smaller], 1)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, l.check(ctx)
}

func (l *Links) readEntities(ctx context.Context, file *table.File, id, entity int) (*truth, error) {
	// Entities count from 1, and 0 is an id that the file does not list. An id with no entity is a person apart.
	var names intern.Table
	var entities byID[int32]
	apart := names.Number(nil) + 1
	var conflict error
	err := intern.EachRow(ctx, file, append(l.numbers.Columns(id), names.Columns(entity)...), func(cells [][]byte, line table.Line) error {
		n, e := l.mention(cells[id], either, line), names.Number(cells[entity])+1
		if earlier := entities.get(n); earlier != 0 && earlier != e && conflict == nil {
			conflict = fmt.Errorf("%s: the id %q has another entity on an earlier line; give each id one", line, cells[id])
		}
		entities.set(n, e)
		return nil
	})
	if err == nil {
		err = l.check(ctx)
	}
	switch {
	case l.shared != "":
		return nil, fmt.Errorf("%s: the id %q is in both %s and %s, so id and entity cannot say which row is meant; list the true pairs as id_a and id_b", file.Path, l.shared, l.files[0].Path, l.files[1].Path)
	case err != nil:
		return nil, err
	case conflict != nil:
		return nil, conflict
	}
	// partners counts each entity's rows in the larger file.
	partners := make([]int32, names.Len()+1)
	for n, e := range entities {
		if e > apart && l.found[n] != 1<<l.smaller {
			partners[e]++
		}
	}
	t := &truth{has: func(key [2]int32) bool {
		return entities.get(key[0]) > apart && entities.get(key[0]) == entities.get(key[1])
	}}
	for n, e := range entities {
		if partners[e] > 0 && l.found[n] == 1<<l.smaller {
			t.add(int32(n), int(partners[e]))
		}
	}
	return t, nil
}
