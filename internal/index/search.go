package index

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Index is an index that is open for searching. It is safe for concurrent use.
type Index struct {
	// Header names the columns, of which ID holds the ids.
	Header   []string
	ID, Rows int

	files    *store.Index
	table    *store.Table
	segments []*segment
	// query has the columns that a query may fill, and queryColumns finds them by name.
	query        *schema.Schema
	queryColumns *table.File
	// prior is the model for searches that bring none.
	prior     *trained.Model
	nicknames *compare.Nicknames
	seekers   sync.Pool

	// mutex keeps Close from unmapping what a search reads.
	mutex  sync.RWMutex
	closed bool
	// ownsFiles is false for a View.
	ownsFiles bool
}

// Match is a row that may be the person sought.
type Match struct {
	Cells               []string
	Probability, Weight float64
	Contributions       []trained.Contribution
	Serial              uint32
	// Net is the likelihood ratio, with relatives allowed for.
	Net float64
}

// ErrNoPerson marks the error for a query that has nothing that points to a person.
var ErrNoPerson = errors.New("the query has nothing that points to a person")

// Describe returns the names of the cells of a match, the place of the id among them, and the number of rows.
func (ix *Index) Describe() (header []string, id, rows int) { return ix.Header, ix.ID, ix.Rows }

// FieldOf returns the field that a key of a query feeds, if any, and whether the index knows the key.
func (ix *Index) FieldOf(key string) (field string, known bool) {
	column := ix.queryColumns.Column(key)
	if column < 0 {
		return "", false
	}
	return ix.query.Files[0].Columns[column].Field, true
}

// Open maps the files of an index, and reads little of them.
func Open(dir string) (*Index, error) {
	files, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	if files.Register != nil {
		files.Close()
		return nil, fmt.Errorf("%s: this is a register, not an index", dir)
	}
	ix, err := View(files, &files.Table)
	if err != nil {
		files.Close()
		return nil, err
	}
	ix.ownsFiles = true
	return ix, nil
}

// View readies a table of some open files for searching. Later edits of the table do not show in it.
func View(files *store.Index, t *store.Table) (*Index, error) {
	ix := &Index{
		Header: t.Header(), ID: t.ID(), Rows: t.Rows(), files: files, table: t.Snapshot(),
		query: querySchema(t.Schema), nicknames: compare.NewNicknames(t.Schema.Nicknames),
	}
	ix.queryColumns = &table.File{Header: (&store.Table{Schema: ix.query}).Header()}
	if err := files.Guard(ix.openSegments); err != nil {
		return nil, err
	}
	ix.allowForOutdated()
	if len(ix.segments) > 0 {
		largest := slices.MaxFunc(ix.segments, func(x, y *segment) int { return x.file.Rows - y.file.Rows })
		ix.prior = &trained.Model{Rules: largest.rules, Weights: model.Prior(largest.rules.Features)}
	}
	return ix, nil
}

func (ix *Index) openSegments() error {
	for _, file := range ix.table.Segments {
		s, err := openSegment(ix, file)
		if err != nil {
			return err
		}
		ix.segments = append(ix.segments, s)
	}
	return nil
}

// Close waits for the searches under way and releases the files that Open mapped.
func (ix *Index) Close() {
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	ix.closed = true
	if ix.ownsFiles {
		ix.files.Close()
	}
}

// Search hands use up to limit rows that are most likely the person described, best first.
// Of the matches, only the cells outlast that call. The model may be nil.
func (ix *Index) Search(query map[string]string, limit int, m *trained.Model, use func([]Match)) error {
	ix.mutex.RLock()
	defer ix.mutex.RUnlock()
	if ix.closed {
		return errors.New("the index is closed")
	}
	s, _ := ix.seekers.Get().(*seeker)
	if s == nil {
		s = ix.newSeeker()
	}
	defer ix.seekers.Put(s)
	if err := s.readQuery(query); err != nil || ix.Rows == 0 {
		return err
	}
	if err := s.use(cmp.Or(m, ix.prior)); err != nil {
		return err
	}
	return ix.files.Guard(func() error {
		if err := s.seek(limit); err != nil {
			return err
		}
		if err := s.seekOutdated(limit); err != nil {
			return err
		}
		matches, err := s.matches(limit)
		if err == nil {
			use(matches)
		}
		return err
	})
}
