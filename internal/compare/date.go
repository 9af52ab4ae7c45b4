package compare

import (
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// compareDates fills in the four outcomes of a birth date.
func compareDates(out Vector, features []Feature, field *frequency.Field, x, y clean.Date) {
	if x.Whole() && y.Whole() {
		out[0] = compareWholeDates(&features[0], field, x, y)
		return
	}
	if x.Year() != 0 && y.Year() != 0 {
		out[Year-WholeDate] = compareYears(&features[Year-WholeDate], field, x, y)
	}
	out[Month-WholeDate] = comparePart(&features[Month-WholeDate], &field.Month, x.Month(), y.Month())
	out[Day-WholeDate] = comparePart(&features[Day-WholeDate], &field.Day, x.Day(), y.Day())
}

// dateVariants is how many dates a slip of each level can turn a date into.
var dateVariants = [Levels]float32{
	Swapped: 1, YearTransposed: 1, YearNear: 4, YearDigit: 12, YearOther: 50,
	MonthOther: 11, DayOther: 29,
}

func compareWholeDates(feature *Feature, field *frequency.Field, x, y clean.Date) Outcome {
	level := relateDates(x, y)
	switch {
	case level == Exact:
		return Outcome{Level: Exact, U: field.Date(x)}
	case dateVariants[level] > 0:
		return nearMiss(level, field.Date(x), field.Date(y), mistypedShare, dateVariants[level])
	case level == FirstOfYear:
		return Outcome{Level: level, U: 2 * field.Date(min(x, y)), ExactU: max(field.Date(x), field.Date(y))}
	case level == SameYear:
		return Outcome{Level: level, U: field.Year.Frequency(uint64(x.Year()))}
	}
	return feature.plain(level)
}

func relateDates(x, y clean.Date) Level {
	sameMonth, sameDay := x.Month() == y.Month(), x.Day() == y.Day()
	years := max(x.Year()-y.Year(), y.Year()-x.Year())
	switch {
	case years == 0 && sameMonth && sameDay:
		return Exact
	case years == 0 && x.Month() == y.Day() && x.Day() == y.Month():
		return Swapped
	case years == 0 && sameMonth:
		return DayOther
	case years == 0 && sameDay:
		return MonthOther
	case years == 0 && min(x, y) == clean.NewDate(x.Year(), 1, 1):
		return FirstOfYear
	case years == 0:
		return SameYear
	case sameMonth && sameDay && transposed(x.Year(), y.Year()):
		return YearTransposed
	case sameMonth && sameDay && years <= 2:
		return YearNear
	case sameMonth && sameDay && differingDigits(x.Year(), y.Year()) == 1:
		return YearDigit
	case sameMonth && sameDay:
		return YearOther
	case differingDateDigits(x, y) == 2:
		return Similar
	case years <= 2:
		return Faint
	}
	return Different
}

func differingDigits(x, y int) (n int) {
	for ; x != y; x, y = x/10, y/10 {
		if x%10 != y%10 {
			n++
		}
	}
	return n
}

func compareYears(feature *Feature, field *frequency.Field, x, y clean.Date) Outcome {
	// An age puts the birth in that year or the one before, so direction matters.
	if x&clean.FromAge > y&clean.FromAge || x&clean.FromAge == y&clean.FromAge && x < y {
		x, y = y, x
	}
	outcome := feature.plain(Different)
	shareX, shareY := field.Year.Frequency(uint64(x.Year())), field.Year.Frequency(uint64(y.Year()))
	share := (shareX + shareY) / 2
	switch gap := x.Year() - y.Year(); max(gap, -gap) {
	case 0:
		outcome = Outcome{Level: Exact, U: share}
	case 1:
		outcome = Outcome{Level: OneAfter, U: share}
		if gap < 0 {
			outcome.Level = OneBefore
		} else if x&clean.FromAge == y&clean.FromAge {
			outcome.U *= 2
		}
	case 2:
		outcome = Outcome{Level: TwoApart, U: 2 * share}
	case 3, 4, 5:
		outcome = Outcome{Level: FiveApart, U: 6 * share}
	case 6, 7, 8, 9, 10:
		outcome = Outcome{Level: TenApart, U: 10 * share}
	}
	if outcome.Level != Exact && outcome.Level != Different && y&clean.FromAge == x&clean.FromAge {
		outcome.ExactU = max(shareX, shareY)
	}
	if outcome.U = min(outcome.U, 1); y&clean.FromAge != 0 {
		outcome.Context = FromAge
	}
	return outcome
}

func comparePart(feature *Feature, table *frequency.Table, x, y int) Outcome {
	switch {
	case x == 0 || y == 0:
		return Outcome{}
	case x == y:
		return Outcome{Level: Exact, U: table.Frequency(uint64(x))}
	}
	return feature.plain(Different)
}

// transposed reports whether two years differ by a swap of their last two digits.
func transposed(x, y int) bool {
	return x/100 == y/100 && x%10 == y/10%10 && y%10 == x/10%10
}

func differingDateDigits(x, y clean.Date) int {
	inYear := differingDigits(x.Year(), y.Year())
	return inYear + differingDigits(x.Month(), y.Month()) + differingDigits(x.Day(), y.Day())
}
