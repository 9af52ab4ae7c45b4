package compare

// Level says how two values relate. Saved models list their weights in this
// order, so a new level goes at the end.
type Level uint8

// The levels. Each feature uses some of them.
const (
	Missing Level = iota
	Exact
	Different
	OneEdit
	TwoEdits
	Similar
	Faint

	SameSound
	Nickname
	Initial
	Part        // one word begins or ends the other
	Lookalike   // two real names that are spelt alike, such as Mario and Maria
	OtherSecond // the same first name, then different ones: Ana Clara and Ana Luiza
	Moved
	Swapped
	Neither // no middle words on either side
	Absent  // on one side only
	Fewer   // some middle words agree, and one side has more
	Mixed   // some middle words agree, and others conflict

	YearNear
	YearDigit
	YearTransposed
	YearOther
	MonthOther
	DayOther
	FirstOfYear
	SameYear

	OneBefore
	OneAfter
	TwoApart
	FiveApart
	TenApart

	SameArea
	OtherNumber

	YearsBefore
	YearsAfter
	LongBefore
	LongAfter

	Levels
)

var levelNames = [Levels]string{
	Missing: "missing", Exact: "same", Different: "different", OneEdit: "one edit", TwoEdits: "two edits",
	Similar: "similar", Faint: "faintly similar", SameSound: "same sound", Nickname: "nickname", Initial: "initial",
	Part: "part of the other", Lookalike: "another name, spelt alike",
	OtherSecond: "same, with another second name", Moved: "in another place", Swapped: "swapped",
	Neither: "none on either side", Absent: "on one side only",
	Fewer: "same, with words left out", Mixed: "partly the same",
	YearNear: "year off by one or two", YearDigit: "one digit of the year",
	YearTransposed: "digits of the year swapped",
	YearOther:      "another year", MonthOther: "another month", DayOther: "another day",
	FirstOfYear: "same year, 1 January", SameYear: "same year only",
	OneBefore: "a year before", OneAfter: "a year after", TwoApart: "two years apart",
	FiveApart: "up to five years apart", TenApart: "up to ten years apart",
	YearsBefore: "two to five years before", YearsAfter: "two to five years after",
	LongBefore: "over five years before", LongAfter: "over five years after",
	SameArea: "same area", OtherNumber: "same street, another number",
}

func (l Level) String() string { return levelNames[l] }

// Agrees reports whether the values are the same but for a slip.
func (l Level) Agrees() bool {
	const agreeing = 1<<Exact | 1<<OneEdit | 1<<TwoEdits | 1<<SameSound | 1<<Nickname |
		1<<Part | 1<<Moved | 1<<Swapped | 1<<Fewer
	return uint64(agreeing)>>l&1 != 0
}

// Context is a circumstance that changes how often one person's rows differ.
// Each feature has at most one kind of circumstance.
type Context uint8

// The contexts.
const (
	Plain Context = 0
	// For a feature that depends on another, such as a town on a postcode.
	ParentAgrees, ParentDiffers Context = 1, 2
	// For surnames, which marriage changes.
	Woman, Man Context = 1, 2
	// For a year worked out from an age.
	FromAge Context = 1
	// For events whose order is known beforehand.
	OrderStated Context = 1

	Contexts = 3
)

// Outcome is the result of comparing one feature of two rows.
type Outcome struct {
	Level   Level
	Context Context
	// U is how likely two strangers are to relate in this way, given how
	// common these values are.
	U float32
	// ExactU is, for a near miss, the u of exact agreement on the commoner of the
	// two values. It is zero for other outcomes. A near miss never outweighs that agreement.
	ExactU float32
}

// raise makes the values commoner by a factor.
func (o *Outcome) raise(factor float32) { o.U, o.ExactU = min(o.U*factor, 1), min(o.ExactU*factor, 1) }

// related reports whether the values are the same or a near miss.
func (o Outcome) related() bool { return o.Level == Exact || o.Level == Initial || o.ExactU > 0 }

// uIfExact returns the u that the values would have if they agreed exactly.
func (o Outcome) uIfExact() float32 {
	if o.ExactU > 0 {
		return o.ExactU
	}
	return o.U
}

// Vector is a comparison vector. It has an outcome for each feature.
type Vector []Outcome
