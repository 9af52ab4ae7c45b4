package review

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/evaluate"
	"github.com/bloomlink/bloomlink/internal/linkfile"
)

// State is all that the page is told. It has neither the score nor the stratum of the pair to be judged.
type State struct {
	Turn    int       `json:"turn"`
	Files   [2]string `json:"files"`
	Masked  bool      `json:"masked"`
	CanUndo bool      `json:"canUndo"`
	// Fields is empty once all pairs are judged. IDs is empty then, and if masked.
	Fields []Field  `json:"fields,omitempty"`
	IDs    []string `json:"ids,omitempty"`

	Total  int `json:"total"`
	Match  int `json:"match"`
	Not    int `json:"not"`
	Unsure int `json:"unsure"`

	Strata []Progress `json:"strata,omitempty"`
	// Trend is the precision as the decisions came in. It starts when every stratum of links has one.
	Trend []Point `json:"trend,omitempty"`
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
	decisions, next := s.tally()
	state := State{
		Turn: s.turn, Files: s.files, Masked: s.masked, CanUndo: s.canUndo(),
		Total: len(s.sample.Pairs),
		Match: decisions[linkfile.Match], Not: decisions[linkfile.Not], Unsure: decisions[linkfile.Unsure],
	}
	if next != nil {
		if state.Fields = next.Fields; !s.masked {
			state.IDs = next.IDs[:]
		}
	}
	state.Strata, state.Trend = s.progress()
	return state
}

const trendPoints = 60

func (s *Session) progress() (strata []Progress, trend []Point) {
	for _, stratum := range s.sample.Strata {
		strata = append(strata, Progress{Name: stratum.Name, Linked: stratum.Linked, Size: stratum.Size})
	}
	drawn := slices.DeleteFunc(slices.Clone(s.journal.labels), func(label linkfile.Label) bool {
		return s.stratumOf(label) < 0
	})
	for i, label := range drawn {
		stratum := &strata[s.stratumOf(label)]
		if label.Decision != linkfile.Unsure {
			stratum.Judged++
		}
		if label.Decision == linkfile.Match {
			stratum.Matches++
		}
		if i%(len(drawn)/trendPoints+1) != 0 && i != len(drawn)-1 {
			continue
		}
		if estimate, ok := precision(strata); ok {
			trend = append(trend, Point{i + 1, estimate.Value, estimate.Low, estimate.High})
		}
	}
	return strata, trend
}

func precision(strata []Progress) (estimate evaluate.Estimate, ok bool) {
	var linked []evaluate.Stratum
	for _, s := range strata {
		if !s.Linked {
			continue
		}
		if s.Judged == 0 {
			return estimate, false
		}
		linked = append(linked, evaluate.Stratum{Size: s.Size, Judged: s.Judged, Matches: s.Matches})
	}
	if len(linked) == 0 {
		return estimate, false
	}
	return evaluate.Precision(linked), true
}
