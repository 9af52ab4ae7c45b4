package evaluate

import (
	"context"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/record/rows"
)

// Linkage is a file of links, held in memory. It can be measured once.
type Linkage struct {
	ids
	path, scoreName string
	// candidates is true if the file also lists pairs that were not linked.
	candidates bool
	pairs      []Pair
	listed     pairSet
	// best is, for each row of the smaller file, the index in pairs of its best candidate plus one.
	best byID[int]
	// rowsListed counts the rows of the smaller file that have a candidate.
	rowsListed int
}

// readLinks reads the links between two files.
func readLinks(ctx context.Context, file *linkfile.Links, files []*rows.Reader) (*Linkage, error) {
	l := &Linkage{ids: newIDs(files), path: file.Path, scoreName: file.ScoreName, candidates: file.Candidates}
	l.witnesses.Path = file.Path
	return l, file.Each(ctx, &l.numbers, func(link linkfile.Link) error {
		key := l.mentionPair(link.IDs, link.Line)
		if l.listed.has(key) {
			return fmt.Errorf("%s: the pair of %q and %q is repeated; list each pair once",
				link.Line, link.IDs[0], link.IDs[1])
		}
		l.witnesses.AddLink(link)
		l.add(key, Pair{Score: link.Score, Linked: link.Linked})
		return nil
	})
}

// add lists a pair. A row's best candidate is its first pair with the highest score, among its links if it has any.
func (l *Linkage) add(key [2]int32, pair Pair) {
	at := l.best.get(key[l.smaller]) - 1
	if pair.Best = at < 0; pair.Best {
		l.rowsListed++
	} else {
		rival := &l.pairs[at]
		pair.Best = pair.Linked && !rival.Linked || pair.Linked == rival.Linked && pair.Score > rival.Score
		rival.Best = !pair.Best
	}
	if pair.Best {
		l.best.set(key[l.smaller], len(l.pairs)+1)
	}
	l.listed.add(key)
	l.pairs = append(l.pairs, pair)
}
