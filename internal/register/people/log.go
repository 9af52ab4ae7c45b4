package people

// Change is a line of the log. It names no row, so erasing a row leaves nothing of it there.
// Runs store it as it lies in memory.
type Change struct {
	// Time is in seconds since 1970.
	Time         int64
	Person, Into ID
	Kind         Kind
	Cause        Cause
	// Source counts from 1, and is that of the rows that were added or removed. It is zero if there is no one source.
	Source uint32
}

// Kind says what became of a person.
type Kind uint16

// The kinds of change. Files hold these numbers.
const (
	// Merged retires the id, which resolves to Into from then on.
	Merged Kind = iota
	// Split gives some of the person's rows to Into.
	Split
	// Removed retires the id of a person who has no rows left.
	Removed
)

func (k Kind) String() string { return [...]string{"merge", "split", "remove"}[k] }

// Cause says what the user did.
type Cause uint16

// The causes. Files hold these numbers.
const (
	ByBatch Cause = iota
	ByDecision
	ByRemoval
	ByRebuild
)
