package review

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/bloomlink/bloomlink/internal/linkfile"
)

// Session is a sample being judged. It is safe for concurrent use.
type Session struct {
	sample Sample
	files  [2]string
	masked bool

	mutex   sync.Mutex
	journal *journal
	// turn counts changes. A request names the turn that its page showed, so it cannot apply to another pair.
	turn int
}

func newSession(labelsPath string, sample Sample, files [2]string, masked bool) (*Session, error) {
	j, err := openJournal(labelsPath)
	if err != nil {
		return nil, err
	}
	s := &Session{sample: sample, files: files, masked: masked, journal: j, turn: 1}
	for _, label := range j.labels {
		if label.Stratum != "" && len(sample.Strata) > 0 && s.stratumOf(label) < 0 {
			j.close()
			return nil, fmt.Errorf("%s: this pair was drawn from other links, and two samples do not mix; "+
				"name another file with ReviewOptions.Labels", label.Line)
		}
	}
	return s, nil
}

// Close lets another review use the labels.
func (s *Session) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.journal.close()
}

// Torn returns the unfinished last line that was dropped from the labels, if there was one.
func (s *Session) Torn() string { return s.journal.torn }

func (s *Session) stratumOf(label linkfile.Label) int {
	return slices.IndexFunc(s.sample.Strata, func(stratum Stratum) bool {
		return stratum.Name == label.Stratum && stratum.Size == label.StratumSize
	})
}

// tally counts the decisions on the sample, and returns the first pair without one, or nil.
func (s *Session) tally() (decisions map[linkfile.Decision]int, next *Pair) {
	standing := make(map[[2]string]linkfile.Label, len(s.journal.labels))
	for _, label := range s.journal.labels {
		standing[label.IDs] = label
	}
	decisions = map[linkfile.Decision]int{}
	for i := range s.sample.Pairs {
		pair := &s.sample.Pairs[i]
		// A drawn pair that was judged as doubtful is asked again: its stratum would otherwise lack its hardest pairs.
		if label, ok := standing[pair.IDs]; ok && (pair.Stratum.Name == "" || pair.Stratum.Name == label.Stratum) {
			decisions[label.Decision]++
		} else if next == nil {
			next = pair
		}
	}
	return decisions, next
}

// canUndo reports whether the newest label is one that this review would ask for again.
func (s *Session) canUndo() bool {
	if len(s.journal.labels) == 0 {
		return false
	}
	last := s.journal.labels[len(s.journal.labels)-1]
	return slices.ContainsFunc(s.sample.Pairs, func(pair Pair) bool {
		return pair.IDs == last.IDs && pair.Stratum.Name == last.Stratum
	})
}

const undo = "undo"

var errStale = errors.New("the page was out of date")

// act takes a decision on the pair that was shown at a turn, or undoes the one before it.
func (s *Session) act(turn int, action string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, next := s.tally()
	if turn != s.turn || action == undo && !s.canUndo() || action != undo && next == nil {
		return errStale
	}
	s.turn++
	if action == undo {
		return s.journal.removeLast()
	}
	return s.journal.add(linkfile.Label{
		IDs: next.IDs, Decision: linkfile.Decision(action), Stratum: next.Stratum.Name, StratumSize: next.Stratum.Size,
	})
}
