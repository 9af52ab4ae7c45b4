package bloomlink

import (
	"cmp"
	"context"
	"slices"

	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/register"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// IndexSummary says what was done to a stored index, and what it holds now.
type IndexSummary struct {
	Added, Removed int
	// NotFound lists the ids to remove that the index did not have.
	NotFound       []string
	Rows, Segments int
}

// BuildIndex stores the rows of a file as an index in a new or empty folder. The
// folder can be searched with [OpenIndex], or given to [Link] and the other
// jobs in place of the file. [Options.Config] is kept with it.
func BuildIndex(ctx context.Context, path, dir string, options Options) (*IndexSummary, error) {
	j, spec, err := options.startOnTables(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	summary, err := index.Build(j, spec, dir)
	return (*IndexSummary)(summary), err
}

// AddToIndex adds the rows of a file to an index. The file must have the index's
// columns, in any order, and none of its ids. Of [Options.Config], only date_order is used.
func AddToIndex(ctx context.Context, path, dir string, options Options) (*IndexSummary, error) {
	j, spec, err := options.startOnTables(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	summary, err := index.Add(j, spec, dir)
	return (*IndexSummary)(summary), err
}

// RemoveFromIndex erases the rows with some ids. Once it returns without an
// error, no file in the folder holds their values or keys.
func RemoveFromIndex(ctx context.Context, ids []string, dir string, options Options) (*IndexSummary, error) {
	j, err := options.start(ctx)
	if err != nil {
		return nil, err
	}
	summary, err := index.Remove(j, ids, dir)
	return (*IndexSummary)(summary), err
}

// Index is a stored index that is open for searching. It is safe for concurrent
// use, and stays as it was when opened, whatever is added or removed later.
type Index struct{ index searcher }

// searcher is an index or a register.
type searcher interface {
	Search(query map[string]string, limit int, m *trained.Model, use func([]index.Match)) error
	Describe() (header []string, id, rows int)
	Close()
}

// OpenIndex opens an index that [BuildIndex] made, or a register. It maps the files and reads little of them.
// The matches in a register are people: the person's id, and the source, id and fields of their best row.
func OpenIndex(dir string) (_ *Index, err error) {
	ix := new(Index)
	if store.IsRegister(dir) {
		ix.index, err = register.OpenSearcher(dir)
	} else {
		ix.index, err = index.Open(dir)
	}
	if err != nil {
		return nil, err
	}
	return ix, nil
}

// Close waits for the searches under way and releases the files.
func (ix *Index) Close() error {
	ix.index.Close()
	return nil
}

// Columns returns the names of the cells of a [Match].
func (ix *Index) Columns() []string {
	header, _, _ := ix.index.Describe()
	return slices.Clone(header)
}

// IDColumn returns the name of the column that holds the ids.
func (ix *Index) IDColumn() string {
	header, id, _ := ix.index.Describe()
	return header[id]
}

// Rows returns the number of rows.
func (ix *Index) Rows() int {
	_, _, rows := ix.index.Describe()
	return rows
}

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

// Search returns the rows that are most likely the person described, best
// first. A key of the query is a column's header or a field's name, such as
// "name" or "birth_date". A query that cannot be read gives an [ErrOption].
func (ix *Index) Search(query map[string]string, options SearchOptions) ([]Match, error) {
	if options.Limit < 0 || options.Limit > MaxSearchLimit {
		return nil, fault.Option("the limit must lie between 1 and %d, not at %d", MaxSearchLimit, options.Limit)
	}
	if options.Model != nil && options.Model.model == nil {
		return nil, errEmptyModel
	}
	var matches []Match
	_, id, _ := ix.index.Describe()
	limit := cmp.Or(options.Limit, DefaultSearchLimit)
	err := ix.index.Search(query, limit, options.Model.unwrap(), func(found []index.Match) {
		matches = make([]Match, len(found))
		for i, m := range found {
			contributions := convert(m.Contributions, newContribution)
			matches[i] = Match{m.Cells[id], m.Cells, m.Probability, m.Weight, contributions}
		}
	})
	return matches, err
}
