package evaluate

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Listing is an open file of links.
type Listing struct {
	*table.File
	// Candidates is true if the file also lists pairs that were not linked.
	Candidates bool
	// ScoreName is the column that ranks the pairs: probability or score.
	ScoreName string
}

// OpenListing opens a file of links. The caller must close it.
func OpenListing(path string) (*Listing, error) {
	file, err := result.OpenLinks(path, table.Options{}) // link writes UTF-8, whatever it read
	if err != nil {
		return nil, err
	}
	l := &Listing{File: file, Candidates: file.Column("linked") >= 0, ScoreName: "probability"}
	if file.Column(l.ScoreName) < 0 {
		l.ScoreName = "score"
	}
	if min(file.Column("id_a"), file.Column("id_b"), file.Column(l.ScoreName)) < 0 {
		file.Close()
		return nil, fmt.Errorf("%s: has the columns %s; give the links first, with id_a, id_b and probability or score", file.Path, strings.Join(file.Header, ", "))
	}
	return l, nil
}

// EachPair calls each for every line, in order, with its ids and its pair's Score and Linked.
func (l *Listing) EachPair(ctx context.Context, each func(a, b []byte, pair Pair, line table.Line) error) error {
	return l.eachPair(ctx, new(intern.Table), each)
}

// eachPair is EachPair for a caller who looks the ids up in a table.
func (l *Listing) eachPair(ctx context.Context, ids *intern.Table, each func(a, b []byte, pair Pair, line table.Line) error) error {
	a, b, score, linked := l.Column("id_a"), l.Column("id_b"), l.Column(l.ScoreName), l.Column("linked")
	return intern.EachRow(ctx, l.File, ids.Columns(a, b), func(cells [][]byte, line table.Line) (err error) {
		pair := Pair{Linked: true}
		pair.Score, err = strconv.ParseFloat(strings.Replace(string(cells[score]), ",", ".", 1), 64)
		if err != nil || !(pair.Score >= 0 && pair.Score <= 1) {
			return fmt.Errorf("%s: the %s is %q; give a number from 0 to 1", line, l.ScoreName, cells[score])
		}
		if l.Candidates {
			if pair.Linked, err = strconv.ParseBool(string(cells[linked])); err != nil {
				return fmt.Errorf("%s: linked is %q; use true or false", line, cells[linked])
			}
		}
		return each(cells[a], cells[b], pair, line)
	})
}
