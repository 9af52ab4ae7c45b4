package bloomlink

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/store"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Index is a stored index that is open for searching. It is safe for concurrent
// use, and stays as it was when opened, whatever is added or removed later.
type Index struct {
	files    *store.Index
	segments []*segment
	rows, id int
	header   []string
	// query has the columns that a query may fill, and keys finds them by name.
	query *schema.Schema
	keys  *table.File
	// prior is the model for searches that bring none.
	prior     *Model
	nicknames *compare.Nicknames
	seekers   sync.Pool

	// mutex keeps Close from unmapping what a search reads.
	mutex  sync.RWMutex
	closed bool
}

// OpenIndex opens an index that [BuildIndex] made. It maps the files and reads little of them.
func OpenIndex(dir string) (*Index, error) {
	files, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	ix := &Index{
		files: files, rows: files.Rows(), id: files.ID(), header: files.Header(),
		query: querySchema(files.Schema), nicknames: compare.NewNicknames(files.Schema.Nicknames),
	}
	ix.keys = &table.File{Header: (&store.Manifest{Schema: ix.query}).Header()}
	err = files.Guard(func() error {
		for _, file := range files.Segments {
			s, err := openSegment(files, file)
			if err != nil {
				return err
			}
			ix.segments = append(ix.segments, s)
		}
		return nil
	})
	if err != nil {
		files.Close()
		return nil, err
	}
	if len(ix.segments) > 0 {
		rules := slices.MaxFunc(ix.segments, func(x, y *segment) int { return x.file.Rows - y.file.Rows }).rules
		ix.prior = &Model{rules: rules, weights: model.Prior(rules.Features)}
	}
	return ix, nil
}

// Close waits for the searches under way and releases the files.
func (ix *Index) Close() error {
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	ix.closed = true
	ix.files.Close()
	return nil
}

// Columns returns the names of the cells of a [Match].
func (ix *Index) Columns() []string { return slices.Clone(ix.header) }

// IDColumn returns the name of the column that holds the ids.
func (ix *Index) IDColumn() string { return ix.header[ix.id] }

// Rows returns the number of rows.
func (ix *Index) Rows() int { return ix.rows }

// The number of matches that a search returns unless told, and the most that it may be asked for.
const (
	DefaultSearchLimit = 10
	MaxSearchLimit     = 1000
)

// SearchOptions adjusts a search. The zero value is right for most.
type SearchOptions struct {
	// Limit is the most matches to return. Zero means [DefaultSearchLimit].
	Limit int
	// Model, if set, takes the place of the built-in priors. The index must have its fields.
	Model *Model
}

// Match is a row that may be the person sought.
type Match struct {
	ID string
	// Cells is the row as it was stored, in the order of [Index.Columns].
	Cells []string
	// Probability is the chance that this is the person, rather than another match or nobody in the index.
	Probability float64
	// Weight is the evidence in bits, which is the sum of the contributions.
	Weight        float64
	Contributions []Contribution
}

// Contribution is what one feature, which both the query and the row have, adds to a match.
type Contribution struct {
	// Feature is a field or a part of one, such as "name: surname".
	Feature string
	// Level says how the values relate, such as "same" or "one edit".
	Level string
	Bits  float64
}

// Search returns the rows that are most likely the person described, best
// first. A key of the query is a column's header or a field's name, such as
// "name" or "birth_date". A query that cannot be read gives an [ErrOption].
func (ix *Index) Search(query map[string]string, options SearchOptions) (matches []Match, err error) {
	if options.Limit < 0 || options.Limit > MaxSearchLimit {
		return nil, fmt.Errorf("%w: the limit must lie between 1 and %d, not at %d", ErrOption, MaxSearchLimit, options.Limit)
	}
	ix.mutex.RLock()
	defer ix.mutex.RUnlock()
	if ix.closed {
		return nil, errors.New("the index is closed")
	}
	s, _ := ix.seekers.Get().(*seeker)
	if s == nil {
		s = ix.newSeeker()
	}
	defer ix.seekers.Put(s)
	if err := s.readQuery(query); err != nil || ix.rows == 0 {
		return nil, err
	}
	if err := s.use(cmp.Or(options.Model, ix.prior)); err != nil {
		return nil, err
	}
	err = ix.files.Guard(func() (err error) {
		matches, err = s.seek(cmp.Or(options.Limit, DefaultSearchLimit))
		return err
	})
	return matches, err
}
