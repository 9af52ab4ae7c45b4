package evaluate

import (
	"context"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/table"
)

// truth knows every true pair.
type truth struct {
	pairs int
	has   func(key [2]int32) bool
	// partnered marks the rows of the smaller file that are in a true pair, and rows counts them.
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
func (l *Linkage) AgainstTruth(ctx context.Context, path string, options table.Options) (*Result, error) {
	file, err := linkfile.OpenTruth(path, options)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	read := l.readPairs
	if file.Clustered {
		read = l.readEntities
	}
	t, err := read(ctx, file)
	if err != nil {
		return nil, err
	}
	if t.pairs == 0 {
		return nil, fmt.Errorf("%s: no row of %s is paired with a row of %s; "+
			"list the true pairs, or give rows of both files their entities", path, l.pathOf(0), l.pathOf(1))
	}
	return l.judge(t), nil
}

func (l *Linkage) judge(t *truth) *Result {
	unlisted := Unlisted{Matches: t.pairs, Partnered: t.rows, Alone: l.files[l.smaller].Rows - t.rows}
	crossed := 0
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
			pair.Best = false // the row's partner was missed, so it is not a true non-link
		}
	}
	r := measureAll(l.pairs, unlisted, crossed)
	r.Basis, r.scoreName = BasisTruth, l.scoreName
	if t.rows == l.files[l.smaller].Rows {
		r.drop("Every row of the smaller file has a true partner, "+
			"so there are no true non-links for specificity and AUC to count.", Specificity, AUC)
	}
	if !l.candidates {
		r.note("The links were written without --candidates, so every unlinked row scores zero. " +
			"The AUC is likely to be understated, and no cut-off below the lowest link can be tried.")
	}
	return r
}

func (l *Linkage) readPairs(ctx context.Context, file *linkfile.Truth) (*truth, error) {
	pairs := new(pairSet)
	t := &truth{has: pairs.has}
	err := file.EachPair(ctx, &l.numbers, func(link linkfile.Link) {
		if key := l.mentionPair(link.IDs, link.Line); !pairs.has(key) {
			pairs.add(key)
			t.add(key[l.smaller], 1)
		}
	})
	if err != nil {
		return nil, err
	}
	return t, l.check(ctx)
}

func anotherEntity(m linkfile.Member) error {
	return fmt.Errorf("%s: the id %q has another entity on an earlier line; give each id one", m.Line, m.ID)
}

func (l *Linkage) readEntities(ctx context.Context, file *linkfile.Truth) (*truth, error) {
	// Entities count from 1, so that 0 can stand for an id that the file does not list.
	var names intern.Table
	var entities byID[int32]
	blank := names.Number(nil) + 1 // a row with a blank entity has no partner
	var conflict error
	err := file.EachMember(ctx, &l.numbers, &names, func(member linkfile.Member) {
		n := l.mention(member.ID, either, member.Line)
		e := names.Number(member.Cluster) + 1
		if earlier := entities.get(n); earlier != 0 && earlier != e && conflict == nil {
			conflict = anotherEntity(member)
		}
		entities.set(n, e)
	})
	if err == nil {
		err = l.check(ctx)
	}
	switch {
	case l.shared != "":
		return nil, fmt.Errorf("%s: the id %q is in both %s and %s, so id and entity cannot say which row is meant; "+
			"list the true pairs as id_a and id_b", file.Path, l.shared, l.pathOf(0), l.pathOf(1))
	case err != nil:
		return nil, err
	case conflict != nil:
		return nil, conflict
	}
	// partners counts each entity's rows in the larger file.
	partners := make([]int32, names.Len()+1)
	for n, e := range entities {
		if e > blank && l.found[n] != 1<<l.smaller {
			partners[e]++
		}
	}
	t := &truth{has: func(key [2]int32) bool {
		return entities.get(key[0]) > blank && entities.get(key[0]) == entities.get(key[1])
	}}
	for n, e := range entities {
		if partners[e] > 0 && l.found[n] == 1<<l.smaller {
			t.add(int32(n), int(partners[e]))
		}
	}
	return t, nil
}
