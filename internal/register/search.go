package register

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/register/people"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Searcher looks people up in all the sources of a register. It is safe for concurrent use.
type Searcher struct {
	register *Register
	sources  []*index.Index
	// header has the person, the source and the id there, and then the fields of all sources.
	header []string

	// mutex keeps Close from unmapping what a search reads.
	mutex  sync.RWMutex
	closed bool
}

const firstField = 3

// OpenSearcher opens a register for searching.
func OpenSearcher(dir string) (*Searcher, error) {
	r, err := Open(dir)
	if err != nil {
		return nil, err
	}
	s := &Searcher{register: r, header: []string{"person", "source", "id"}}
	for _, t := range r.files.Sources {
		view, err := index.View(r.files, t)
		if err != nil {
			r.Close()
			return nil, err
		}
		s.sources = append(s.sources, view)
		for _, field := range t.Schema.Fields {
			if !slices.Contains(s.header[firstField:], field.Name) {
				s.header = append(s.header, field.Name)
			}
		}
	}
	for i := range firstField {
		for slices.Contains(s.header[firstField:], s.header[i]) {
			s.header[i] += "_"
		}
	}
	return s, nil
}

// Describe returns the names of the cells of a match, the place of the person's id among them, and the number of rows.
func (s *Searcher) Describe() (header []string, id, rows int) { return s.header, 0, s.register.Rows() }

// Close waits for the searches under way and releases the files.
func (s *Searcher) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.closed = true
	s.register.Close()
}

// Search hands use up to limit people, best first, each by the row of theirs that fits the query best.
// Sources that can make nothing of the query are passed over, unless that is all of them.
func (s *Searcher) Search(query map[string]string, limit int, m *trained.Model, use func([]index.Match)) error {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if s.closed {
		return errors.New("the register is closed")
	}
	best, searched := map[people.ID]index.Match{}, 0
	var refusal error
	for number, source := range s.sources {
		matches, err := searchSource(source, s.queryFor(source, query), limit, m)
		if errors.Is(err, index.ErrNoPerson) {
			refusal = cmp.Or(refusal, err)
			continue
		} else if err != nil {
			return err
		}
		searched++
		for _, match := range matches {
			row, err := s.register.Find(people.Place{Source: uint32(number), Serial: match.Serial})
			if err != nil {
				return err
			}
			if known, met := best[row.Person]; !met || match.Net > known.Net {
				match.Cells = s.layOut(row, match.Cells)
				best[row.Person] = match
			}
		}
	}
	if searched == 0 && refusal != nil {
		return refusal
	}
	matches := s.compete(best)
	use(matches[:min(len(matches), limit)])
	return nil
}

// searchSource asks for more rows than people are wanted, since a person may have several and rivals count.
func searchSource(source *index.Index, query map[string]string, limit int, m *trained.Model) ([]index.Match, error) {
	var matches []index.Match
	err := source.Search(query, max(2*limit, 20), m, func(found []index.Match) {
		for _, match := range found {
			match.Contributions = slices.Clone(match.Contributions)
			matches = append(matches, match)
		}
	})
	return matches, err
}

// queryFor spells a query for one source. Another source's header stands for its field, and is
// dropped if this source lacks that. A key that no source knows stays, to be refused.
func (s *Searcher) queryFor(source *index.Index, query map[string]string) map[string]string {
	own := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		knows := func(other *index.Index) bool { _, known := other.FieldOf(key); return known }
		other := slices.IndexFunc(s.sources, knows)
		if other < 0 || knows(source) {
			own[key] = query[key]
			continue
		}
		field, _ := s.sources[other].FieldOf(key)
		if _, known := source.FieldOf(field); known {
			own[field] = strings.TrimSpace(own[field] + " " + query[key])
		}
	}
	return own
}

// layOut puts a stored row under the header. The cells that feed one field are joined.
func (s *Searcher) layOut(row people.Row, stored []string) []string {
	t, cells := s.register.files.Sources[row.Source], make([]string, len(s.header))
	cells[0], cells[1], cells[2] = string(row.Person.Append(nil)), t.Name, stored[t.ID()]
	for c, column := range t.Schema.Files[0].Columns {
		if f := slices.Index(s.header[firstField:], column.Field); f >= 0 {
			cells[firstField+f] = strings.TrimSpace(cells[firstField+f] + " " + stored[c])
		}
	}
	return cells
}

// compete shares the probability among people, from even odds that the one sought is in the register.
func (s *Searcher) compete(best map[people.ID]index.Match) (matches []index.Match) {
	total := float64(s.register.People + model.LeastPopulation)
	for _, person := range slices.Sorted(maps.Keys(best)) {
		matches, total = append(matches, best[person]), total+best[person].Net
	}
	for i := range matches {
		matches[i].Probability = matches[i].Net / total
	}
	slices.SortStableFunc(matches, func(x, y index.Match) int { return cmp.Compare(y.Net, x.Net) })
	return matches
}
