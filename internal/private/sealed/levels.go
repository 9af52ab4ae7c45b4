package sealed

import (
	"math/bits"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// Agreement is all that two payloads under one tag show: for each field, the views that are equal.
type Agreement [MaxFields]viewSet

type viewSet uint64

func (s viewSet) has(v view) bool { return s>>v&1 != 0 }

// all reports whether every view from one to another is in the set. Unequal views
// agree once in 256, so a level that weighs much rests on several.
func (s viewSet) all(first, last view) bool { return ^s>>first&(1<<(last-first+1)-1) == 0 }

// Agree compares two payloads.
func (l *Layout) Agree(x, y []byte) (a Agreement) {
	for p, piece := range l.pieces {
		equal := (viewSet(x[p]^y[p]) - 1) >> 63
		a[piece.field] |= equal << piece.view
	}
	return a
}

// Levels fills in the levels of a comparison vector, which has the [Features] of the fields.
func (l *Layout) Levels(vector compare.Vector, a *Agreement) compare.Stage {
	clear(vector)
	var unequal uint
	for f, field := range l.Fields {
		same, own := a[f], vector
		switch {
		case field.Kind == kind.Name:
			own, vector = vector[:4], vector[4:]
			nameLevels(own, same)
		case field.Kind == kind.ParentName:
			own, vector = vector[:3], vector[3:]
			parentLevels(own, same)
		case field.Kind == kind.BirthDate:
			own, vector = vector[:4], vector[4:]
			dateLevels(own, same)
		default:
			own, vector = vector[:1], vector[1:]
			own[0].Level = valueLevel(field.Kind.Spec().Comparator, same)
		}
		if !allExact(own) {
			unequal |= 1 << f
		}
	}
	return compare.Stage(min(bits.OnesCount(unequal), int(compare.StageFuzzy)))
}

func allExact(outcomes compare.Vector) (exact bool) {
	for _, o := range outcomes {
		if o.Level != compare.Missing && o.Level != compare.Exact {
			return false
		}
		exact = exact || o.Level == compare.Exact
	}
	return exact
}

// wordLevel grades a word, whose six views start with has, by how many letters agree at its two ends.
func wordLevel(same viewSet, has view, sameInitial bool) compare.Level {
	same = same >> has << hasGiven
	if !same.has(hasGiven) {
		return compare.Missing
	}
	if same.all(given, givenBack) {
		return compare.Exact
	}
	letters := 0
	switch {
	case same.all(givenHead, givenFront):
		letters = 4
	case same.has(givenHead) && sameInitial:
		letters = 2
	case sameInitial && has == hasGiven:
		letters = 1
	}
	switch {
	case same.all(givenTail, givenBack):
		letters += 4
	case same.has(givenTail):
		letters += 2
	}
	switch {
	case letters >= 4:
		return compare.OneEdit
	case letters == 3:
		return compare.TwoEdits
	case letters == 2:
		return compare.Similar
	}
	return compare.Different
}

func nameLevels(own compare.Vector, same viewSet) {
	first, last := wordLevel(same, hasGiven, same.has(initial)), wordLevel(same, hasSurname, true)
	if first == compare.Missing && same.has(hasInitial) {
		first = either(same.has(initial), compare.Initial, compare.Different)
	}
	between := compare.Missing
	switch {
	case same.all(hasMiddle, middle):
		between = compare.Exact
	case same.has(hasMiddle):
		between = either(same.has(middleInitial), compare.Initial, compare.Different)
	}
	unlike := func(level compare.Level) bool { return level == compare.Different || level == compare.Similar }
	switch {
	case unlike(first) && unlike(last) && same.has(bothNames):
		first, last = compare.Swapped, compare.Swapped
	case unlike(last) && between != compare.Exact && sharesLaterWord(same):
		last, between = compare.Moved, compare.Missing
	}
	own[compare.GivenName].Level, own[compare.MiddleNames].Level, own[compare.Surname].Level = first, between, last
	switch {
	case same.has(hasSuffix):
		own[compare.Suffix].Level = either(same.has(suffix), compare.Exact, compare.Different)
	case !same.has(suffix) && same.has(hasInitial):
		own[compare.Suffix].Level = compare.Absent
	}
}

func sharesLaterWord(same viewSet) bool {
	return same.has(second) || same.has(least) || same.has(greatest)
}

func parentLevels(own compare.Vector, same viewSet) {
	first, last := &own[compare.GivenName].Level, &own[compare.Surname].Level
	switch {
	case !same.has(hasGiven):
	case same.all(given, givenFront):
		*first = compare.Exact
	case same.all(givenHead, givenFront) || same.has(givenBack):
		*first = compare.OneEdit
	default:
		*first = either(same.has(givenHead), compare.Similar, compare.Different)
	}
	switch {
	case !same.has(hasSurname):
	case same.all(surname, surnameHead):
		*last = compare.Exact
	case sharesLaterWord(same):
		*last = compare.Moved
	default:
		*last = either(same.has(surnameHead), compare.OneEdit, compare.Different)
	}
}

func dateLevels(own compare.Vector, same viewSet) {
	years := yearLevel(same)
	if same.has(hasYear) && same.has(hasMonth) && same.has(hasDay) {
		own[0].Level = wholeDateLevel(same, years)
		return
	}
	own[compare.Year-compare.WholeDate].Level = years
	if same.has(hasMonth) {
		own[compare.Month-compare.WholeDate].Level = either(same.has(month), compare.Exact, compare.Different)
	}
	if same.has(hasDay) {
		own[compare.Day-compare.WholeDate].Level = either(same.has(day), compare.Exact, compare.Different)
	}
}

func yearLevel(same viewSet) compare.Level {
	switch {
	case !same.has(hasYear):
		return compare.Missing
	case same.all(year, lateSpan):
		return compare.Exact
	case !same.has(earlySpan) && !same.has(lateSpan):
		return compare.Different
	case same.has(evenPair) || same.has(oddPair):
		return compare.OneAfter
	}
	return compare.FiveApart
}

func wholeDateLevel(same viewSet, years compare.Level) compare.Level {
	sameDay := same.all(month, birthday)
	switch {
	case sameDay && years == compare.Exact:
		return compare.Exact
	case sameDay:
		return either(years == compare.Different, compare.YearDigit, compare.YearNear)
	case years != compare.Exact:
		return either(years == compare.Different, compare.Different, compare.Faint)
	case same.has(month):
		return compare.DayOther
	case same.has(day):
		return compare.MonthOther
	}
	return either(same.has(birthday), compare.Swapped, compare.SameYear)
}

func valueLevel(comparator kind.Comparator, same viewSet) compare.Level {
	switch {
	case !same.has(hasValue):
		return compare.Missing
	case comparator == kind.Equality, comparator == kind.Amounts:
		return either(same.has(whole), compare.Exact, compare.Different)
	case comparator == kind.Areas && same.has(head):
		return either(same.has(whole), compare.Exact, compare.SameArea)
	case same.all(whole, back):
		return compare.Exact
	case same.all(head, front) || same.all(tail, back):
		return compare.OneEdit
	}
	return either(same.has(head) && same.has(tail), compare.TwoEdits, compare.Different)
}

func either(condition bool, yes, no compare.Level) compare.Level {
	if condition {
		return yes
	}
	return no
}
