package linkfile

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Link is a line of a file of links.
type Link struct {
	// IDs are valid only until the next line is read.
	IDs [2][]byte
	// Sources are set likewise, by a truth that names them.
	Sources [2][]byte
	// Score is the probability, or the score of a method that gives none.
	Score float64
	// Linked is false for a candidate that was listed but not linked.
	Linked bool
	Line   table.Line
}

// Links is an open file of links.
type Links struct {
	*table.File
	// Candidates is true if the file also lists pairs that were not linked.
	Candidates bool
	// ScoreName is the column that ranks the pairs: probability or score.
	ScoreName string
}

// OpenTable opens a file of links without checking its columns. The caller must close it.
func OpenTable(path string, options table.Options) (*table.File, error) {
	options.AllowEmpty = true
	file, err := table.Open(path, options)
	if table.IsEmpty(err) && result.IsJSONLines(path) {
		// JSON Lines has no header, so a result with no links is an empty file.
		header := []string{"id_a", "id_b", "probability", "weight", "stage"}
		return table.OpenRows(path, header, io.NewSectionReader(strings.NewReader(""), 0, 0), func() {}), nil
	}
	return file, err
}

// LinksOf returns an open file as links.
func LinksOf(file *table.File) (*Links, error) {
	l := &Links{File: file, Candidates: file.Column("linked") >= 0, ScoreName: "probability"}
	if !hasColumns(file, l.ScoreName) {
		l.ScoreName = "score"
	}
	if !hasColumns(file, "id_a", "id_b", l.ScoreName) {
		return nil, fmt.Errorf("%s: has the columns %s; give the links first, "+
			"with id_a, id_b and probability or score, or the clusters, with id and cluster",
			file.Path, schema.ListHeader(file.Header))
	}
	return l, nil
}

// OfCLKs reports whether the file has the header of links between CLKs, whose ids are row numbers from 0.
func (l *Links) OfCLKs() bool { return slices.Equal(l.Header, []string{"id_a", "id_b", "score"}) }

// Each calls each for every line, in order. If the caller will look the ids up in a table,
// it can pass that as ids to have them prefetched; otherwise ids is nil.
func (l *Links) Each(ctx context.Context, ids *intern.Table, each func(Link) error) error {
	a, b, score, linked := l.Column("id_a"), l.Column("id_b"), l.Column(l.ScoreName), l.Column("linked")
	return intern.EachRow(ctx, l.File, ids.Columns(a, b), func(cells [][]byte, line table.Line) (err error) {
		link := Link{IDs: [2][]byte{cells[a], cells[b]}, Linked: true, Line: line}
		if link.Score, err = parseScore(cells[score], l.ScoreName, line); err != nil {
			return err
		}
		if l.Candidates {
			if link.Linked, err = strconv.ParseBool(string(cells[linked])); err != nil {
				return fmt.Errorf("%s: linked is %q; use true or false", line, cells[linked])
			}
		}
		return each(link)
	})
}

func parseScore(cell []byte, column string, line table.Line) (float64, error) {
	// A spreadsheet may have saved the score with a decimal comma.
	score, err := strconv.ParseFloat(strings.Replace(string(cell), ",", ".", 1), 64)
	if err != nil || !(score >= 0 && score <= 1) {
		return 0, fmt.Errorf("%s: the %s is %q; give a number from 0 to 1", line, column, cell)
	}
	return score, nil
}

func hasColumns(file *table.File, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return file.Column(name) < 0 })
}
