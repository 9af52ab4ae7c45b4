package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// seeker is what one search at a time needs.
type seeker struct {
	*Index
	parser    *table.RowParser
	cleaner   *clean.Cleaner
	sketchers []*blocking.Sketcher

	// A model may compare fewer fields than the index has, so it cleans for itself.
	model        *trained.Model
	modelCleaner *clean.Cleaner
	judge        *model.Judge
	explainer    trained.Explainer

	// The query as a row, as the index's record, as the model's, and as each segment's sketch and its variants.
	text           []byte
	asked          [][]byte
	record, sought clean.Record
	probes         [][]blocking.Sketch

	found  []blocking.Hit
	hits   []hit
	judged []judged
	best   []Match
	seen   map[place]bool
	cells  [][]byte
	row    clean.Record
}

// place is where a row lies.
type place struct{ segment, row uint32 }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.segment, other.segment), cmp.Compare(p.row, other.row))
}

type hit struct {
	place
	weight int32
}

type judged struct {
	place
	model.Evidence
	// content is the hash of the row's record.
	content uint64
}

func (ix *Index) newSeeker() *seeker {
	s := &seeker{
		Index: ix, parser: table.NewRowParser(ix.files.Dir, len(ix.Header)), cleaner: clean.NewCleaner(ix.query, 0),
		text: []byte{}, asked: make([][]byte, len(ix.queryColumns.Header)),
		probes: make([][]blocking.Sketch, len(ix.segments)), seen: map[place]bool{},
	}
	for _, segment := range ix.segments {
		sketcher := blocking.NewSketcher(segment.keys.Plan.Lanes, segment.rules.Frequencies)
		s.sketchers = append(s.sketchers, sketcher)
	}
	return s
}

func (s *seeker) use(m *trained.Model) error {
	if m == s.model {
		return nil
	}
	layout, rules := *s.query, m.Rules
	layout.Fields = slices.DeleteFunc(slices.Clone(layout.Fields), func(field schema.Field) bool {
		return !slices.ContainsFunc(rules.Fields, func(other schema.Field) bool { return other.Name == field.Name })
	})
	layout.Files = []schema.Layout{{Columns: slices.Clone(layout.Files[0].Columns)}}
	if layout.FitTo(rules.Fields); m.CheckFields(layout.Fields) != nil {
		return m.CheckFields(s.query.Fields)
	}
	m.LeaveOutUninformative(&layout)
	rules.Nicknames = s.nicknames
	s.model, s.modelCleaner = m, clean.NewCleaner(&layout, 0)
	s.judge = model.NewJudge(rules, m.Weights.NewScorer(rules.Features, s.Rows))
	s.explainer = trained.NewExplainer(s.judge)
	return nil
}

const (
	// At likelyOdds a match needs no wider search, and at sureOdds a rival could not matter.
	likelyOdds, sureOdds = 10, 1000
	// spareHits is how many more hits are compared than asked for, since the screen ranks them only roughly.
	spareHits = 24
)

func (s *seeker) odds(ratio float64) float64 { return ratio / float64(s.Rows+model.LeastPopulation) }

// seek widens the search until it has judged enough rows.
func (s *seeker) seek(limit int) error {
	s.sought = frequency.Blank(s.judge.Frequencies, s.modelCleaner.Append(s.sought[:0], s.asked))
	if !s.judge.Usable(s.sought) {
		return fault.Option("%w; add a name, a personal number, an address or a contact, from %s",
			ErrNoPerson, s.usefulKeys())
	}
	clear(s.seen)
	s.judged = s.judged[:0]
	s.sketch()
	if limit == 1 {
		if found, err := s.findExact(); found || err != nil {
			return err
		}
	}
	filled, name := s.describeQuery()
	err := s.widen(blocking.Planned, limit)
	if err == nil && (filled < len(s.query.Fields) || s.bestOdds() < likelyOdds) {
		err = s.widen(blocking.Named, limit)
	}
	if name == nil || err != nil {
		return err
	}
	oneWord := name.Given() == 0 || name.Surname() == 0
	short := filled <= 2 && s.bestOdds() < likelyOdds
	if oneWord || short && len(s.judged) < limit {
		err = s.widen(blocking.Worded, limit)
	}
	// People ask for "Silva" and for "Silva Maria" too.
	if err == nil && short {
		turnName(s.record)
		s.sketch()
		if err = s.widen(blocking.Named, limit); err == nil && oneWord {
			err = s.widen(blocking.Worded, limit)
		}
	}
	return err
}

// describeQuery returns how many fields the query fills, and its name if it has one.
func (s *seeker) describeQuery() (filled int, name clean.Name) {
	for f, field := range s.query.Fields {
		value := s.record.Field(f)
		if len(value) == 0 {
			continue
		}
		filled++
		if field.Kind == kind.Name {
			name = value
		}
	}
	return filled, name
}

func (s *seeker) sketch() {
	for i, segment := range s.segments {
		s.row = frequency.Blank(segment.rules.Frequencies, append(s.row[:0], s.record...))
		s.probes[i] = append(s.probes[i][:0], blocking.Sketch{})
		s.sketchers[i].Sketch(&s.probes[i][0], s.row)
		s.probes[i] = s.sketchers[i].AppendVariants(s.probes[i], s.row)
	}
}

func (s *seeker) bestOdds() (best float64) {
	for _, j := range s.judged {
		best = max(best, j.Net)
	}
	return s.odds(best)
}

// findExact looks for a row that equals the query and is too rare to have a rival.
func (s *seeker) findExact() (bool, error) {
	for i, segment := range s.segments {
		s.found = segment.keys.FindEqual(s.found[:0], &s.probes[i][0])
		for _, found := range s.found {
			if s.seen[place{uint32(i), found.Row}] || segment.file.IsRetired(found.Row) {
				continue
			}
			evidence, err := s.weigh(place{uint32(i), found.Row})
			if err != nil || slices.Equal(s.row, s.sought) && s.odds(evidence.Ratio) >= sureOdds {
				return true, err
			}
		}
	}
	return false, nil
}

// widen looks up the keys of a reach in every segment, and weighs the best of the new hits.
func (s *seeker) widen(reach blocking.Reach, limit int) error {
	s.hits = s.hits[:0]
	for i, segment := range s.segments {
		for _, found := range s.find(segment.keys, i, reach, limit) {
			s.hits = append(s.hits, hit{place{uint32(i), found.Row}, found.Weight})
		}
	}
	return s.weighHits(limit)
}

// find looks up a segment's sketches of the query. The hits hold until the next call.
func (s *seeker) find(keys *blocking.Stored, segment int, reach blocking.Reach, limit int) []blocking.Hit {
	s.found = s.found[:0]
	for p := range s.probes[segment] {
		s.found = keys.Find(s.found, &s.probes[segment][p], reach, 2*limit)
	}
	return s.found
}

// weighHits weighs the best of the hits, unless that is done.
func (s *seeker) weighHits(limit int) error {
	slices.SortFunc(s.hits, func(x, y hit) int {
		if x.weight != y.weight {
			return int(y.weight - x.weight)
		}
		return x.compare(y.place)
	})
	retired := func(h hit) bool { return s.segments[h.segment].file.IsRetired(h.row) }
	best := slices.DeleteFunc(slices.Compact(s.hits), retired)
	for _, h := range best[:min(len(best), limit+spareHits)] {
		if !s.seen[h.place] {
			if _, err := s.weigh(h.place); err != nil {
				return err
			}
		}
	}
	return nil
}

// compareRow loads a row into cells and row, and compares it with the query.
func (s *seeker) compareRow(p place) (compare.Vector, error) {
	block, err := s.parser.Parse(line(s.segments[p.segment].file, p.row))
	if err != nil {
		return nil, err
	}
	s.cells = block.Row(0, s.cells)
	s.row = frequency.Blank(s.judge.Frequencies, s.modelCleaner.Append(s.row[:0], s.cells))
	return s.judge.Compare(s.row, s.sought), nil
}

// weigh keeps a row among the judged if the evidence is for it.
func (s *seeker) weigh(p place) (model.Evidence, error) {
	vector, err := s.compareRow(p)
	if err != nil {
		return model.Evidence{}, err
	}
	evidence := s.judge.Weigh(vector)
	s.seen[p] = true
	if evidence.Ratio > 1 {
		s.judged = append(s.judged, judged{p, evidence, clean.Hash(s.row)})
	}
	return evidence, nil
}

// matches makes the judged rows compete. Identical ones are one person, as in a link.
func (s *seeker) matches(limit int) ([]Match, error) {
	slices.SortFunc(s.judged, func(x, y judged) int {
		return cmp.Or(cmp.Compare(y.Net, x.Net), cmp.Compare(x.content, y.content), x.compare(y.place))
	})
	total := 1.0
	for i, j := range s.judged {
		if i == 0 || j.content != s.judged[i-1].content {
			total += s.odds(j.Net)
		}
	}
	n := min(len(s.judged), limit)
	s.best = slices.Grow(s.best[:0], n)
	matches := s.best[:n]
	for i := range matches {
		j := s.judged[i]
		vector, err := s.compareRow(j.place)
		if err != nil {
			return nil, err
		}
		m := Match{Cells: make([]string, len(s.cells)), Probability: s.odds(j.Net) / total, Weight: math.Log2(j.Ratio)}
		m.Serial, m.Net = s.segments[j.segment].file.Serial(j.row), j.Net
		for c, cell := range s.cells {
			m.Cells[c] = string(cell)
		}
		m.Contributions = s.explainer.Append(matches[i].Contributions[:0], vector)
		matches[i] = m
	}
	return matches, nil
}
