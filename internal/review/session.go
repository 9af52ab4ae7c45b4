package review

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/evaluate"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// Session is a sample being judged. It is safe for concurrent use.
type Session struct {
	sample   Sample
	files    binding.Files
	cells    binding.Cells
	headings []string
	masked   bool
	dropped  string

	mutex    sync.Mutex
	cleaners []*clean.Cleaner
	journal  *journal
	// turn counts changes. A request names the turn that its page showed, so it cannot apply to another case.
	turn int
	// estimates keeps the precision for each state of the strata, since the trend asks for it at every turn.
	estimates map[string]evaluate.Estimate
}

// Close lets another review use the labels.
func (s *Session) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.journal.close()
}

// Dropped returns the unfinished last line that was dropped from the labels, if there was one.
func (s *Session) Dropped() string { return s.dropped }

func (s *Session) stratumOf(label linkfile.Label) int {
	return slices.IndexFunc(s.sample.Strata, func(stratum Stratum) bool {
		return stratum.Name == label.Stratum && stratum.Size == label.StratumSize
	})
}

// ordered gives two rows one order, so that a later label on them replaces an earlier one.
func ordered(x, y binding.Row) [2]binding.Row {
	if cmp.Or(x.File-y.File, strings.Compare(x.ID, y.ID)) > 0 {
		return [2]binding.Row{y, x}
	}
	return [2]binding.Row{x, y}
}

// standing holds the labels by their ordered rows.
type standing map[[2]binding.Row]linkfile.Label

// tally is how far the sample has been judged.
type tally struct {
	standing
	// decisions counts cases. For a person, Match means that the rows were right, and Not that they were changed.
	decisions map[linkfile.Decision]int
	total     int
	// next is the first case without a decision, and last the one that the newest label is about. Either may be nil.
	next, last   *Case
	lastDecision linkfile.Decision
}

func (s *Session) tally() tally {
	t := tally{standing: standing{}, decisions: map[linkfile.Decision]int{}}
	var newest linkfile.Label
	for _, newest = range s.journal.labels {
		pair := s.files.RowsOf(newest)
		t.standing[ordered(pair[0], pair[1])] = newest
	}
	cases, replaced := slices.Clone(s.sample.Cases), map[Stratum]int{}
	for i := 0; i < len(cases); i++ {
		c := &cases[i]
		decision := t.decisionOn(c)
		if decision == "" {
			t.next = cmp.Or(t.next, c)
			continue
		}
		if t.decisions[decision]++; s.isAbout(newest, c) {
			t.last, t.lastDecision = c, decision
		}
		if left := s.sample.reserves[c.Stratum][replaced[c.Stratum]:]; decision == linkfile.Unsure && len(left) > 0 {
			cases = slices.Insert(cases, i+1, left[0])
			replaced[c.Stratum]++
		}
	}
	t.total = len(cases)
	return t
}

func (s *Session) isAbout(label linkfile.Label, c *Case) bool {
	pair := s.files.RowsOf(label)
	return label.Stratum == c.Stratum.Name && slices.Contains(c.Rows, pair[0]) && slices.Contains(c.Rows, pair[1])
}

// decisionOn returns what was decided of a case, or nothing.
func (labels standing) decisionOn(c *Case) linkfile.Decision {
	if c.Own == 0 {
		// A drawn pair that was judged as doubtful is asked again: its stratum would otherwise lack its hardest pairs.
		label := labels[[2]binding.Row(c.Rows)]
		if c.Stratum.Name != "" && c.Stratum.Name != label.Stratum {
			return ""
		}
		return label.Decision
	}
	for anchor := range c.Rows {
		if decision := labels.decisionAround(anchor, c); decision != "" {
			return decision
		}
	}
	return ""
}

// decisionAround returns the decision on a person, if each row has a label with the one at anchor.
func (labels standing) decisionAround(anchor int, c *Case) linkfile.Decision {
	decision := linkfile.Match
	for i, row := range c.Rows {
		together := (i < c.Own) == (anchor < c.Own)
		switch said := labels[ordered(c.Rows[anchor], row)].Decision; {
		case i == anchor:
		case said == "":
			return ""
		case said == linkfile.Unsure:
			decision = said
		case decision == linkfile.Match && together != (said == linkfile.Match):
			decision = linkfile.Not
		}
	}
	return decision
}

// The actions, beside the decisions on a pair.
const undo, save = "undo", "save"

var (
	errStale = errors.New("the page was out of date")
	errNoRow = errors.New("tick at least one row")
)

// act takes a decision on the case that was shown at a turn, or undoes the one before it.
// To save a person, same has a 1 for each row that is theirs, and a 0 for each other.
func (s *Session) act(turn int, action, same string) (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	t := s.tally()
	switch {
	case turn != s.turn || action == undo && t.last == nil || action != undo && t.next == nil:
		return errStale
	case action == undo:
		err = s.journal.removeLast(s.newestAbout(t.last))
	case action == save && (len(same) != len(t.next.Rows) || !strings.Contains(same, "1")):
		return errNoRow
	default:
		err = s.journal.add(s.labelsFor(t, action, same))
	}
	if err == nil {
		s.turn++
	}
	return err
}

// newestAbout counts the labels at the end of the journal that one decision on a case wrote.
func (s *Session) newestAbout(c *Case) (n int) {
	for _, label := range slices.Backward(s.journal.labels) {
		if n == len(c.Rows)-1 || !s.isAbout(label, c) {
			break
		}
		n++
	}
	return n
}

// labelsFor spells a decision on the next case as labels between one of its rows and each other.
func (s *Session) labelsFor(t tally, action, same string) (labels []linkfile.Label) {
	c, anchor := t.next, 0
	if action == save {
		anchor = strings.Index(same, "1")
	}
	for i, row := range c.Rows {
		pair, decision := ordered(c.Rows[anchor], row), linkfile.Decision(action)
		switch {
		case i == anchor:
			continue
		case action == save && same[i] == '1':
			decision = linkfile.Match
		case action == save:
			decision = linkfile.Not
		case c.Own > 0 && t.standing[pair].Decision != "":
			continue // doubt about a person does not take back what was decided of two rows
		}
		labels = append(labels, s.newLabel(pair, decision, c.Stratum))
	}
	return labels
}

func (s *Session) newLabel(pair [2]binding.Row, decision linkfile.Decision, stratum Stratum) linkfile.Label {
	label := linkfile.Label{Decision: decision, Stratum: stratum.Name, StratumSize: stratum.Size}
	for end, row := range pair {
		label.IDs[end], label.Checks[end] = row.ID, s.files.CheckOf(row, s.cells[row])
		if slices.Contains(sourcedHeaders, s.journal.header) {
			label.Sources[end] = s.files.Sources[row.File]
		}
	}
	return label
}
