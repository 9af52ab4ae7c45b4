package review

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/evaluate"
	"github.com/bloomlink/bloomlink/internal/linkfile"
)

// State is all that the page is told. It has neither the score nor the stratum of the case to be judged.
type State struct {
	Turn     int  `json:"turn"`
	OfPeople bool `json:"ofPeople"`
	Doubtful bool `json:"doubtful"`
	Masked   bool `json:"masked"`
	// Rows are those of the next case. There are none once all cases are judged.
	Rows    []Row `json:"rows,omitempty"`
	Omitted int   `json:"omitted,omitzero"`
	// Last is the newest decision, if it can be undone.
	Last *Last `json:"last,omitempty"`

	Total  int `json:"total"`
	Match  int `json:"match"`
	Not    int `json:"not"`
	Unsure int `json:"unsure"`

	Strata []Progress `json:"strata,omitempty"`
	// Trend is the precision as the decisions came in. It starts with the first link that is judged.
	Trend []Point `json:"trend,omitempty"`
}

// Row is a row of a case.
type Row struct {
	File string `json:"file"`
	// ID is empty if masked.
	ID string `json:"id,omitempty"`
	// Own is true of the rows that the result gives to the person.
	Own bool `json:"own,omitzero"`
	// Fields compare the case's first row, or a person's first value of each field, with this row.
	Fields []Field `json:"fields"`
}

// Last is a decision that was saved, and the ids of its rows unless they are masked.
type Last struct {
	Decision linkfile.Decision `json:"decision"`
	IDs      []string          `json:"ids,omitempty"`
}

// Progress is what is known of a stratum. Unsure pairs do not count as judged.
type Progress struct {
	Name    string `json:"name"`
	Linked  bool   `json:"linked"`
	Size    int    `json:"size"`
	Judged  int    `json:"judged"`
	Matches int    `json:"matches"`
}

// Point is the precision, with its 95% interval, after some decisions.
type Point struct {
	Decisions int     `json:"decisions"`
	Value     float64 `json:"value"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
}

// State returns how the review stands.
func (s *Session) State() State {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	t := s.tally()
	state := State{
		Turn: s.turn, OfPeople: s.sample.ofPeople, Doubtful: s.sample.doubtful, Masked: s.masked, Total: t.total,
		Match: t.decisions[linkfile.Match], Not: t.decisions[linkfile.Not], Unsure: t.decisions[linkfile.Unsure],
	}
	if t.next != nil {
		state.Rows, state.Omitted = s.show(t.next), t.next.Omitted
	}
	if t.last != nil {
		state.Last = &Last{Decision: t.lastDecision}
		for i := 0; !s.masked && i < len(t.last.Rows); i++ {
			state.Last.IDs = append(state.Last.IDs, t.last.Rows[i].ID)
		}
	}
	state.Strata, state.Trend = s.progress()
	return state
}

func (s *Session) show(c *Case) (shown []Row) {
	var values [][]Value
	for _, row := range c.Rows {
		reader := s.files.Readers[row.File]
		values = append(values, Values(reader.Schema, reader.Side, s.cleaners[row.File], s.cells[row]))
	}
	first, fields := slices.Clone(values[0]), s.files.Readers[0].Schema.Fields
	for f := range first {
		// A person's first row may be from a source that lacks the field.
		at := slices.IndexFunc(values, func(row []Value) bool { return len(row[f].cleaned) > 0 })
		if c.Own > 0 && at > 0 {
			first[f] = values[at][f]
		}
	}
	for i, row := range c.Rows {
		r := Row{File: s.headings[row.File], Own: i < c.Own, Fields: Compare(fields, first, values[i], s.masked)}
		if !s.masked {
			r.ID = row.ID
		}
		shown = append(shown, r)
	}
	return shown
}

const trendPoints = 40

func (s *Session) progress() (strata []Progress, trend []Point) {
	for _, stratum := range s.sample.Strata {
		strata = append(strata, Progress{Name: stratum.Name, Linked: stratum.Linked, Size: stratum.Size})
	}
	drawn := slices.DeleteFunc(slices.Clone(s.journal.labels), func(label linkfile.Label) bool {
		return s.stratumOf(label) < 0
	})
	step := 1 // doubling it keeps half of the points that are known
	for step*trendPoints < len(drawn) {
		step *= 2
	}
	for i, label := range drawn {
		stratum := &strata[s.stratumOf(label)]
		if label.Decision != linkfile.Unsure {
			stratum.Judged++
		}
		if label.Decision == linkfile.Match {
			stratum.Matches++
		}
		if i%step != 0 && i != len(drawn)-1 {
			continue
		}
		if estimate, ok := s.precision(strata); ok {
			trend = append(trend, Point{i + 1, estimate.Value, estimate.Low, estimate.High})
		}
	}
	return strata, trend
}

// precision is the PPV that evaluate gives for the same labels. There is none until a link is judged.
func (s *Session) precision(strata []Progress) (estimate evaluate.Estimate, ok bool) {
	var linked []evaluate.Stratum
	for _, p := range strata {
		if p.Linked {
			linked = append(linked, evaluate.Stratum{Size: p.Size, Judged: p.Judged, Matches: p.Matches})
			ok = ok || p.Judged > 0
		}
	}
	key := fmt.Sprint(linked)
	if _, known := s.estimates[key]; !known {
		s.estimates[key] = evaluate.Precision(linked)
	}
	return s.estimates[key], ok
}

// Summary is the public ReviewSummary.
type Summary struct {
	Pairs, People        int
	Match, Not, Unsure   int
	Estimated            bool
	Precision, Low, High float64
}

// Summary counts the decisions so far, and gives the latest estimate.
func (s *Session) Summary() Summary {
	state := s.State()
	summary := Summary{Pairs: state.Total, Match: state.Match, Not: state.Not, Unsure: state.Unsure}
	if state.OfPeople {
		summary.Pairs, summary.People = 0, state.Total
	}
	if len(state.Trend) > 0 {
		now := state.Trend[len(state.Trend)-1]
		summary.Estimated, summary.Precision, summary.Low, summary.High = true, now.Value, now.Low, now.High
	}
	return summary
}
