package compare

import "github.com/bloomlink/bloomlink/internal/record/clean"

// eventU is how far apart strangers' events are assumed to be, where a file is too small to tell.
var eventU = [Levels]float32{
	LongBefore: 0.2, YearsBefore: 0.18, OneBefore: 0.08, SameYear: 0.08,
	OneAfter: 0.08, YearsAfter: 0.18, LongAfter: 0.2,
}

// compareEvents says how long after the first file's event the second's came. Two of one file have no order.
func compareEvents(feature *Feature, x, y clean.Event) Outcome {
	if (x^y)&clean.Second == 0 {
		return Outcome{}
	}
	if x&clean.Second != 0 {
		x, y = y, x
	}
	const long = 6
	level := SameYear
	switch gap := y.Year() - x.Year(); {
	case gap <= -long:
		level = LongBefore
	case gap < -1:
		level = YearsBefore
	case gap == -1:
		level = OneBefore
	case gap >= long:
		level = LongAfter
	case gap > 1:
		level = YearsAfter
	case gap == 1:
		level = OneAfter
	}
	outcome := feature.plain(level)
	if x&y&clean.Stated != 0 {
		outcome.Context = OrderStated
	}
	return outcome
}
